// Plays the commands on its standard input, and prints a line for each message that it gets.
// With V1_0 defined, it is the bot that shipped, and compiles against shipped/1.0.json.

using System;
using System.Collections.Concurrent;
using System.Linq;
using System.Threading;
using Netmsg;
using Rooms;

static class Bot
{
    static int Main(string[] args)
    {
        if (args.Length < 3 || !ushort.TryParse(args[1], out ushort port)) return Usage();
        var hello = new Hello { name = args[2] };
#if !V1_0
        if (args.Length > 3 && !byte.TryParse(args[3], out hello.level)) return Usage();
#endif

        using (var client = new NetClient(Printer(), ClientMsg.Framing))
        {
            int? status = null;
            client.Heartbeat = new Heartbeat();
            client.IdleTimeout = TimeSpan.FromSeconds(10);
            client.Disconnected += (reason, error) =>
            {
                Console.WriteLine($"disconnected: {reason}");
                status = reason == DisconnectReason.ClosedByServer ? 0 : 1;
            };
            client.Connect(args[0], port);
            Send(client, hello);

            // In Unity, the body of this loop is `Update`.
            var lines = ReadLines();
            while (status == null)
            {
                while (lines.TryDequeue(out string line)) Send(client, Parse(line));
                client.Poll();
                Thread.Sleep(16);
            }
            return status.Value;
        }
    }

    static int Usage()
    {
        Console.Error.WriteLine("usage: Bot.exe HOST PORT NAME [LEVEL]");
        return 2;
    }

    static ServerMsg Printer()
    {
        var incoming = new ServerMsg();
        incoming.OnRoomList += msg =>
            Console.WriteLine("rooms: " + string.Join(", ", msg.rooms.Select(Describe)));
        incoming.OnRoomState += msg =>
            Console.WriteLine($"{msg.room}: " + string.Join(", ", msg.members.Select(Describe)));
        incoming.OnLeft += msg => Console.WriteLine("left");
        incoming.OnSaid += msg => Console.WriteLine($"{msg.name} says: {msg.text}");
        incoming.OnRefused += msg => Console.WriteLine($"refused: {msg.reason}");
#if !V1_0
        incoming.OnEntered += msg => Console.WriteLine($"{msg.name} enters");
#endif
        // A newer server's messages. With no handler they are skipped in silence.
        incoming.UnknownReceived += frame => Console.WriteLine($"skipped message {frame.Id}");
        return incoming;
    }

    static string Describe(RoomInfo room) => $"{room.name} ({room.players})";

    static string Describe(Member member)
    {
        // A pose from a newer version arrives as a number that the enum has no name for.
        string pose = Enum.IsDefined(typeof(Pose), member.pose) ? $"{member.pose}" : "Unknown";
#if V1_0
        return $"{member.name} ({pose})";
#else
        return $"{member.name} ({pose}, level {member.level})";
#endif
    }

    static void Send(NetClient client, BaseMsg message)
    {
        try
        {
            if (message != null) client.Send(message);
            else Console.WriteLine("commands: list, join ROOM, leave, say TEXT, pose POSE, quit");
        }
        catch (NetException error) // a text over its `max`
        {
            Console.WriteLine($"not sent: {error.Message}");
        }
    }

    static BaseMsg Parse(string line)
    {
        string[] words = line.Split(new[] { ' ' }, 2);
        string rest = words.ElementAtOrDefault(1) ?? "";
        switch (words[0])
        {
            case "list": return new ListRooms();
            case "join": return new Join { room = rest };
            case "leave": return new Leave();
            case "say": return new Say { text = rest };
            case "pose":
                if (!Enum.TryParse(rest, true, out Pose pose)) return null;
                return new SetPose { pose = pose };
            case "quit": return new Quit();
            default: return null;
        }
    }

    // On a thread, since heartbeats would stop while the main loop waited for a line.
    static ConcurrentQueue<string> ReadLines()
    {
        var lines = new ConcurrentQueue<string>();
        var reader = new Thread(() =>
        {
            for (string line; (line = Console.ReadLine()) != null;) lines.Enqueue(line);
            lines.Enqueue("quit");
        });
        reader.IsBackground = true;
        reader.Start();
        return lines;
    }
}
