using System;
using System.Collections.Generic;
using System.Linq;
using Netmsg;
using static Check;

static class RefusalChecks
{
    public static void ReadingSaysWhereAndWhy()
    {
        Refused(NetError.Truncated, "Nested(3).shapes.Label.text at byte 5: needs 500 bytes, 2 left", () => new Nested().Reading(Bytes("00 0100 0200 f4010000 6162")));
        Refused(NetError.InvalidLength, "Nested(3).shapes at byte 1: negative length -1", () => new Nested().Reading(Bytes("00 ffff")));
        Refused(NetError.UnknownTag, "Grown(5).color at byte 1: Color has no variant with tag 7", () => new Grown().Reading(Bytes("00 07000000")));
        Refused(NetError.UnknownTag, "Shape at byte 0: Shape has no variant with tag 9", () => new Shape().Reading(Bytes("0900")));
        Refused(NetError.TooLong, "Samples(4).Item1 at byte 0: 7 items, over the max of 6", () => new Samples().Reading(new byte[14]));
        Refused(NetError.TooLong, null, () => new Lines().Reading(new byte[24]));
        Refused(NetError.TrailingBytes, "Exact(8) at byte 2: 1 bytes left over", () => new Exact().Reading(new byte[3], 0, 3));
        Equal("shapes", Throws<NetException>(() => new Nested().Reading(new byte[1])).Path);
    }

    public static void InvalidUtf8IsRefused()
    {
        foreach (string text in new[] { "ff", "c080", "eda080", "f4908080", "e4b8", "e9" })
            Refused(NetError.InvalidText, "Text(6).text at byte 1: invalid UTF-8", () => new Text { text = "é" }.Reading(Bytes("00" + text)));
    }

    public static void WritingSaysWhereAndWhyAndLeavesTheBufferAlone()
    {
        var writer = new NetWriter();
        writer.Write(new Ping(), Framing.IdLen);
        Action<NetError, string, BaseMsg> refused = (kind, text, message) =>
        {
            Refused(kind, text, () => writer.Write(message, Framing.IdLen));
            Same("0a000000 00000000", writer.ToArray());
        };
        refused(NetError.TooLong, "Collections(2).numbers: 40000 items do not fit the i16 count, which holds 32767", new Collections { numbers = new float[40000].ToList() });
        refused(NetError.TooLong, "Prefixes(-4).tiny: 256 bytes do not fit the u8 count, which holds 255", new Prefixes { tiny = new string('é', 128) });
        refused(NetError.TooLong, "Prefixes(-4).bounded: 180 bytes, over the max of 160", new Prefixes { bounded = new string('中', 60) });
        refused(NetError.InvalidText, null, new Text { text = "a\ud800" });
        refused(NetError.UnknownTag, "Grown(5).color: Color has no variant with tag 7", new Grown { color = (Color)7 });
        refused(NetError.InvalidValue, "Nested(3).shared: is null, and is no Option", new Nested { shared = null });
        refused(NetError.InvalidValue, "Collections(2).names: has 1 items, and must have 2", new Collections { names = new[] { "" } });
        refused(NetError.IdOutOfRange, "Keys(1:1): group 1 needs a header with a group", new Keys());
        refused(NetError.FrameTooLarge, null, new Text { text = new string('a', 1 << 20) });
        Refused(NetError.IdOutOfRange, "Prefixes(-4): id -4 does not fit the header, which holds 0 to 65535", () => writer.Write(new Prefixes(), Corners.Framing));
        Throws<ArgumentOutOfRangeException>(() => new CodePoint('\ud800'));

        // The limit is exact, whether or not the buffer has room already.
        writer.Write(new Text { text = new string('a', (1 << 20) - 1) }, Framing.IdLen);
        writer.Clear();
        Refused(NetError.FrameTooLarge, null, () => writer.Write(new Text { text = new string('a', 65530) }, Corners.Framing));
    }

    public static void NestingIsLimited()
    {
        Equal(105, new Tree().Reading(Links(100)));
        Refused(NetError.DepthLimit, null, () => new Tree().Reading(Links(101)));
        byte[] deep = Links(1000000);
        Refused(NetError.DepthLimit, null, () => new NetReader(new NetLimits(maxDepth: 3)).ReadBody(new Tree(), Links(4), 0, 9));
        Refused(NetError.DepthLimit, null, () => new NetReader(new NetLimits(maxDepth: 500)).ReadBody(new Tree(), deep, 0, deep.Length));
        Throws<ArgumentOutOfRangeException>(() => new NetLimits(maxDepth: 501));

        var cycle = new Tree();
        cycle.SetBranch(new List<Tree> { cycle });
        Refused(NetError.DepthLimit, null, () => cycle.GetBytesNum());
    }

    public static void MemoryFollowsTheBytes()
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        Refused(NetError.MemoryLimit, "Heavy(20).units at byte 4: the message needs more than the memory limit of 67108864 bytes", () => new Heavy().Reading(Bytes("ffffff7f")));
        Refused(NetError.TooLong, null, () => new Heavy().Reading(Bytes("ffffffff")));
        Refused(NetError.Truncated, null, () => new Heavy().Reading(Bytes("00000000 ffffff00")));
        True(GC.GetAllocatedBytesForCurrentThread() - before < 1 << 20);

        byte[] text = new byte[1000];
        Refused(NetError.MemoryLimit, null, () => new NetReader(new NetLimits(maxMemory: 1000)).ReadBody(new Text(), text, 0, text.Length));

        // The worst of the valid frames: a megabyte of empty lists.
        var heavy = new Heavy { rows = new List<byte>[500000].ToList() };
        heavy.Reading(heavy.Writing(), 8);
        Equal(500000, heavy.rows.Count(row => row.Count == 0));
    }

    public static void KeysChosenToCollideDoNot()
    {
        var comparer = new Heavy().ids.Comparer;
        True(Enumerable.Range(0, 1000).Select(i => comparer.GetHashCode((long)i << 32 | (uint)i)).Distinct().Count() > 990);
    }

    static byte[] Links(int depth) => Enumerable.Repeat((byte)2, depth).Concat(new byte[5]).ToArray();
}
