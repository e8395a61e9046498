using System;

/// <summary>Runs the command that the first argument names, or passes the arguments to Check.Run.</summary>
static class Program
{
    static void Main(string[] args)
    {
        Check.Begin();
        switch (args[0])
        {
            case "Echo": Echo.Run(args[1]); return;
            case "NewDefaults": Console.WriteLine(Check.Hex(new Defaults().Writing())); return;
        }
        Check.Run(args);
    }
}
