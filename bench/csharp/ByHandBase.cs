using System;
using System.Text;
using Netmsg;

namespace ByHand
{
    /// <summary>The helpers of a hand-written BaseData: BitConverter.GetBytes(..).CopyTo.</summary>
    public abstract class Data : BaseData
    {
        protected static void WriteInt(byte[] bytes, int value, ref int index)
        {
            BitConverter.GetBytes(value).CopyTo(bytes, index);
            index += sizeof(int);
        }

        protected static int ReadInt(byte[] bytes, ref int index)
        {
            index += sizeof(int);
            return BitConverter.ToInt32(bytes, index - sizeof(int));
        }

        protected static void WriteShort(byte[] bytes, short value, ref int index)
        {
            BitConverter.GetBytes(value).CopyTo(bytes, index);
            index += sizeof(short);
        }

        protected static short ReadShort(byte[] bytes, ref int index)
        {
            index += sizeof(short);
            return BitConverter.ToInt16(bytes, index - sizeof(short));
        }

        protected static void WriteFloat(byte[] bytes, float value, ref int index)
        {
            BitConverter.GetBytes(value).CopyTo(bytes, index);
            index += sizeof(float);
        }

        protected static float ReadFloat(byte[] bytes, ref int index)
        {
            index += sizeof(float);
            return BitConverter.ToSingle(bytes, index - sizeof(float));
        }

        protected static void WriteBool(byte[] bytes, bool value, ref int index)
        {
            BitConverter.GetBytes(value).CopyTo(bytes, index);
            index += sizeof(bool);
        }

        protected static bool ReadBool(byte[] bytes, ref int index)
        {
            index += sizeof(bool);
            return BitConverter.ToBoolean(bytes, index - sizeof(bool));
        }

        protected static void WriteByte(byte[] bytes, byte value, ref int index) => bytes[index++] = value;

        protected static byte ReadByte(byte[] bytes, ref int index) => bytes[index++];

        protected static void WriteVector3(byte[] bytes, Vector3 value, ref int index)
        {
            WriteFloat(bytes, value.x, ref index);
            WriteFloat(bytes, value.y, ref index);
            WriteFloat(bytes, value.z, ref index);
        }

        protected static Vector3 ReadVector3(byte[] bytes, ref int index)
        {
            return new Vector3(ReadFloat(bytes, ref index), ReadFloat(bytes, ref index), ReadFloat(bytes, ref index));
        }

        protected static void WriteQuaternion(byte[] bytes, Quaternion value, ref int index)
        {
            WriteFloat(bytes, value.x, ref index);
            WriteFloat(bytes, value.y, ref index);
            WriteFloat(bytes, value.z, ref index);
            WriteFloat(bytes, value.w, ref index);
        }

        protected static Quaternion ReadQuaternion(byte[] bytes, ref int index)
        {
            return new Quaternion(ReadFloat(bytes, ref index), ReadFloat(bytes, ref index), ReadFloat(bytes, ref index), ReadFloat(bytes, ref index));
        }

        protected static void WriteString(byte[] bytes, string value, ref int index)
        {
            byte[] text = Encoding.UTF8.GetBytes(value);
            WriteInt(bytes, text.Length, ref index);
            text.CopyTo(bytes, index);
            index += text.Length;
        }

        protected static string ReadString(byte[] bytes, ref int index)
        {
            int length = ReadInt(bytes, ref index);
            index += length;
            return Encoding.UTF8.GetString(bytes, index - length, length);
        }

        protected static void WriteData(byte[] bytes, BaseData data, ref int index)
        {
            data.Writing().CopyTo(bytes, index);
            index += data.GetBytesNum();
        }

        // Faster than the usual `new T()`, which goes through reflection.
        protected static T ReadData<T>(T data, byte[] bytes, ref int index) where T : BaseData
        {
            index += data.Reading(bytes, index);
            return data;
        }
    }
}
