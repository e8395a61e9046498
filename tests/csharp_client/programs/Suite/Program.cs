using System.Linq;

static class Program
{
    /// <summary>The arguments after the first, which names the checks to run.</summary>
    public static string[] Arguments;

    static void Main(string[] args)
    {
        Check.Begin();
        Arguments = args.Skip(1).ToArray();
        Check.Run(args);
    }
}
