using System;
using System.Collections.Generic;
using System.Linq;
using Netmsg;
using static Check;

static class FrameChecks
{
    public static void AnyCuttingGivesTheSameFramesUnderEveryHeader()
    {
        var random = new Random(1);
        foreach (HeaderInt len in Enum.GetValues(typeof(HeaderInt)))
        foreach (HeaderInt id in Enum.GetValues(typeof(HeaderInt)))
        foreach (LenCovers covers in Enum.GetValues(typeof(LenCovers)))
        {
            var framing = new Framing(new[] { HeaderField.Group(id), HeaderField.Len(len), HeaderField.Id(id) }, covers);
            var sent = Enumerable.Range(0, 30).Select(i => new Frame(i, 255 - i, Enumerable.Repeat((byte)i, 8 * i).ToArray(), 0, 8 * i)).ToList();
            var writer = new NetWriter();
            sent.ForEach(each => writer.Write(each, framing));

            var splitter = new Splitter(framing);
            var received = new List<string>();
            for (int at = 0, count; at < writer.Length; at += count)
            {
                count = Math.Min(random.Next(random.Next(2) == 0 ? 3 : 400), writer.Length - at);
                splitter.Push(writer.Buffer, at, count);
                for (Frame frame; splitter.TryNext(out frame);) received.Add(Show(frame));
            }
            splitter.Finish();
            True(received.SequenceEqual(sent.Select(Show)));
        }
    }

    public static void EachSetHasItsOwnHeader()
    {
        Same("00 0007 0400 0100", new Samples { Item1 = new ushort[] { 1 } }.Writing());
        Same("00000014 00000014" + new string('0', 32), new Heavy().Writing());
        Same("02000000 6869", new Note { Item1 = "hi" }.Writing());
        Throws<ArgumentException>(() => new Framing(new[] { HeaderField.Id(HeaderInt.U8) }, LenCovers.Body));
    }

    public static void ABadLengthLosesTheStreamAfterTheFramesBeforeIt()
    {
        Lost(Framing.IdLen, "01000000 ffffffff", NetError.InvalidLength, "negative frame length -1");
        Lost(Framing.IdLen, "01000000 01001000", NetError.FrameTooLarge, "frame body of 1048577 bytes is over the limit of 1048576");
        Lost(Bulk.Framing, "00000003 00000000", NetError.InvalidLength, "frame length 3 is less than the 4 header bytes that it counts");
    }

    public static void AStreamMayNotEndInsideAFrame()
    {
        Refused(NetError.Truncated, "frame header cut short: 3 of 8 bytes", Holding(Framing.IdLen, "010000").Finish);
        Refused(NetError.Truncated, "frame cut short: 8 of 10 bytes", Holding(Framing.IdLen, "01000000 02000000").Finish);
    }

    public static void AHeaderAloneReservesNothing()
    {
        Frame frame;
        Holding(Framing.IdLen, "00").TryNext(out frame);
        long before = GC.GetAllocatedBytesForCurrentThread();
        True(!Holding(Framing.IdLen, "01000000 00001000").TryNext(out frame));
        True(GC.GetAllocatedBytesForCurrentThread() - before < 64 << 10);
    }

    public static void ASetRaisesTheTypedEventThenTheGeneralOne()
    {
        var set = new Zoo();
        var seen = new List<object>();
        set.OnExact += message => seen.Add((int)message.value);
        set.Received += seen.Add;
        var frame = new Frame(0, 8, Bytes("0700"), 0, 2);
        set.Dispatch(frame);
        set.Dispatch(frame);
        True(seen.Count == 4 && seen[0].Equals(7) && seen[1] != seen[3]);
        set.ReuseMessages = true;
        set.Dispatch(frame);
        set.Dispatch(frame);
        True(seen[5] == seen[7]);
        True(Zoo.GetMessage(-4) is Prefixes && Zoo.GetMessage(77) == null && Corners.GetMessage(1, group: 2) is Odd);
    }

    public static void AnUnknownIdIsAnErrorUnlessSomethingTakesIt()
    {
        var frame = new Frame(3, 77, new byte[0], 0, 0);
        new Zoo().Dispatch(frame);
        var strict = new Corners();
        Refused(NetError.UnknownId, "no message has id 3:77", () => strict.Dispatch(frame));
        int id = 0;
        strict.UnknownReceived += unknown => id = unknown.Id;
        strict.Dispatch(frame);
        Equal(77, id);
        Refused(NetError.UnknownId, "expected id 10, found 3:77", () => new NetReader().Read(new Ping(), frame));
    }

    public static void AHeaderWithoutAnIdChoosesNoMessage()
    {
        Frame frame;
        True(Holding(Bare.Framing, "02000000 6869").TryNext(out frame));
        Refused(NetError.UnknownId, "the header has no id to choose a message by", () => new Bare().Dispatch(frame));
        var note = new Note();
        new NetReader().Read(note, frame);
        Equal("hi", note.Item1);
    }

    static string Show(Frame frame) => frame.Group + ":" + frame.Id + " " + Hex(frame.ToArray());

    static Splitter Holding(Framing framing, string hex)
    {
        var splitter = new Splitter(framing);
        splitter.Push(Bytes(hex), 0, Bytes(hex).Length);
        return splitter;
    }

    static void Lost(Framing framing, string header, NetError kind, string message)
    {
        var writer = new NetWriter();
        writer.Write(new Ping(), framing);
        Splitter splitter = Holding(framing, Hex(writer.ToArray()) + header);
        Frame frame;
        True(splitter.TryNext(out frame));
        Refused(kind, message, () => splitter.TryNext(out frame));
        splitter.Push(writer.Buffer, 0, writer.Length);
        Refused(kind, message, () => splitter.TryNext(out frame));
        Refused(kind, message, splitter.Finish);
    }
}
