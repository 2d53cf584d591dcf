import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads state.json, calls your strategy and prints its move. You don't need to change or submit this file. */
public abstract class VgdlApi extends BotboutCore {
    /** One of state.actions. */
    public abstract Action choose(State state);

    public enum Action { NIL, UP, LEFT, DOWN, RIGHT, USE }

    /** What touching a sprite would do to your avatar now. */
    public enum Touch { NOTHING, BLOCKS, REWARDS, HARMS }

    /** Y grows downwards. */
    public static final class Cell {
        public final int x, y;

        public Cell(int x, int y) {
            this.x = x;
            this.y = y;
        }

        /** The cell that an action leads to. */
        public Cell step(Action action) {
            int right = action == Action.RIGHT ? 1 : action == Action.LEFT ? -1 : 0;
            int down = action == Action.DOWN ? 1 : action == Action.UP ? -1 : 0;
            return new Cell(x + right, y + down);
        }

        @Override public boolean equals(Object it) {
            return it instanceof Cell && ((Cell) it).x == x && ((Cell) it).y == y;
        }

        @Override public int hashCode() { return y * 256 + x; }
        @Override public String toString() { return List.of(x, y).toString(); }
    }

    /** One thing in the level. Positions are in cells, and are fractional while it is between two cells. */
    public static final class Sprite {
        public final String type;
        /** One of avatar, npc, resource, portal, static and movable. */
        public final String category;
        public final double x, y, facingX, facingY, speed;
        /** The nearest cell, which may be outside the level. */
        public final Cell cell;
        /** -1 unless it is a seat's avatar. */
        public final int seat;
        public final Touch touch;
        /** Whether it is worth shooting at. */
        public final boolean target;

        private Sprite(Json given, Json types, int seat) {
            this.seat = seat;
            type = given.get("type").asString();
            x = given.get("x").asDouble();
            y = given.get("y").asDouble();
            cell = new Cell((int) Math.round(x), (int) Math.round(y));
            facingX = given.get("facing").at(0).asDouble();
            facingY = given.get("facing").at(1).asDouble();
            speed = given.get("speed").asDouble();
            // Your avatar's type is not listed if the game hides it.
            Json info = types.get(type);
            category = info.isNull() ? "avatar" : info.get("category").asString();
            touch = Touch.valueOf(info.isNull() ? "NOTHING" : info.get("touch").asString().toUpperCase(Locale.ROOT));
            target = info.get("target").asBoolean();
        }
    }

    /** What you can see before a tick. Only a long-lived bot keeps its variables between turns. */
    public static final class State {
        /** All of state.json. */
        public final Json json;
        public final String game;
        public final int level, tick, width, height, seat, health;
        public final List<Integer> scores = new ArrayList<>();
        /** The legal actions. */
        public final List<Action> actions = new ArrayList<>();
        public final Sprite avatar;
        /** Every sprite that you can see, other than your own avatar. */
        public final List<Sprite> sprites = new ArrayList<>();

        private State(Json given) {
            json = given;
            game = given.get("game").asString();
            level = given.get("level").asInt();
            tick = given.get("tick").asInt();
            width = given.get("width").asInt();
            height = given.get("height").asInt();
            seat = given.get("seat").asInt();
            health = given.get("avatar").get("health").asInt();
            avatar = new Sprite(given.get("avatar"), given.get("types"), seat);
            for (Json score : given.get("scores").items()) scores.add(score.asInt());
            for (String action : given.get("actions").asStrings()) actions.add(Action.valueOf(action));
            for (Json sprite : given.get("sprites").items()) {
                int owner = sprite.get("seat").isNull() ? -1 : sprite.get("seat").asInt();
                if (owner != seat) sprites.add(new Sprite(sprite, given.get("types"), owner));
            }
        }

        /** How much of a resource your avatar holds. */
        public int resource(String name) { return json.get("avatar").get("resources").get(name).asInt(); }

        public boolean inside(Cell cell) { return cell.x >= 0 && cell.x < width && cell.y >= 0 && cell.y < height; }

        /** The cells of the sprites that block, reward or harm. */
        public Set<Cell> cells(Touch touch) {
            Set<Cell> cells = new LinkedHashSet<>();
            for (Sprite sprite : sprites)
                if (sprite.touch == touch) cells.add(sprite.cell);
            return cells;
        }
    }

    @Override
    protected final Object answer(Json given) {
        Action action = choose(new State(given));
        return action == null ? null : Json.object("action", action.name());
    }
}
