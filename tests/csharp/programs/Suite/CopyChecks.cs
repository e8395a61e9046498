using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using Netmsg;
using static Check;

/// <summary>Echo.cs also copies every random message of every set.</summary>
static class CopyChecks
{
    public static void ACopySharesNothingThatCanChange()
    {
        var source = new Nested { shapes = { Shape.NewLabel("a", null) }, order = new Meters(), ids = { items = { 1 } } };
        Nested copy = source.Copy();
        string before = Hex(source.Writing());
        source.shapes[0].AsLabel.text = "b";
        source.order.Item1 = 2;
        source.ids.items[0] = 3;
        Same(before, copy.Writing());

        var everyday = new Everyday { peers = { new IPEndPoint(IPAddress.Loopback, 1) } };
        Everyday kept = everyday.Copy();
        everyday.peers[0].Port = 2;
        Equal(1, kept.peers[0].Port);
    }

    public static void NullsAreCopiedAsNulls()
    {
        var target = new Nested();
        target.CopyFrom(new Nested { shapes = null, shared = null });
        True(target.shapes == null && target.shared == null);
        Throws<ArgumentNullException>(() => target.CopyFrom(null));
    }

    public static void CopyingIntoWhatSharesObjectsSeparatesThem()
    {
        var source = new Nested { shapes = { Shape.NewDot() } };
        var target = new Nested { shapes = source.shapes, shared = source.shared };
        target.CopyFrom(source);
        target.CopyFrom(target);
        True(target.shapes != source.shapes && target.shared != source.shared);
        True(target.shapes.Count == 1 && source.shapes.Count == 1);
    }

    public static void AValueThatHoldsItselfIsRefused()
    {
        var cycle = new Tree();
        cycle.SetLink(cycle);
        Refused(NetError.DepthLimit, null, () => cycle.Copy());
    }

    public static void CopyFromMakesNoGarbageWhileSizesVariantsAndKeysChange()
    {
        var large = new Nested { shapes = { Shape.NewLabel("a", null), Shape.NewCircle(new Vector2(), 1) }, order = new Meters(), stats = { new Gear.Stats() } };
        large.tree.SetBranch(new List<Tree> { Tree.NewLeaf(1) });
        var small = new Nested { shapes = { Shape.NewCircle(new Vector2(), 2) } };
        AssertNoGarbageOnceWarm(large, small);
        AssertNoGarbageOnceWarm(WorldOf(0, 50), WorldOf(40, 5), WorldOf(20, 45));
        AssertNoGarbageOnceWarm(new Answer(), new Answer { result = Result<Badge, string>.Ok(new Badge()) });
    }

    public static void KeysThatAreObjectsAreCopiedToo()
    {
        var source = new Keys { slots = { [Slot.NewHeld(1, "a")] = new Cell { x = 2 } } };
        var target = new Keys();
        for (int round = 0; round < 3; round++) target.CopyFrom(source);
        True(!ReferenceEquals(source.slots.Keys.Single(), target.slots.Keys.Single()));
        Equal(2, (int)target.slots[Slot.NewHeld(1, "a")].x);
    }

    public static void AKeyThatStaysKeepsItsObject()
    {
        World target = WorldOf(0, 5);
        Entity entity = target.entities[3];
        target.CopyFrom(WorldOf(2, 5));
        True(entity == target.entities[3]);
        Equal("2,3,4,5,6", string.Join(",", target.entities.Keys));
    }

    static World WorldOf(int firstKey, int count)
    {
        var world = new World();
        foreach (uint key in Enumerable.Range(firstKey, count)) world.entities[key] = new Entity { name = "e" + key };
        return world;
    }

    static void AssertNoGarbageOnceWarm<T>(params T[] sources) where T : BaseData, INetCopyable<T>
    {
        T target = sources[0].Copy();
        for (int round = 0; round < 5; round++)
        {
            foreach (T source in sources)
            {
                long garbage = Garbage(() => target.CopyFrom(source));
                if (round >= 3) Equal(0L, garbage);
                Same(Hex(source.Writing()), target.Writing());
            }
        }
    }
}
