import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.jar.JarFile;

/** Runs a bot under jdb. BOTBOUT_DEBUG names the folder with the bot's command line and its turns. */
public final class BotboutDebug {
    private BotboutDebug() {}

    /** jdb stops here. Set breakpoints in your bot, and then type `cont`. */
    static void turnBegins() {}

    /** Stdin, which serves the earlier turns and then the last one. The bot ends if it asks for more. */
    private static final class Turns extends InputStream {
        private byte[] text;
        private byte[] lastTurn;
        private int position;

        Turns(byte[] earlierTurns, byte[] lastTurn) {
            this.text = earlierTurns;
            this.lastTurn = lastTurn;
        }

        private void refill() {
            while (position == text.length) {
                if (lastTurn == null) {
                    System.out.flush();
                    System.exit(0);
                }
                text = lastTurn;
                lastTurn = null;
                position = 0;
                turnBegins();
            }
        }

        @Override
        public int read() {
            refill();
            return text[position++] & 0xFF;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) {
            if (length == 0) return 0;
            refill();
            int count = Math.min(length, text.length - position);
            System.arraycopy(text, position, buffer, offset, count);
            position += count;
            return count;
        }
    }

    private static String mainClass(String classOrJar) throws IOException {
        if (!classOrJar.contains("/")) return classOrJar;
        try (JarFile jar = new JarFile(classOrJar)) {
            return jar.getManifest().getMainAttributes().getValue("Main-Class");
        }
    }

    public static void main(String[] ignored) throws Throwable {
        Path folder = Paths.get(System.getenv("BOTBOUT_DEBUG"));
        String[] words = new String(Files.readAllBytes(folder.resolve("words")), StandardCharsets.UTF_8).split("\0", -1);
        Class<?> bot = Class.forName(mainClass(words[0]), false, BotboutDebug.class.getClassLoader());
        Method main = bot.getMethod("main", String[].class);
        main.setAccessible(true);

        if (System.getenv("BOTBOUT_LAUNCH") == null) turnBegins();
        else System.setIn(new Turns(Files.readAllBytes(folder.resolve("earlier")), Files.readAllBytes(folder.resolve("last"))));
        // Unlike reflection, a handle leaves the bot's exceptions uncaught, so that jdb stops where they are thrown.
        MethodHandles.lookup().unreflect(main).asFixedArity().invoke(Arrays.copyOfRange(words, 1, words.length));
    }
}
