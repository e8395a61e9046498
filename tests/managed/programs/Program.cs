static class Program
{
    static void Main(string[] args)
    {
        if (args[0] == "puppet") new Puppet().Run();
        else if (args[0] == "garbage") Player.MeasureGarbage(args[1]);
        else Player.Play(args[1], uint.Parse(args[2]), int.Parse(args[3]));
    }
}
