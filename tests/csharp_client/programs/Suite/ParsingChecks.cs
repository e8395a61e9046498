using System;
using System.Linq;
using System.Net.Sockets;
using Netmsg;
using Netmsg.Internal;
using static Check;

/// <summary>The parts of the client that only read text or bytes.</summary>
static class ParsingChecks
{
    public static void UrlsChooseTheTransport()
    {
        Equal("tcp game.test 7777", Describe("game.test:7777"));
        Equal("tcp ::1 7777", Describe("tcp://[::1]:7777/"));
        Equal("tls game.test 7778", Describe(" TLS://Game.Test:7778\r\n"));
        Equal("tls xn--bcher-kva.test 1", Describe("tls://bücher.test:1"));
        Equal("ws://game.test/a?b=c game.test 80", Describe("ws://game.test/a?b=c"));
        Equal("wss://game.test/ game.test 443", Describe("wss://game.test"));
    }

    public static void ABadUrlIsRefusedWithItsFault()
    {
        foreach (string url in new[] { "", "tcp://", "tcp://game.test:65536", "kcp://Alice's PC:7777/" }) Refused(url, "is not a URL");
        foreach (string url in new[] { "game.test", "tls://game.test", "tcp://game.test:0" }) Refused(url, "needs a port");
        Refused("http://game.test", "has the scheme http: use tcp, tls, ws, wss or https");
    }

    public static void TheErrorOfAListNamesEachUrl()
    {
        var client = new NetClient(new ServerMsg(), ClientMsg.Framing);
        Exception cause = null;
        client.AddTransport("broken", url => new BrokenTransport());
        client.Disconnected += (reason, error) => cause = error;
        client.Connect("https://raw.test", "broken://a?token=1", "broken://b");
        Until(client.Poll, () => cause != null);
        Equal("broken://a: no route; broken://b: no route", cause.Message);
    }

    sealed class BrokenTransport : INetTransport
    {
        public bool PollConnect() { throw new Exception("no route"); }
        public int Send(byte[] bytes, int offset, int count) => 0;
        public int Receive(byte[] bytes, int offset, int count) => 0;
        public bool PollShutdown() => true;
        public void Dispose() { }
    }

    public static void AWildcardStandsForOneLabel()
    {
        True(CertificateCheck.Matches("*.game.test", "EU.game.test."));
        foreach (string host in new[] { "game.test", "a.eu.game.test", ".game.test", "eu.game.test.evil" }) True(!CertificateCheck.Matches("*.game.test", host));
    }

    public static void TextThatIsNoCertificateIsRefused()
    {
        var client = new NetClient(new ServerMsg(), ClientMsg.Framing);
        True(Throws<ArgumentException>(() => client.AddRootCertificate("cert.pem")).Message.Contains("pass the contents"));
        foreach (string body in new[] { "AAAA", "!", "" })
            True(Throws<ArgumentException>(() => client.AddRootCertificate("-----BEGIN CERTIFICATE-----\n" + body + "\n-----END CERTIFICATE-----")).Message.Contains("damaged"));
    }

    public static void TheErrnoOfIl2cppBecomesASocketError()
    {
        foreach (int code in new[] { 111, 61, 10061 }) Equal(SocketError.ConnectionRefused, Connector.ToSocketError(code));
    }

    public static void AByteQueueKeepsTheOrder()
    {
        var random = new Random(1);
        var queue = new ByteQueue();
        for (int step = 0, added = 0, taken = 0; step < 500; step++)
        {
            int count = random.Next(2) == 0 ? 4096 * random.Next(6) : random.Next(20000);
            byte[] bytes = Enumerable.Range(added, count).Select(at => (byte)(at % 251)).ToArray();
            if (random.Next(3) == 0)
            {
                queue.Add(bytes, count);
                added += count;
            }
            else True(bytes.Take(queue.Take(bytes, 0, count)).All(value => value == taken++ % 251));
            Equal(added - taken, queue.Length);
        }
    }

    static string Describe(string text)
    {
        ServerUrl url = ServerUrl.Parse(text);
        return (url.WebSocket?.ToString() ?? (url.IsTls ? "tls" : "tcp")) + " " + url.Host + " " + url.Port;
    }

    static void Refused(string url, string fault) => True(Throws<ArgumentException>(() => ServerUrl.Parse(url)).Message.Contains(fault));
}
