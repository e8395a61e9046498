using System;
using System.Reflection;
using System.Threading;

/// <summary>Plays the example's script as Unity would, until it logs a line.</summary>
static class PlayHello
{
    static void Main(string[] args)
    {
        var hello = new Hello { url = args[0] };
        Action<string> call = name => typeof(Hello).GetMethod(name, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(hello, null);
        call("OnEnable");
        for (int frame = 0; frame < 6000 && UnityEngine.Debug.Lines == 0; frame++)
        {
            call("Update");
            Thread.Sleep(10);
        }
        call("OnDisable");
    }
}
