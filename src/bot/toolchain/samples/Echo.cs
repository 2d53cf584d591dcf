// Prints the file that its argument names.
static class Echo
{
    static void Main(string[] arguments)
    {
        System.Console.WriteLine(System.IO.File.ReadAllText(arguments[0]));
    }
}
