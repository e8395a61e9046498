using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using Netmsg;
using static Check;

static class EncodingChecks
{
    public static void TheVarintCountIsThatOfBinaryWriter()
    {
        var random = new Random(1);
        int[] edges = { 0, 1, 127, 128, 16383, 16384, 2097151, 2097152 };
        foreach (int length in edges.Concat(Enumerable.Range(0, 300).Select(_ => random.Next(1 << random.Next(16)))))
        {
            string text = new string(edges.Contains(length) ? 'a' : "aé中"[random.Next(3)], length);
            var expected = new MemoryStream();
            using (var binary = new BinaryWriter(expected))
            {
                binary.Write(text);
                binary.Write("after");
                binary.Write(length);
                binary.Write("");
                binary.Write("");
            }
            var writer = new NetWriter();
            writer.WriteBody(new DotNetAnimate { player = text, name = "after", kind = length });
            True(expected.ToArray().SequenceEqual(writer.ToArray()));
            var read = new DotNetAnimate();
            read.Reading(expected.ToArray());
            True(read.player == text && read.kind == length);
        }
    }

    public static void VarintsMayBePaddedButNotTooLarge()
    {
        var number = new VarintU16();
        Equal(3, number.Reading(Bytes("818000")));
        Equal(1, (int)number.Item1);
        Refused(NetError.InvalidValue, "VarintU16.Item1 at byte 0: the varint does not fit in 16 bits", () => number.Reading(Bytes("ffff04")));
        Refused(NetError.InvalidValue, null, () => number.Reading(Bytes("81808000")));
        Refused(NetError.Truncated, "VarintU16.Item1 at byte 0: the bytes end inside a varint", () => number.Reading(Bytes("81")));
        Refused(NetError.InvalidValue, null, () => new DotNetAnimate().Reading(Bytes("ffffffff08")));
    }

    public static void Utf16IsStrictAndKeepsAByteOrderMark()
    {
        var chat = new RookissChat();
        chat.Reading(Bytes("0400 fffe 6100"));
        Equal("\ufeffa", chat.text);
        Refused(NetError.InvalidText, "RookissChat(3).text at byte 0: invalid UTF-16: 1 bytes is an odd count", () => chat.Reading(Bytes("0100 61")));
        foreach (string units in new[] { "6100 3dd8", "00de 6100", "3dd8 6100", "3dd8 3dd8" })
            Refused(NetError.InvalidText, "RookissChat(3).text at byte 0: invalid UTF-16", () => chat.Reading(Bytes("0400" + units)));
        foreach (string text in new[] { "a\ud800", "\udc00a" })
            Refused(NetError.InvalidText, null, () => new RookissChat { text = text }.Writing());
    }

    public static void EachCountRefusesWhatItCannotHold()
    {
        Refused(NetError.TooLong, "LiteValues(0).text: 65535 bytes do not fit the u16_plus_one count, which holds 65534", () => new LiteValues { text = new string('a', 65535) }.Writing());
        Refused(NetError.TooLong, "WideText(3).bounded: 162 bytes, over the max of 160", () => new WideText { bounded = new string('a', 81) }.Writing());
        Refused(NetError.TooLong, "Reward: 256 bytes do not fit the u8 count, which holds 255", () => Reward.NewOther(9, new byte[255]).Writing());
        var values = new LiteValues { text = "old" };
        values.Reading(new byte[23]);
        Equal("", values.text);
    }

    public static void AnEnumThatCanGrowKeepsUnknownBytes()
    {
        var reward = new Reward();
        reward.Reading(Bytes("03 09 0102"));
        Equal(9, (int)reward.Kind);
        Same("0102", reward.AsOther);
        Same("03 09 0102", reward.Writing());
        True(reward.SetGold(1).AsOther == null);
    }

    public static void EverydayTypesAreDotNetsOwn()
    {
        var defaults = new EncodedDefaults();
        Equal(TimeSpan.FromSeconds(1.5), defaults.wait);
        Equal(new IPEndPoint(IPAddress.Parse("10.0.0.1"), 80), defaults.addresses.Item2);
        var keys = new EncodedKeys { players = { new Guid("00112233-4455-6677-8899-aabbccddeeff") } };
        True(Hex(keys.Writing()).Contains("00112233445566778899aabbccddeeff"));

        Equal(Rank.High, defaults.outcomes[0].Value);
        Equal(7, (int)defaults.outcomes[1].Error[0]);
        Throws<InvalidOperationException>(() => defaults.outcomes[1].Value.ToString());
        True(!new Answer().result.IsOk && new Retry().Item1.IsOk);

        Refused(NetError.InvalidValue, "Varints(2).id: is 0, and must not be", () => new Varints { id = 0 }.Writing());
        Refused(NetError.InvalidValue, "Everyday(6).host: is null, and is no Option", () => new Everyday { host = null }.Writing());
    }

