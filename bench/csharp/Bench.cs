using System;
using System.Diagnostics;
using System.Linq;

static class Bench
{
    private const int Rounds = 60;

    static int Main(string[] args)
    {
        Workload[] workloads = Workload.All();
        foreach (Workload workload in workloads)
        {
            string fault = Fault(workload);
            if (fault == null) continue;
            Console.Error.WriteLine(workload.Name + ": " + fault);
            return 1;
        }
        if (args.Contains("--check")) Console.WriteLine("both styles agree, and the reusing path allocates only strings");
        else PrintTable(workloads);
        return 0;
    }

    static string Fault(Workload workload)
    {
        if (!workload.Agrees()) return "the two styles give different bytes";
        if (Allocated(workload.WriteReusing) > 0) return "writing allocates";
        return !workload.HasStrings && Allocated(workload.ReadReusing) > 0 ? "reading allocates" : null;
    }

    static void PrintTable(Workload[] workloads)
    {
        Console.WriteLine("| message | write, ns | read, ns | times as fast: write, read, both | bytes allocated: write | read |");
        Console.WriteLine("| --- | --- | --- | --- | --- | --- |");
        double logs = 0;
        foreach (Workload workload in workloads)
        {
            Action[] passes = { workload.WriteByHand, workload.WriteReusing, workload.ReadByHand, workload.ReadReusing };
            double[] ns = LeastTimes(passes).Select(time => time / workload.Count).ToArray();
            long[] bytes = passes.Select(pass => Allocated(pass) / workload.Count).ToArray();
            double both = (ns[0] + ns[2]) / (ns[1] + ns[3]);
            logs += Math.Log(both);
            Console.WriteLine(FormattableString.Invariant(
                $"| {workload.Name} | {ns[0]:N0} / {ns[1]:N0} | {ns[2]:N0} / {ns[3]:N0} | {ns[0] / ns[1]:F1}, {ns[2] / ns[3]:F1}, {both:F1} | {bytes[0]:N0} / {bytes[1]:N0} | {bytes[2]:N0} / {bytes[3]:N0} |"));
        }
        Console.WriteLine(FormattableString.Invariant($"\nEach pair is hand-written / generated. Geometric mean of \"both\": {Math.Exp(logs / workloads.Length):F1}."));
    }

    /// <summary>
    /// The best time of each pass in nanoseconds, with the passes interleaved. Taking the best leaves out most garbage
    /// collections, which favours the baseline.
    /// </summary>
    static double[] LeastTimes(Action[] passes)
    {
        double[] least = passes.Select(_ => double.MaxValue).ToArray();
        for (int round = 0; round < Rounds * passes.Length; round++)
        {
            int which = round % passes.Length;
            long start = Stopwatch.GetTimestamp();
            passes[which]();
            least[which] = Math.Min(least[which], (Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency);
        }
        return least;
    }

    /// <summary>The bytes that a pass allocates once it has run before.</summary>
    static long Allocated(Action pass)
    {
        pass();
        long before = GC.GetAllocatedBytesForCurrentThread();
        pass();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }
}
