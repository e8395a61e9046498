// Chats from the console: each line that you type goes to everybody. docs/secure.md shows how to build it.
//
//     mono client.exe tls://localhost:7778 cert.pem
using System;
using System.Collections.Concurrent;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading;
using Netmsg;

static class Client
{
    static int Main(string[] args)
    {
        Console.InputEncoding = Console.OutputEncoding = new UTF8Encoding(false);
        var incoming = new ServerMsg();
        // Another player's text could hold terminal commands.
        incoming.OnSaid += said => Console.WriteLine(said.transport + ": " + string.Concat(said.text.Where(c => !char.IsControl(c))));

        var client = new NetClient(incoming, ClientMsg.Framing) { Heartbeat = new Heartbeat() };
        client.Disconnected += (reason, cause) => Console.Error.WriteLine("disconnected: " + reason + " " + cause?.Message);
        if (args.Length > 1) client.AddRootCertificate(File.ReadAllText(args[1]));
        client.Connect(args.Length > 0 ? args[0] : "tcp://127.0.0.1:7777");

        BlockingCollection<string> typed = ReadLinesInBackground();
        while (client.State != ClientState.Disconnected && !typed.IsCompleted)
        {
            string line;
            if (typed.TryTake(out line, millisecondsTimeout: 16)) Say(client, line);
            client.Poll();
        }
        return client.DisconnectAndWait() ? 0 : 1;
    }

    static void Say(NetClient client, string line)
    {
        try
        {
            client.Send(new Say { text = line });
        }
        catch (NetException error)
        {
            Console.Error.WriteLine("not sent: " + error.Message);
        }
    }

    static BlockingCollection<string> ReadLinesInBackground()
    {
        var lines = new BlockingCollection<string>();
        new Thread(() =>
        {
            for (string line; (line = Console.ReadLine()) != null;) lines.Add(line);
            lines.CompleteAdding();
        }) { IsBackground = true }.Start();
        return lines;
    }
}
