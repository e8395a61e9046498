// The baseline: messages as BaseMsg projects write them, on the helpers in ByHandBase.cs.
using System.Collections.Generic;
using System.Text;
using Netmsg;

namespace ByHand
{
    public class Move : Data
    {
        public int id;
        public Vector3 position;
        public Quaternion rotation;
        public int tick;
        public bool grounded;

        public override int GetBytesNum() => 8 + 4 + 12 + 16 + 4 + 1;

        public override byte[] Writing()
        {
            int index = 0;
            var bytes = new byte[GetBytesNum()];
            WriteInt(bytes, 1, ref index);
            WriteInt(bytes, bytes.Length - 8, ref index);
            WriteInt(bytes, id, ref index);
            WriteVector3(bytes, position, ref index);
            WriteQuaternion(bytes, rotation, ref index);
            WriteInt(bytes, tick, ref index);
            WriteBool(bytes, grounded, ref index);
            return bytes;
        }

        public override int Reading(byte[] bytes, int beginIndex = 0)
        {
            int index = beginIndex;
            id = ReadInt(bytes, ref index);
            position = ReadVector3(bytes, ref index);
            rotation = ReadQuaternion(bytes, ref index);
            tick = ReadInt(bytes, ref index);
            grounded = ReadBool(bytes, ref index);
            return index - beginIndex;
        }
    }

    public class Player : Data
    {
        public int id;
        public PlayerData data;

        public override int GetBytesNum() => 8 + 4 + data.GetBytesNum();

        public override byte[] Writing()
        {
            int index = 0;
            var bytes = new byte[GetBytesNum()];
            WriteInt(bytes, 2, ref index);
            WriteInt(bytes, bytes.Length - 8, ref index);
            WriteInt(bytes, id, ref index);
            WriteData(bytes, data, ref index);
            return bytes;
        }

        public override int Reading(byte[] bytes, int beginIndex = 0)
        {
            int index = beginIndex;
            id = ReadInt(bytes, ref index);
            data = ReadData(new PlayerData(), bytes, ref index);
            return index - beginIndex;
        }
    }

    public class PlayerData : Data
    {
        public string name;
        public int atk;
        public int lev;

        public override int GetBytesNum() => 4 + Encoding.UTF8.GetByteCount(name) + 4 + 4;

        public override byte[] Writing()
        {
            int index = 0;
            var bytes = new byte[GetBytesNum()];
            WriteString(bytes, name, ref index);
            WriteInt(bytes, atk, ref index);
            WriteInt(bytes, lev, ref index);
            return bytes;
        }

        public override int Reading(byte[] bytes, int beginIndex = 0)
        {
            int index = beginIndex;
            name = ReadString(bytes, ref index);
            atk = ReadInt(bytes, ref index);
            lev = ReadInt(bytes, ref index);
            return index - beginIndex;
        }
    }

    public class Snapshot : Data
    {
        public int tick;
        public List<Entity> entities;

        public override int GetBytesNum()
        {
            int num = 8 + 4 + 2;
            for (int i = 0; i < entities.Count; i++) num += entities[i].GetBytesNum();
            return num;
        }

        public override byte[] Writing()
        {
            int index = 0;
            var bytes = new byte[GetBytesNum()];
            WriteInt(bytes, 3, ref index);
            WriteInt(bytes, bytes.Length - 8, ref index);
            WriteInt(bytes, tick, ref index);
            WriteShort(bytes, (short)entities.Count, ref index);
            for (int i = 0; i < entities.Count; i++) WriteData(bytes, entities[i], ref index);
            return bytes;
        }

        public override int Reading(byte[] bytes, int beginIndex = 0)
        {
            int index = beginIndex;
            tick = ReadInt(bytes, ref index);
            short count = ReadShort(bytes, ref index);
            entities = new List<Entity>(count);
            for (int i = 0; i < count; i++) entities.Add(ReadData(new Entity(), bytes, ref index));
            return index - beginIndex;
        }
    }

    public class Entity : Data
    {
        public int id;
        public Vector3 position;
        public Quaternion rotation;
        public short hp;
        public byte state;

        public override int GetBytesNum() => 4 + 12 + 16 + 2 + 1;

        public override byte[] Writing()
        {
            int index = 0;
            var bytes = new byte[GetBytesNum()];
            WriteInt(bytes, id, ref index);
            WriteVector3(bytes, position, ref index);
            WriteQuaternion(bytes, rotation, ref index);
            WriteShort(bytes, hp, ref index);
            WriteByte(bytes, state, ref index);
            return bytes;
        }

        public override int Reading(byte[] bytes, int beginIndex = 0)
        {
            int index = beginIndex;
            id = ReadInt(bytes, ref index);
            position = ReadVector3(bytes, ref index);
            rotation = ReadQuaternion(bytes, ref index);
            hp = ReadShort(bytes, ref index);
            state = ReadByte(bytes, ref index);
            return index - beginIndex;
        }
    }

    public class Inventory : Data
    {
        public List<Item> items;

        public override int GetBytesNum()
        {
            int num = 8 + 2;
            for (int i = 0; i < items.Count; i++) num += items[i].GetBytesNum();
            return num;
        }

        public override byte[] Writing()
        {
            int index = 0;
            var bytes = new byte[GetBytesNum()];
            WriteInt(bytes, 4, ref index);
            WriteInt(bytes, bytes.Length - 8, ref index);
            WriteShort(bytes, (short)items.Count, ref index);
            for (int i = 0; i < items.Count; i++) WriteData(bytes, items[i], ref index);
            return bytes;
        }

        public override int Reading(byte[] bytes, int beginIndex = 0)
        {
            int index = beginIndex;
            short count = ReadShort(bytes, ref index);
            items = new List<Item>(count);
            for (int i = 0; i < count; i++) items.Add(ReadData(new Item(), bytes, ref index));
            return index - beginIndex;
        }
    }

    public class Item : Data
    {
        public int id;
        public short count;
        public string name;
        public bool bound;

        public override int GetBytesNum() => 4 + 2 + 4 + Encoding.UTF8.GetByteCount(name) + 1;

        public override byte[] Writing()
        {
            int index = 0;
            var bytes = new byte[GetBytesNum()];
            WriteInt(bytes, id, ref index);
            WriteShort(bytes, count, ref index);
            WriteString(bytes, name, ref index);
            WriteBool(bytes, bound, ref index);
            return bytes;
        }

        public override int Reading(byte[] bytes, int beginIndex = 0)
        {
            int index = beginIndex;
            id = ReadInt(bytes, ref index);
            count = ReadShort(bytes, ref index);
            name = ReadString(bytes, ref index);
            bound = ReadBool(bytes, ref index);
            return index - beginIndex;
        }
    }

    public class Chat : Data
    {
        public int sender;
        public string text;

        public override int GetBytesNum() => 8 + 4 + 4 + Encoding.UTF8.GetByteCount(text);

        public override byte[] Writing()
        {
            int index = 0;
            var bytes = new byte[GetBytesNum()];
            WriteInt(bytes, 5, ref index);
            WriteInt(bytes, bytes.Length - 8, ref index);
            WriteInt(bytes, sender, ref index);
            WriteString(bytes, text, ref index);
            return bytes;
        }

        public override int Reading(byte[] bytes, int beginIndex = 0)
        {
            int index = beginIndex;
            sender = ReadInt(bytes, ref index);
            text = ReadString(bytes, ref index);
            return index - beginIndex;
        }
    }
}
