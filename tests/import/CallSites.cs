// A game's code, written against the classes of its old generator. It prints frames as hex.

using System;
using System.Collections.Generic;
using Harbor;
using Session;

static class CallSites
{
    static void Send(BaseMsg msg) => Console.WriteLine(BitConverter.ToString(msg.Writing()));

    static void Main()
    {
        var planks = new CrateData { serial = 1, label = "planks", kind = E_CARGO_KIND.TIMBER, weight = 12.5f };
        var ore = new CrateData { serial = 2, label = "铁矿", kind = E_CARGO_KIND.ORE, weight = 800f };
        var spice = new CrateData { serial = -3, label = "🌶", kind = E_CARGO_KIND.SPICE, weight = 0.25f };
        var ship = new ShipData
        {
            deck = 2,
            crew = 24,
            hull = 950,
            coins = 123456789012,
            heading = 90.5f,
            docked = true,
            title = "ferry",
            topCrate = planks,
            route = new int[] { 3, 1, 4 },
            flagPixels = new byte[] { 0, 127, 128, 255 },
            tags = new List<string> { "fast", "渡船", "" },
            hold = new List<CrateData> { ore, spice },
            berths = new Dictionary<int, string> { [9] = "north", [2] = "东" },
        };
        Send(new ShipMsg { shipID = 17, ship = ship });
        Send(new MarketMsg
        {
            prices = new float[0],
            samples = new CrateData[0],
            stamps = new List<long>(),
            stallsOpen = new List<bool>(),
            stock = new Dictionary<string, CrateData>(),
            tolls = new Dictionary<long, short>(),
        });
        Send(new PulseMsg());
        Send(new LeaveMsg { reason = E_LEAVE_REASON.TIMED_OUT, note = "idle", keepsake = ore });
    }
}
