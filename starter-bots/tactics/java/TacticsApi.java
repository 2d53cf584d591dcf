import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/**
 * Reads state.json, calls your strategy and prints its move. You don't need to change or submit this file.
 *
 * <p>Cells are numbered from the top left. Distances are Manhattan distances.
 */
public abstract class TacticsApi extends BotboutCore {
    public static final int STEPS = 3, MAX_MESSAGE_BYTES = 256;

    public abstract Move plan(State state);

    public static final class Cell {
        public final int row, col;

        public Cell(int row, int col) {
            this.row = row;
            this.col = col;
        }

        public int distance(Cell other) { return Math.abs(row - other.row) + Math.abs(col - other.col); }
        public Cell shifted(int down, int right) { return new Cell(row + down, col + right); }

        @Override public boolean equals(Object it) { return it instanceof Cell && distance((Cell) it) == 0; }
        @Override public int hashCode() { return row * 32 + col; }
        /** Such as "2 5". */
        @Override public String toString() { return String.join(" ", String.valueOf(row), String.valueOf(col)); }
    }

    /** One of an entity's actions. */
    public static final class Action {
        public final String name;
        /** The first step of a plan, counted from 0, in which it can be used. */
        public int readyIn;
        public final boolean moves;
        public final int minRange, maxRange, area, damage, heal, cooldown, castingTime;
        /** For "affects" and "effects". */
        public final Json json;

        private Action(Json own, Json all) {
            name = own.get("name").asString();
            readyIn = own.get("ready_in").asInt();
            json = all.get(name);
            moves = json.get("moves").asBoolean();
            minRange = json.get("min_range").asInt();
            maxRange = json.get("max_range").asInt();
            area = json.get("area").asInt();
            damage = json.get("damage").asInt();
            heal = json.get("heal").asInt();
            cooldown = json.get("cooldown").asInt();
            castingTime = json.get("casting_time").asInt();
        }

        public boolean reaches(Cell start, Cell target) {
            return minRange <= start.distance(target) && start.distance(target) <= maxRange;
        }

        /** Every cell within its range, on the map or off it. */
        public List<Cell> targets(Cell start) {
            List<Cell> targets = new ArrayList<>();
            for (int down = -maxRange; down <= maxRange; down++)
                for (int right = -maxRange; right <= maxRange; right++)
                    if (reaches(start, start.shifted(down, right))) targets.add(start.shifted(down, right));
            return targets;
        }
    }

    /** A unit, or an object if its team is null. */
    public static final class Entity {
        public final String id, kind, team;
        public final Cell cell;
        public final int hp, maxHp;
        public final boolean blocking;
        /** The number of steps until it finishes casting. */
        public final int busySteps;
        public final List<Action> actions = new ArrayList<>();
        /** For "effects" and "casting". */
        public final Json json;

        private Entity(Json given, Json allActions) {
            json = given;
            id = given.get("id").asString();
            kind = given.get("kind").asString();
            team = given.get("team").asString();
            cell = new Cell(given.get("cell").at(0).asInt(), given.get("cell").at(1).asInt());
            hp = given.get("hp").asInt();
            maxHp = given.get("max_hp").asInt();
            blocking = given.get("blocking").asBoolean();
            busySteps = given.get("casting").get("steps_left").asInt();
            for (Json own : given.get("actions").items()) actions.add(new Action(own, allActions));
        }
    }

    /** What your unit knows. schemas/tactics/plan-state.json describes each key. */
    public static final class State {
        public final int round, roundLimit;
        /** A string for each row: '.' is floor, '#' a wall and 'z' the zone. */
        public final List<String> map;
        public final List<Cell> zoneCells = new ArrayList<>();
        public final List<Entity> entities = new ArrayList<>(), mates = new ArrayList<>(), enemies = new ArrayList<>();
        public final Entity me;
        /** What your team-mates have said in this round. */
        public final List<String> heard = new ArrayList<>();
        /** For "zone", "effects", "messages" and "skipped". */
        public final Json json;

        private State(Json given) {
            json = given;
            round = given.get("round").asInt();
            roundLimit = given.get("round_limit").asInt();
            map = given.get("map").asStrings();
            for (int row = 0; row < map.size(); row++)
                for (int col = 0; col < map.get(row).length(); col++)
                    if (map.get(row).charAt(col) == 'z') zoneCells.add(new Cell(row, col));
            Entity own = null;
            for (Json each : given.get("entities").items()) {
                Entity entity = new Entity(each, given.get("actions"));
                entities.add(entity);
                if (entity.id.equals(given.get("you").asString())) own = entity;
                else if (given.get("team").asString().equals(entity.team)) mates.add(entity);
                else if (entity.team != null) enemies.add(entity);
            }
            me = own;
            for (Json message : given.get("messages").items())
                if (message.get("round").asInt() == round) heard.add(message.get("text").asString());
        }

        /** Whether a cell is on the map and is not a wall. */
        public boolean isOpen(Cell cell) {
            return cell.row >= 0 && cell.row < map.size() && cell.col >= 0 && cell.col < map.get(0).length()
                && map.get(cell.row).charAt(cell.col) != '#';
        }

        /** Whether your unit could enter a cell, if nobody else moved. */
        public boolean isFree(Cell cell) {
            for (Entity other : entities)
                if (other != me && other.blocking == me.blocking && other.cell.equals(cell)) return false;
            return isOpen(cell);
        }

        /** Each cell's distance to the nearest goal, avoiding current obstacles. Unreachable cells are left out. */
        public Map<Cell, Integer> walkingDistances(List<Cell> goals) {
            Map<Cell, Integer> distances = new HashMap<>();
            for (Cell goal : goals) distances.put(goal, 0);
            for (Queue<Cell> queue = new ArrayDeque<>(goals); !queue.isEmpty(); ) {
                Cell at = queue.remove();
                for (Cell onward : List.of(at.shifted(-1, 0), at.shifted(1, 0), at.shifted(0, -1), at.shifted(0, 1)))
                    if (isFree(onward) && distances.putIfAbsent(onward, distances.get(at) + 1) == null)
                        queue.add(onward);
            }
            return distances;
        }
    }

    /** A plan of three steps. A step without an order waits. */
    public static final class Move {
        /** For team-mates who plan later. */
        public String message = "";
        private final List<Object> plan = new ArrayList<>();

        public Move() {
            for (int step = 0; step < STEPS; step++) plan.add(Json.object("action", "wait"));
        }

        /** In a step from 0 to 2, aims an action at a target, from where the unit stands in that step. */
        public void order(int step, Action action, Cell from, Cell target) {
            List<Integer> offset = List.of(target.row - from.row, target.col - from.col);
            plan.set(step, Json.object("action", action.name, "offset", offset));
        }
    }

    @Override
    protected final Object answer(Json given) {
        Move move = plan(new State(given));
        return move == null ? null : Json.object("plan", move.plan, "message", move.message);
    }
}
