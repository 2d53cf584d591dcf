// A VGDL bot without a kit. It stands still, if it has been given a state.
using System;
using System.IO;
using System.Threading.Tasks;

static class Idle
{
    static void Main(string[] arguments)
    {
        if (Task.Run(() => File.ReadAllText(arguments[0])).Result.StartsWith("{"))
        {
            Console.WriteLine("{\"action\": \"NIL\"}");
        }
    }
}
