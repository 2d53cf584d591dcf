import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * Shared by all Java kits: turns, timing, randomness and JSON. You don't need to change or submit this file.
 *
 * <p>It needs Java 11 or later. It avoids lambdas and joining strings with +, because either slows down the
 * JVM's start-up.
 */
public abstract class BotboutCore {
    /** Seeded from BOTBOUT_SEED, so that a match can be replayed. Math.random() and new Random() are not. */
    public static final Random random = new Random();

    /** The number of turns that this process has started, and the latest state. */
    static long turnsBegun;
    static Json currentState;

    /** This goes before each move, so that Botbout can tell the move from anything else that the bot prints. */
    private static final String MARKER = System.getenv("BOTBOUT_MARK_MOVES") == null ? "" : "\036botbout ";
    /** This line tells Botbout that the bot is ready for a turn. */
    private static final String READY = System.getenv("BOTBOUT_LAUNCH") == null ? "" : MARKER.concat("\027\n");
    private static final PrintStream ORIGINAL_STDOUT = System.out;

    private static long turnStarted = System.currentTimeMillis();
    private static double allowed = Double.parseDouble(System.getenv().getOrDefault("BOTBOUT_TIME_MS", "3000"));

    static {
        if (System.getenv("BOTBOUT_SEED") != null) seed(Long.parseLong(System.getenv("BOTBOUT_SEED")));
    }

    private static void seed(long seed) {
        // Random gives similar first numbers for similar seeds, so the seed is scrambled first.
        random.setSeed(new SplittableRandom(seed).nextLong());
    }

    /** The milliseconds left in this turn. Time spent waiting for a core on a busy host is not counted. */
    public static double timeLeft() {
        String path = System.getenv("BOTBOUT_DEADLINE");
        double deadline;
        try {
            deadline = path == null ? 0 : Long.parseLong(read(path).trim());
        } catch (IOException | NumberFormatException unknown) {
            deadline = 0;
        }
        return (deadline > 0 ? deadline : turnStarted + allowed) - System.currentTimeMillis();
    }

    /** A parameter that `botbout tune` or an argument NAME=VALUE can set. */
    public static double param(String name, double usual) {
        String given = System.getenv("BOTBOUT_PARAM_".concat(name));
        double value = given == null ? usual : Double.parseDouble(given);
        if (System.getenv("BOTBOUT_TELL_PARAMS") != null)
            System.err.println(new StringBuilder("botbout param ").append(name).append('=').append(value));
        return value;
    }

