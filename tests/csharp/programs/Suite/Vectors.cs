using System;
using System.Collections;
using System.Globalization;
using System.Linq;
using System.Reflection;
using Netmsg;
using static Check;

/// <summary>The C# half of vectors.rs.</summary>
static class Vectors
{
    /// <summary>Each line names a class with one field, and a value. Prints its bytes, and the value that is read back.</summary>
    public static void Compact()
    {
        foreach (string[] words in InputLines().Select(line => line.Split(' ')))
        {
            Type type = Type.GetType(words[0]);
            FieldInfo field = type.GetField("Item1");
            BaseData written = (BaseData)Activator.CreateInstance(type), read = (BaseData)Activator.CreateInstance(type);
            field.SetValue(written, Parse(words[1], field.FieldType));
            read.Reading(written.Writing());
            object value = field.GetValue(read);
            string text = value is float[] parts ? string.Join(",", parts.Select(Bits)) : value is float single ? Bits(single) : Print(value);
            Console.WriteLine(Hex(written.Writing()) + " " + text);
        }
    }

    /// <summary>Each line names a set, and has a frame. Prints the frame written again, and its values.</summary>
    public static void Foreign()
    {
        foreach (string[] words in InputLines().Select(line => line.Split(' ')))
        {
            MessageSet set = Echo.NewSet(words[0]);
            byte[] bytes = Bytes(words[1]);
            True(set.SetFraming.TryReadFrame(bytes, 0, bytes.Length, out Frame frame));
            BaseMsg message = set.Decode(frame);
            var values = Fields(message).ToList();
            if (set is Weiland) values.Insert(0, frame.Spare(0));
            Console.WriteLine(Hex(message.Writing()) + " " + string.Join("|", values.Select(Print)));
        }
    }

    static object Parse(string text, Type type)
    {
        if (type == typeof(float[])) return text.Split(',').Select(part => (float)Parse(part, typeof(float))).ToArray();
        if (type == typeof(float)) return BitConverter.Int32BitsToSingle(Convert.ToInt32(text, 16));
        return Convert.ChangeType(text, type, CultureInfo.InvariantCulture);
    }

    static string Bits(float value) => BitConverter.SingleToInt32Bits(value).ToString("x8");

    static object[] Fields(object data) => data.GetType().GetFields().Select(field => field.GetValue(data)).ToArray();

    static string Print(object value)
    {
        if (value is bool flag) return flag ? "true" : "false";
        if (value is IConvertible simple) return simple.ToString(CultureInfo.InvariantCulture);
        IEnumerable items = value as IEnumerable ?? Fields(value);
        return "[" + string.Join(",", items.Cast<object>().Select(Print)) + "]";
    }
}
