using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Reflection;
using System.Text;
using Netmsg;
using static Check;

static class LanChecks
{
    public static void AHostOnTwoCardsShowsOnceAndIsLostInTime()
    {
        var events = new List<string>();
        LanHostList list = Logging(events);
        Hear(list, Response(1), "10.0.0.1", 0);
        Hear(list, Response(1), "10.0.1.1", 0);
        Hear(list, Response(1, data: "07"), "10.0.0.1", 3);
        Hear(list, Response(1, data: "07"), "10.0.1.1", 12);
        Hear(list, Response(1, data: "07"), "10.0.1.1", 13);
        list.Expire(TimeSpan.FromSeconds(22.9));
        Equal(1, list.All.Count);
        list.Expire(TimeSpan.FromSeconds(23));
        Equal("found kcp://10.0.0.1:7777/ | changed kcp://10.0.0.1:7777/ | changed kcp://10.0.1.1:7777/ | lost kcp://10.0.1.1:7777/", string.Join(" | ", events));
    }

    public static void BadDatagramsAreIgnored()
    {
        var list = new LanHostList(5) { Layout = LanLayout.Fixed };
        byte[] whole = Response(1);
        for (int length = 0; length < whole.Length; length++) list.Receive(whole, length, IPAddress.Loopback, TimeSpan.Zero);
        foreach (string uri in new[] { "", "pc:7777", "://pc", "1a://pc", "kcp://", "kcp://:1", "kcp://pc:65536", "kcp://pc:+1" })
            Hear(list, Response(1, uri), "10.0.0.1", 0);
        whole[0]++;
        Hear(list, whole, "10.0.0.1", 0);
        Equal(0, list.All.Count);
        Hear(list, Response(1, "ws://user@[::1]:80/a?b"), "10.0.0.1", 0);
        Equal("ws://10.0.0.1:80/a?b", list.All.Single().Uri);
    }

    public static void InventedIdsShutNobodyOut()
    {
        var list = new LanHostList(5) { Layout = LanLayout.Fixed };
        Hear(list, Response(-1), "10.0.0.1", 0);
        for (int id = 0; id < 1000; id++) Hear(list, Response(id), "10.0.0.66", 0);
        Hear(list, Response(-2), "10.0.0.2", 0);
        Equal(LanHostList.MaxHosts, list.All.Count);
        Equal(2, list.All.Count(host => host.ServerId < 0));
    }

    public static void ANameThatUriThrowsOnIsReplaced()
    {
        var list = new LanHostList(5);
        Hear(list, Response(1, "kcp://Alice's PC:7777/"), "10.0.0.1", 0);
        Equal(7777, new Uri(list.All.Single().Uri).Port);
    }

    public static void ADeadSocketIsReportedAndReplaced()
    {
        using (var host = new UdpClient(new IPEndPoint(IPAddress.Loopback, 0)))
        using (var browser = new LanBrowser(5, new[] { (IPEndPoint)host.Client.LocalEndPoint }) { Interval = TimeSpan.Zero })
        {
            var errors = new List<Exception>();
            browser.SocketFailed += errors.Add;
            // As iOS does to an app in the background.
            ((Socket)typeof(LanBrowser).GetField("socket", BindingFlags.NonPublic | BindingFlags.Instance).GetValue(browser)).Close();
            browser.Poll();
            Equal(errors.Single(), browser.LastError);

            Until(browser.Poll, () => host.Available > 0);
            IPEndPoint source = null;
            host.Receive(ref source);
            host.Send(Response(1), Response(1).Length, source);
            Until(browser.Poll, () => browser.Hosts.All.Count == 1);
            True(errors.Count == 1 && browser.LastError == null);
        }
    }

    public static void ARequestThatCannotBeSentIsReportedAndDoesNotStopTheOthers()
    {
        using (var host = new UdpClient(new IPEndPoint(IPAddress.Loopback, 0)))
        using (var browser = new LanBrowser(5, new[] { new IPEndPoint(IPAddress.Loopback, 0), (IPEndPoint)host.Client.LocalEndPoint }))
        {
            // No datagram can be sent to port 0.
            browser.Poll();
            True(browser.LastError is SocketException);
            Until(browser.Poll, () => host.Available > 0);
        }
    }

    // It lists addresses, and sends nothing.
    public static void EachSubnetHasItsBroadcastAddress()
    {
        Equal("192.168.3.255", LanBrowser.SubnetBroadcast(IPAddress.Parse("192.168.1.20"), IPAddress.Parse("255.255.252.0")).ToString());
        True(LanBrowser.Broadcasts(9).Contains(new IPEndPoint(IPAddress.Broadcast, 9)));
    }

    static LanHostList Logging(List<string> events)
    {
        var list = new LanHostList(5);
        list.Found += host => events.Add("found " + host.Uri);
        list.Changed += host => events.Add("changed " + host.Uri);
        list.Lost += host => events.Add("lost " + host.Uri);
        return list;
    }

    static byte[] Response(long id, string uri = "kcp://pc:7777/", string data = "")
    {
        byte[] text = Encoding.UTF8.GetBytes(uri);
        return new[] { BitConverter.GetBytes(5L), BitConverter.GetBytes((ushort)(text.Length + 1)), text, BitConverter.GetBytes(id), Bytes(data) }.SelectMany(part => part).ToArray();
    }

    static void Hear(LanHostList list, byte[] datagram, string source, int second)
    {
        list.Receive(datagram, datagram.Length, IPAddress.Parse(source), TimeSpan.FromSeconds(second));
    }
}

/// <summary>The C# half of the tests in lan.rs.</summary>
static class Lan
{
    /// <summary>Each line is a layout, a handshake and a datagram.</summary>
    public static void ParseResponses()
    {
        for (string line; (line = Console.ReadLine()) != null;)
        {
            string[] words = line.Split(' ');
            var list = new LanHostList(long.Parse(words[1])) { Layout = (LanLayout)Enum.Parse(typeof(LanLayout), words[0], true) };
            byte[] datagram = Bytes(words[2]);
            list.Receive(datagram, datagram.Length, IPAddress.Loopback, TimeSpan.Zero);
            Console.WriteLine(list.All.Select(host => host.ServerId + " " + Hex(Encoding.UTF8.GetBytes(host.Uri)) + " " + Hex(host.Data)).SingleOrDefault() ?? "ignored");
        }
    }

    public static void Browse(string handshake, string port)
    {
        using (var browser = new LanBrowser(long.Parse(handshake), new[] { new IPEndPoint(IPAddress.Loopback, int.Parse(port)) }))
        {
            browser.RequestData = new Exact { value = 2 };
            Until(browser.Poll, () => browser.Hosts.All.Count > 0);
            LanHost host = browser.Hosts.All[0];
            var title = new Text();
            title.Reading(host.Data);
            Console.WriteLine(host.ServerId + " " + host.Uri + " " + host.Port + " " + title.text);
        }
    }
}
