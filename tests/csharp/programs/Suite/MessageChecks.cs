using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using Netmsg;
using static Check;

static class MessageChecks
{
    public static void WritingHasTheHeaderAndReadingStartsAtTheBody()
    {
        BaseMsg message = new Exact { value = 0x0102 };
        Same("08000000 02000000 0201", message.Writing());
        Equal(10, message.GetBytesNum());
        Equal(8, message.GetID());
        var read = new Exact();
        Equal(2, read.Reading(Bytes("08000000 02000000 0201 ffff"), 8));
        Equal(0x0102, (int)read.value);
        Same("0000803f", new Meters { Item1 = 1 }.Writing());
    }

    public static void InAReceiveBufferTheHeaderTellsWhereRestAndDefaultEnd()
    {
        var grown = new Grown { color = Color.Red };
        Equal(1, grown.Reading(Bytes("ff 05000000 01000000 07 00000000 00"), 9));
        Equal(Color.NAVY, grown.color);
        var text = new Text();
        Equal(3, text.Reading(Bytes("06000000 03000000 01 6869 2121"), 8));
        Equal("hi", text.text);
        // With another id, those bytes are no header.
        Equal(5, text.Reading(Bytes("07000000 03000000 01 6869 2121"), 8));
        Equal("hi!!", text.text);
        Refused(NetError.Truncated, null, () => text.Reading(Bytes("06000000 06000000 01 6869 2121"), 8));
        Refused(NetError.InvalidLength, null, () => text.Reading(Bytes("06000000 00000080 01 6869 2121"), 8));
    }

    public static void ALengthTellsWhereRestAndDefaultEnd()
    {
        var text = new Text();
        Equal(3, text.Reading(Bytes("ff 01 6869 21"), 1, 3));
        Equal("hi", text.text);
        var grown = new Grown { color = Color.Red, extra = null };
        Equal(1, grown.Reading(Bytes("07 00000000"), 0, 1));
        Equal(Color.NAVY, grown.color);
        Equal("1,2", string.Join(",", grown.extra));
        Throws<ArgumentOutOfRangeException>(() => text.Reading(new byte[2], 1, 2));
        Throws<ArgumentOutOfRangeException>(() => text.Reading(new byte[2], 3));
    }

    public static void ReadingLeavesAloneWhatACallerKeptAndAReaderReusesIt()
    {
        var message = new Nested { shared = { hp = 1 }, order = new Meters { Item1 = 2 }, shapes = { Shape.NewDot() } };
        var kept = new Nested { shared = message.shared, order = message.order, shapes = message.shapes };
        string before = Hex(kept.Writing());
        byte[] other = new Nested { shared = { hp = 9 }, order = new Meters() }.Writing();
        message.Reading(other, 8);
        Same(before, kept.Writing());

        var shape = Shape.NewLabel("kept", null);
        Shape.LabelFields label = shape.AsLabel;
        shape.Reading(Shape.NewLabel("", null).Writing(), 0, 7);
        Equal("kept", label.text);

        var stats = message.shared;
        new NetReader().ReadBody(message, other, 8, other.Length - 8);
        True(stats == message.shared);
    }

    public static void EveryNewValueCanBeWrittenAndRead()
    {
        var types = typeof(BaseData).Assembly.GetTypes().Where(type => typeof(INetData).IsAssignableFrom(type) && type.IsClass).ToList();
        True(types.Count > 20);
        foreach (Type type in types)
        {
            var writer = new NetWriter();
            var data = (BaseData)Activator.CreateInstance(type);
            writer.WriteBody(data);
            Equal(writer.Length, data.Reading(writer.ToArray()));
        }
        Equal(Expr.Variant.Number, new Expr().Kind);
        Equal(1f, new Scalars().rotation.w);
        Equal(Color.Green, new Odd().@long.Item7.Item3);
    }

    public static void NullStringsAndCollectionsAreSentAsEmpty()
    {
        Same(Hex(new Prefixes().Writing()), new Prefixes { tiny = null, map = null, wide = null, capped = null }.Writing());
        Same(Hex(new Collections().Writing()), new Collections { raw = null, flags = null, pairs = null }.Writing());
    }

    public static void AnEnumWithFieldsShowsOnlyItsOwnVariant()
    {
        var shape = Shape.NewCircle(new Vector2(1, 2), 3);
        Equal(3f, shape.AsCircle.Item2);
        shape.Reading(Shape.NewLabel("a", Color.Green).Writing());
        Equal(Shape.Variant.Label, shape.Kind);
        True(shape.AsCircle == null && shape.AsLabel.text == "a");
        Same("0000", shape.SetDot().Writing());
        True(shape.AsLabel == null);
        Same("01000000 09", Door.NewOther(9).Writing());
    }

    public static void KeysCompareByValue()
    {
        var keys = new Keys();
        keys.slots[Slot.NewHeld(1, "a")] = new Cell();
        True(keys.slots.ContainsKey(Slot.NewHeld(1, "a")) && !keys.slots.ContainsKey(Slot.NewHeld(1, null)));
        True(keys.sets.Add(new HashSet<byte> { 1, 2 }) && !keys.sets.Add(new HashSet<byte> { 2, 1 }));
        True(keys.lists.Add(new List<byte> { 1, 2 }) && keys.lists.Add(new List<byte> { 2, 1 }));

        // A table of the game's own, which compares lists by reference, lets no repeated key through.
        keys = new Keys { lists = new HashSet<List<byte>> { new List<byte>(), new List<byte>() } };
        byte[] frame = keys.Writing();
        Refused(NetError.Duplicate, "Keys(1:1).lists at byte 8: repeats an earlier item", () => keys.Reading(frame, 5));
    }

    public static void AReusedMessageGivesBackWhatOneLargeFrameTook()
    {
        var reader = new NetReader();
        var heavy = new Heavy { rows = Enumerable.Range(0, 40).Select(_ => new List<byte>(30000)).ToList() };
        var writer = new NetWriter();
        writer.WriteBody(heavy);
        reader.ReadBody(heavy, writer.Buffer, 0, writer.Length);
        True(heavy.rows.Sum(row => row.Capacity) <= 256 << 10);
    }

    public static void NoStaticIsMutable()
    {
        const BindingFlags statics = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;
        foreach (Type type in typeof(BaseData).Assembly.GetTypes().Where(type => !type.Name.StartsWith("<")))
        {
            foreach (FieldInfo field in type.GetFields(statics).Where(field => !field.IsDefined(typeof(CompilerGeneratedAttribute))))
                Equal(type + "." + field.Name + " True", type + "." + field.Name + " " + (field.IsLiteral || field.IsInitOnly && !field.FieldType.IsArray));
        }
    }
}
