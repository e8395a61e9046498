using System;
using System.IO;

/// Does with each line of input what Mirror's browser does with a host's uri.
static class ParseUris
{
    static void Main()
    {
        var input = new StreamReader(Console.OpenStandardInput());
        int parsed = 0;
        for (string line; (line = input.ReadLine()) != null;)
        {
            try
            {
                var replaced = new UriBuilder(new Uri(line)) { Host = "127.0.0.1" };
                if (replaced.Uri.IsAbsoluteUri) parsed++;
            }
            catch (UriFormatException error)
            {
                Console.WriteLine(line + ": " + error.Message);
            }
        }
        Console.WriteLine(parsed + " parsed");
    }
}
