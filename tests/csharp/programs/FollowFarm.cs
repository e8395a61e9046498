using System;
using System.Linq;
using Netmsg;

/// <summary>Applies the FarmUpdate on each line, and prints the state. Both are in hex.</summary>
static class FollowFarm
{
    static void Main()
    {
        var decoder = new DeltaDecoder<Farm>();
        for (string line; (line = Console.ReadLine()) != null;)
        {
            byte[] body = Enumerable.Range(0, line.Length / 2).Select(i => Convert.ToByte(line.Substring(2 * i, 2), 16)).ToArray();
            var update = new FarmUpdate();
            new NetReader().ReadBody(update, body, 0, body.Length);
            Console.WriteLine(BitConverter.ToString(decoder.Apply(update.farm).Writing()).Replace("-", ""));
        }
    }
}