    private static String read(String path) throws IOException {
        try (InputStream file = new FileInputStream(path)) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    public static <T> T randomChoice(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }

    /** The move for a state, made of Json values, maps, lists, strings, numbers, booleans and null. */
    protected abstract Object answer(Json state);

    /** Prints the move for the state file named on the command line, or else for each line of stdin. */
    public final void run(String[] args) {
        try {
            if (args.length > 0 && READY.isEmpty()) reply(parse(read(args[args.length - 1])));
            else playMatch();
        } catch (IOException error) {
            System.err.print("ERROR: give a readable state file as the one argument: ");
            System.err.println(error.getMessage());
            System.exit(1);
        }
    }

    private void playMatch() throws IOException {
        if (READY.isEmpty()) System.err.println("No state file is named, so turns are read from stdin.");
        send(READY);
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        String line = lines.readLine();
        if (line == null) throw new IOException("stdin has no turn");
        for (; line != null; line = lines.readLine()) {
            turnStarted = System.currentTimeMillis();
            Json turn = parse(line);
            allowed = turn.get("time_ms").asDouble();
            seed((long) turn.get("seed").asDouble());
            reply(turn.get("state"));
        }
    }

    private static Json parse(String text) throws IOException {
        try {
            return Json.parse(text);
        } catch (IllegalArgumentException error) {
            throw new IOException(error.getMessage());
        }
    }

    private void reply(Json state) {
        turnsBegun++;
        currentState = state;
        StringBuilder move = new StringBuilder(MARKER);
        Json.write(answer(state), move);
        send(move.append('\n').append(READY).toString());
    }

    /** Prints text in one write, even if the bot has redirected its own prints. */
    private static void send(String text) {
        System.out.flush();
        PrintStream stdout = MARKER.isEmpty() && System.out != System.err ? System.out : ORIGINAL_STDOUT;
        stdout.print(text);
        stdout.flush();
    }

    /** A JSON value. A missing value reads as null, 0, false or empty: state.get("units").at(0).get("hp").asInt(). */
    public static final class Json {
        public static final Json NULL = new Json(null, List.of(), Map.of());

        private final Object value;
        private final List<Json> items;
        private final Map<String, Json> fields;

        private Json(Object value, List<Json> items, Map<String, Json> fields) {
            this.value = value;
            this.items = items;
            this.fields = fields;
        }

        public Json get(String key) { return fields.getOrDefault(key, NULL); }
        public Json at(int index) { return index >= 0 && index < items.size() ? items.get(index) : NULL; }
        public List<Json> items() { return items; }
        public Map<String, Json> fields() { return fields; }
        public boolean isNull() { return this == NULL; }
        public boolean asBoolean() { return Boolean.TRUE.equals(value); }
        public double asDouble() { return value instanceof Double ? (Double) value : 0; }
        public int asInt() { return (int) asDouble(); }
        public String asString() { return value instanceof String ? (String) value : null; }

        public List<String> asStrings() {
            List<String> strings = new ArrayList<>();
            for (Json item : items) strings.add(item.asString());
            return strings;
        }

        /** Throws IllegalArgumentException if the text is not JSON. */
        public static Json parse(String text) {
            Parser parser = new Parser(text);
            Json value = parser.value();
            if (!text.substring(parser.at).isBlank()) throw Parser.malformed();
            return value;
        }

        /** Builds an object from alternating keys and values. */
        public static Map<String, Object> object(Object... keysAndValues) {
            Map<String, Object> object = new LinkedHashMap<>();
            for (int i = 0; i < keysAndValues.length; i += 2)
                object.put((String) keysAndValues[i], keysAndValues[i + 1]);
            return object;
        }

        @Override
        public String toString() { return write(this, new StringBuilder()).toString(); }

        static StringBuilder write(Object value, StringBuilder out) {
            if (value instanceof Json) return write(((Json) value).value, out);
            if (value instanceof Double && (Double) value == ((Double) value).longValue())
                return out.append(((Double) value).longValue());
            String comma = "";
            if (value instanceof Map) {
                out.append('{');
                for (Map.Entry<?, ?> field : ((Map<?, ?>) value).entrySet()) {
                    out.append(comma);
                    write(field.getKey(), out);
                    out.append(": ");
                    write(field.getValue(), out);
                    comma = ", ";
                }
                return out.append('}');
            }
            if (value instanceof List) {
                out.append('[');
                for (Object item : (List<?>) value) {
                    out.append(comma);
                    write(item, out);
                    comma = ", ";
                }
                return out.append(']');
            }
            if (!(value instanceof String)) return out.append(value);
            out.append('"');
            // Only ASCII is printed, so the encoding of stdout does not matter.
            for (char letter : ((String) value).toCharArray()) {
                if (letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\') out.append(letter);
                else out.append("\\u").append(Integer.toHexString(0x10000 | letter), 1, 5);
            }
            return out.append('"');
        }
    }

    private static final class Parser {
        private final String text;
        private int at;

        Parser(String text) { this.text = text; }

        static IllegalArgumentException malformed() { return new IllegalArgumentException("it is not JSON"); }

        private char next() {
            if (at == text.length()) throw malformed();
            return text.charAt(at++);
        }

        /** Skips white space, and then the word if it comes next. Returns whether it did. */
        private boolean take(String word) {
            while (at < text.length() && text.charAt(at) <= ' ') at++;
            if (!text.startsWith(word, at)) return false;
            at += word.length();
            return true;
        }

        private void expect(String word) {
            if (!take(word)) throw malformed();
        }

        Json value() {
            if (take("{")) {
                Map<String, Json> fields = new LinkedHashMap<>();
                while (!take("}")) {
                    if (!fields.isEmpty()) expect(",");
                    expect("\"");
                    String key = string();
                    expect(":");
                    fields.put(key, value());
                }
                return new Json(fields, List.of(), fields);
            }
            if (take("[")) {
                List<Json> items = new ArrayList<>();
                while (!take("]")) {
                    if (!items.isEmpty()) expect(",");
                    items.add(value());
                }
                return new Json(items, items, Map.of());
            }
            return take("null") ? Json.NULL : new Json(scalar(), List.of(), Map.of());
        }

        private Object scalar() {
            if (take("\"")) return string();
            if (take("true")) return true;
            if (take("false")) return false;
            int start = at;
            while (at < text.length() && "+-.0123456789eE".indexOf(text.charAt(at)) >= 0) at++;
            if (at == start) throw malformed();
            return Double.valueOf(text.substring(start, at));
        }

        /** The rest of a string, after its opening quote. */
        private String string() {
            StringBuilder string = new StringBuilder();
            for (char letter = next(); letter != '"'; letter = next())
                string.append(letter == '\\' ? escaped() : letter);
            return string.toString();
        }

        private char escaped() {
            char letter = next();
            if (letter == 'u')
                return (char) Integer.parseInt(new String(new char[] {next(), next(), next(), next()}), 16);
            int known = "bfnrt".indexOf(letter);
            return known < 0 ? letter : "\b\f\n\r\t".charAt(known);
        }
    }
}
