import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Simulates moves with the game's real rules. You don't need to change or submit this file.
 *
 * <pre>
 * BotboutSimulator.Position position = BotboutSimulator.load(); // This turn, with a guess at whatever is hidden.
 * for (Json move : position.moves(100)) points = position.after(move).playouts(20, 0).points[position.seat];
 * </pre>
 *
 * <p>A move is what your bot would print, such as Json.object("action", "UP"). A position is valid until the turn ends.
 */
public final class BotboutSimulator {
    private static OutputStream requests;
    private static BufferedReader answers;
    private static long turn;

    private BotboutSimulator() {}

    private static void connect() throws IOException {
        String command = System.getenv("BOTBOUT_SIMULATOR");
        if (command == null)
            throw new IllegalStateException("there is no simulator: the game has none, or the organiser turned it off. "
                + "Outside a match, set BOTBOUT_SIMULATOR to `botbout simulate GAME`");
        ProcessBuilder shell = new ProcessBuilder("/bin/sh", "-c", "exec ".concat(command));
        Process process = shell.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        requests = process.getOutputStream();
        answers = new BufferedReader(new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8));
    }

    /** Sends one request of the simulator's protocol, given as alternating keys and values, and returns its answer. */
    public static BotboutCore.Json ask(Object... keysAndValues) {
        StringBuilder request = BotboutCore.Json.write(BotboutCore.Json.object(keysAndValues), new StringBuilder());
        String line;
        try {
            if (requests == null) connect();
            requests.write(request.append('\n').toString().getBytes(StandardCharsets.UTF_8));
            requests.flush();
            line = answers.readLine();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
        if (line == null) throw new IllegalStateException("the simulator has ended; stderr may say why");
        BotboutCore.Json answer = BotboutCore.Json.parse(line);
        if (!answer.get("illegal").isNull()) throw new IllegalArgumentException(answer.get("illegal").asString());
        if (!answer.get("error").isNull()) throw new IllegalStateException(answer.get("error").asString());
        return answer;
    }

    /** This turn's position, with a new guess at the hidden information on each call. */
    public static Position load() {
        return load(BotboutCore.currentState, BotboutCore.random.nextInt(Integer.MAX_VALUE));
    }

    /** The position for a state. The seed determines the guess at hidden information. */
    public static Position load(Object state, int seed) {
        if (requests != null && turn != BotboutCore.turnsBegun) ask("op", "drop");
        turn = BotboutCore.turnsBegun;
        return new Position(ask("op", "load", "seed", seed, "state", state));
    }

    private static double[] numbers(BotboutCore.Json list) {
        double[] numbers = new double[list.items().size()];
        for (int seat = 0; seat < numbers.length; seat++) numbers[seat] = list.at(seat).asDouble();
        return numbers;
    }

    /** Each seat's mean points and score over a set of random playouts. */
    public static final class Playouts {
        public final double[] points;
        public final double[] scores;

        private Playouts(BotboutCore.Json answer) {
            points = numbers(answer.get("points"));
            scores = numbers(answer.get("scores"));
        }
    }

    /** A position in a simulated match. An illegal move throws IllegalArgumentException, and changes nothing. */
    public static final class Position {
        private final int id;
        public boolean isOver;
        /** The seat to move. */
        public int seat;
        public double[] scores;
        /** Set once the match is over. A winner's place is 1. */
        public double[] places;

        private Position(BotboutCore.Json answer) {
            id = answer.get("id").asInt();
            read(answer);
        }

        private void read(BotboutCore.Json answer) {
            isOver = answer.get("seat").isNull();
            seat = isOver ? -1 : answer.get("seat").asInt();
            scores = numbers(answer.get("scores"));
            places = numbers(answer.get("places"));
        }

        /** The legal moves. If there are more than most, or the game cannot list them, up to most random ones. */
        public List<BotboutCore.Json> moves(int most) {
            BotboutCore.Json moves = ask("op", "moves", "id", id).get("moves");
            return moves.isNull() || moves.items().size() > most ? randomMoves(most) : moves.items();
        }

        /** Up to count different legal moves. */
        public List<BotboutCore.Json> randomMoves(int count) {
            return ask("op", "random", "id", id, "count", count).get("moves").items();
        }

        /** Plays a move in this position. */
        public void play(Object move) { read(ask("op", "play", "id", id, "move", move)); }

        /** A new position, in which the move has been played. */
        public Position after(Object move) {
            return new Position(ask("op", "play", "id", id, "move", move, "copy", true));
        }

        /** An exact copy of this position. */
        public Position copy() { return new Position(ask("op", "copy", "id", id)); }

        /** The state that the seat to move would get. */
        public BotboutCore.Json state() { return ask("op", "state", "id", id).get("state"); }

        /** Runs count random playouts of at most depth moves. With a depth of 0 they run to the end. */
        public Playouts playouts(int count, int depth) {
            return new Playouts(ask("op", "playouts", "id", id, "count", count, "depth", depth > 0 ? depth : null));
        }

        /** Frees its memory before the turn ends. */
        public void drop() { ask("op", "drop", "id", id); }
    }
}
