/** Prints the file that its argument names. */
public class Echo {
    public static void main(String[] arguments) throws java.io.IOException {
        System.out.println(new String(java.nio.file.Files.readAllBytes(java.nio.file.Paths.get(arguments[0]))));
    }
}
