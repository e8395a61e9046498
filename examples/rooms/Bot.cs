// Plays the commands on its standard input, and prints a line for each message that it gets.
// With V1_0 or V1_1 defined, it is a bot that shipped, and compiles against its file in shipped/.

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
#if V1_0
        var hello = new Hello { name = args[2] };
#elif V1_1
        var hello = new Hello { name = args[2], level = 7 };
#else
        var hello = new Hello { nickname = args[2], title = args.ElementAtOrDefault(3) ?? "guest" };
#endif

        using (var client = new NetClient(Printer(), ClientMsg.Framing))
        {
            int? status = null;
#if V1_0
            client.Heartbeat = new Heartbeat();
            client.IdleTimeout = TimeSpan.FromSeconds(10);
#endif
            client.Disconnected += (reason, error) =>
            {
                Console.WriteLine($"disconnected: {reason}");
                status = reason == DisconnectReason.ClosedByServer || reason == DisconnectReason.Kicked ? 0 : 1;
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
        Console.Error.WriteLine("usage: Bot.exe HOST PORT NAME [TITLE]");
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
#if V1_0 || V1_1
        incoming.OnSaid += msg => Console.WriteLine($"{msg.name} says: {msg.text}");
#else
        incoming.OnSaid += msg => Console.WriteLine($"{msg.speaker} says: {msg.text}");
#endif
        incoming.OnRefused += msg => Console.WriteLine($"refused: {msg.reason}");
#if !V1_0
        incoming.OnEntered += msg => Console.WriteLine($"{msg.name} enters");
#endif
        return incoming;
    }

    static string Describe(RoomInfo room) => $"{room.name} ({room.players})";

#if V1_0
    static string Describe(Member member) => $"{member.name} ({member.pose})";
#elif V1_1
    static string Describe(Member member) => $"{member.name} ({member.pose}, level {member.level})";
#else
    static string Describe(Member member) => $"{member.nickname} the {member.title} ({member.pose})";
#endif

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

    // On a thread, since no message would be printed while the main loop waited for a line.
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
