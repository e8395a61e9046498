using System;
using System.Collections.Generic;
using Netmsg;
using static Check;

/// <summary>A client on the real network that logs its events and messages.</summary>
sealed class Player : IDisposable
{
    /// <summary>A timeout that only a hang reaches.</summary>
    public static readonly TimeSpan Long = TimeSpan.FromSeconds(60);

    public readonly ServerMsg Set = new ServerMsg();
    public readonly List<string> Log = new List<string>();
    public readonly NetClient Client;
    public Exception LastError;

    public Player(string url, string roots = "")
    {
        Client = new NetClient(Set, ClientMsg.Framing) { ConnectTimeout = Long, CloseTimeout = Long };
        if (roots != "") Client.AddRootCertificate(roots);
        Client.Connected += () => Log.Add("connected");
        Client.Disconnected += (reason, error) => LastError = error;
        Client.Disconnected += (reason, error) => Log.Add(reason.ToString());
        Set.OnText += text => Log.Add(text.text);
        Set.OnKicked += kicked => Log.Add("kicked: " + kicked.reason);
        Set.OnLoginReply += reply => Log.Add("unawaited " + reply.name);
        Client.Connect(url);
    }

    /// <summary>Connects to each URL, and prints a line on what came of it.</summary>
    public static void TryCertificates(string urls, string roots)
    {
        foreach (string url in urls.Split(' '))
        {
            using (var player = new Player(url, roots))
            {
                Until(player.Client.Poll, () => player.Log.Count > 0);
                Console.WriteLine(player.Log[0] + (player.LastError == null ? "" : ": " + player.LastError.Message.Replace('\n', ' ')));
            }
        }
    }

    public void Say(string text) => True(Client.Send(new Text { text = text }));

    /// <summary>Polls until the log has this many lines, checks them, and clears it.</summary>
    public void Expect(params string[] lines)
    {
        Until(Client.Poll, () => Log.Count >= lines.Length || Client.State == ClientState.Disconnected);
        if (string.Join(", ", lines) != string.Join(", ", Log)) Equal(string.Join(", ", lines), string.Join(", ", Log) + " " + LastError);
        Log.Clear();
    }

    public void Dispose() => Client.DisconnectAndWait();
}