    public static void ADurationIsCutToTicksAndMustFitATimeSpan()
    {
        var cooldown = new Cooldown();
        cooldown.Reading(Bytes("0100000000000000 c7000000"));
        Equal(TimeSpan.TicksPerSecond + 1, cooldown.left.Ticks);
        cooldown.Reading(new Cooldown { left = TimeSpan.MaxValue }.Writing(), Encodings.Framing.HeaderLength);
        Equal(TimeSpan.MaxValue, cooldown.left);
        Refused(NetError.InvalidValue, "Cooldown(7).left at byte 0: 18446744073709551615 seconds is more than a TimeSpan holds", () => cooldown.Reading(Bytes("ffffffffffffffff 00000000")));
        Refused(NetError.InvalidValue, "Cooldown(7).left: is negative, which a Duration cannot be", () => new Cooldown { left = new TimeSpan(-1) }.Writing());
    }

    public static void SpareHeaderFieldsAreReadAndWrittenAsZero()
    {
        byte[] bytes = Bytes("3412 00000003 40 0007");
        True(Encodings.Framing.TryReadFrame(bytes, 0, bytes.Length, out Frame frame));
        True(frame.Spare(0) == 0x1234 && frame.Spare(1) == 0x40 && frame.Spare(2) == null && frame.Spare(-1) == null);
        True(new Frame(0, 7, bytes, 9, 0).Spare(0) == null);

        var writer = new NetWriter();
        writer.Write(new Frame(0, -1, bytes, 0, bytes.Length), Framing.IdLen);
        writer.Clear();
        writer.Write(frame, Encodings.Framing);
        Same("0000 00000003 00 0007", writer.ToArray());

        var fields = Enumerable.Repeat(HeaderField.Spare(HeaderInt.U8), 5).Append(HeaderField.Len(HeaderInt.U8));
        Throws<ArgumentException>(() => new Framing(fields.ToArray(), LenCovers.Body));
    }

    public static void QuantizedFieldsMakeNoGarbageOnTheReusingPath()
    {
        var sent = new Quantized { speeds = { 1, 2 }, joints = { new[] { 0, 0.6f, 0, 0.8f } }, volume = 1 };
        sent.vectors.Item2 = new Vector3(1, 2, 3);
        Quantized received = new Quantized();
        NetWriter writer = new NetWriter();
        NetReader reader = new NetReader();
        Action roundTrip = () =>
        {
            writer.Clear();
            writer.Write(sent, Encodings.Framing);
            Encodings.Framing.TryReadFrame(writer.Buffer, 0, writer.Length, out Frame frame);
            reader.Read(received, frame);
        };
        Garbage(roundTrip);
        Equal(0L, Garbage(roundTrip));
        Equal(3f, received.vectors.Item2.Value.z);
    }

    public static void ConstantsAndMaxesAreConstants()
    {
        const byte tickRate = NetProtocol.TICK_RATE;
        const int bounded = NetMax.Prefixes_bounded;
        True(tickRate == 30 && bounded == 160 && NetMax.Lines_lines == 5);
        Equal(ulong.MaxValue, NetProtocol.WORLD_SEED);
        Equal(-9.81f, NetProtocol.GRAVITY);
        Equal(1e-9, NetProtocol.EPSILON);
        True(NetProtocol.FRIENDLY_FIRE);
        Equal("\"héllo\" \\ 世界\n", NetProtocol.MOTTO);
    }

    public static void ARequestKnowsItsReplyAndItsId()
    {
        INetRequest<Answer> question = new Question();
        ((INetRequest)question).RequestId = 7;
        Equal(7u, ((Question)question).request);
        True(((INetRequest)question).NewReply() is Answer);
        Equal(9u, ((INetRequestId)new Answer { request = 9 }).RequestId);
    }

    public static void GridKeysChosenToCollideDoNot()
    {
        IEqualityComparer<Vector2<int>> comparer = new EncodedKeys().chunks.Comparer;
        True(Enumerable.Range(0, 1000).Select(i => comparer.GetHashCode(new Vector2<int>(i << 2, i))).Distinct().Count() > 990);
    }
}
