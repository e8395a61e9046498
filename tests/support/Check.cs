using System;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using System.Threading;
using Netmsg;

/// <summary>The runner and the assertions of all C# tests.</summary>
static class Check
{
    /// <summary>Call this first in Main.</summary>
    public static void Begin()
    {
        Console.OutputEncoding = new System.Text.UTF8Encoding(false);
        // A call that blocks or spins must fail its test, not hang it.
        new Thread(() => { Thread.Sleep(TimeSpan.FromSeconds(150)); Process.GetCurrentProcess().Kill(); }) { IsBackground = true }.Start();
    }

    /// <summary>Runs what the first argument names: Class.Method with the other arguments, or each public method of a class.</summary>
    public static void Run(string[] args)
    {
        string[] command = args[0].Split('.');
        if (command.Length == 2)
        {
            Type.GetType(command[0]).GetMethod(command[1]).Invoke(null, args.Skip(1).ToArray<object>());
            return;
        }
        foreach (MethodInfo check in Type.GetType(args[0]).GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            check.Invoke(null, null);
            Console.WriteLine("passed " + check.Name);
        }
    }

    /// <summary>By hand, since Mono's BitConverter and Replace are too slow for the megabytes that tests pass.</summary>
    public static string Hex(byte[] bytes)
    {
        const string Digits = "0123456789abcdef";
        var text = new char[2 * bytes.Length];
        for (int i = 0; i < bytes.Length; i++)
        {
            text[2 * i] = Digits[bytes[i] >> 4];
            text[2 * i + 1] = Digits[bytes[i] & 15];
        }
        return new string(text);
    }

    public static byte[] Bytes(string hex)
    {
        hex = hex.Replace(" ", "");
        var bytes = new byte[hex.Length / 2];
        for (int i = 0; i < bytes.Length; i++) bytes[i] = (byte)(Uri.FromHex(hex[2 * i]) << 4 | Uri.FromHex(hex[2 * i + 1]));
        return bytes;
    }

    public static void Equal<T>(T expected, T actual)
    {
        if (!Equals(expected, actual)) throw new Exception("expected " + expected + ", found " + actual);
    }

    public static void True(bool holds) => Equal(true, holds);

    public static void Same(string hex, byte[] actual) => Equal(hex.Replace(" ", ""), Hex(actual));

    public static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            return error;
        }
        throw new Exception("no " + typeof(T).Name + " was thrown");
    }

    public static void Refused(NetError kind, string message, Action action)
    {
        var error = Throws<NetException>(action);
        if (message != null) Equal(message, error.Message);
        Equal(kind, error.Kind);
    }

    /// <summary>Returns how many bytes an action allocates.</summary>
    public static long Garbage(Action action)
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        action();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    /// <summary>The lines of standard input.</summary>
    public static System.Collections.Generic.IEnumerable<string> InputLines()
    {
        for (string line; (line = Console.ReadLine()) != null;) yield return line;
    }

    /// <summary>Polls until the condition holds. The deadline is for a hang, not for a slow machine.</summary>
    public static void Until(Action poll, Func<bool> holds)
    {
        var clock = Stopwatch.StartNew();
        for (poll(); !holds(); poll())
        {
            if (clock.Elapsed.TotalSeconds > 60) throw new TimeoutException();
            Thread.Sleep(1);
        }
    }
}
