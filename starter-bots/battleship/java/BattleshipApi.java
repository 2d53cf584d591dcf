import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads state.json, calls your strategy and prints its move. You don't need to change or submit this file. */
public abstract class BattleshipApi extends BotboutCore {
    public static final int BOARD_SIZE = 8;

    /** Two different abilities. */
    public abstract List<Ability> abilitySelection();

    public abstract Placement placeShipStrategy(ShipType ship, GameState state);

    public abstract CombatMove combatStrategy(GameState state);

    public enum Ability {
        SONAR_PULSE("SP"), RAPID_FIRE("RF"), SHIELD("SD"), HAILSTORM("HS");

        private final String code;

        Ability(String code) { this.code = code; }
    }

    public enum Mark { UNTRIED, HIT, MISS, BLOCKED }

    public enum Sounding { WATER, SHIP }

    /** Rows x columns as in the ship's name, or rotated. */
    public enum Direction { HORIZONTAL, VERTICAL }

    /** In the order of placement. */
    public enum ShipType {
        SHIP_1X4(1, 4), SHIP_1X3(1, 3), SHIP_2X3(2, 3), SHIP_1X2(1, 2);

        public final int rows, cols;

        ShipType(int rows, int cols) {
            this.rows = rows;
            this.cols = cols;
        }

        /** The cells that the ship would cover, which may be off the board. */
        public List<Cell> cells(Placement at) {
            boolean turned = at.direction == Direction.VERTICAL;
            List<Cell> covered = new ArrayList<>();
            for (int r = 0; r < rows; r++)
                for (int c = 0; c < cols; c++)
                    covered.add(new Cell(at.corner.row + (turned ? c : r), at.corner.col + (turned ? r : c)));
            return covered;
        }
    }

    public static final class Cell {
        public final int row, col;

        public Cell(int row, int col) {
            this.row = row;
            this.col = col;
        }

        private Cell(Json pair) { this(pair.at(0).asInt(), pair.at(1).asInt()); }

        public boolean onBoard() { return row >= 0 && row < BOARD_SIZE && col >= 0 && col < BOARD_SIZE; }

        /** The cells above, below, left and right that are on the board. */
        public List<Cell> neighbours() {
            List<Cell> found = new ArrayList<>();
            for (int[] step : new int[][] {{-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
                Cell cell = new Cell(row + step[0], col + step[1]);
                if (cell.onBoard()) found.add(cell);
            }
            return found;
        }

        private List<Integer> pair() { return List.of(row, col); }

        @Override public boolean equals(Object it) {
            return it instanceof Cell && ((Cell) it).row == row && ((Cell) it).col == col;
        }

        @Override public int hashCode() { return row * BOARD_SIZE + col; }
        @Override public String toString() { return pair().toString(); }
    }

    public static final class Placement {
        /** The top-left cell. */
        public final Cell corner;
        public final Direction direction;

        public Placement(Cell corner, Direction direction) {
            this.corner = corner;
            this.direction = direction;
        }
    }

    public static final class Ship {
        public final List<Cell> cells = new ArrayList<>(), hits = new ArrayList<>();

        private Ship(Json given) {
            for (Json pair : given.get("coordinates").items()) cells.add(new Cell(pair));
            for (Json pair : given.get("hits").items()) hits.add(new Cell(pair));
        }

        public boolean sunk() { return hits.size() == cells.size(); }
    }

    /** Everything that you can see. Only a long-lived bot keeps its variables between turns. */
    public static final class GameState {
        /** Your ships, including sunk ones. */
        public final List<Ship> ships = new ArrayList<>();
        /** The opponent's shots at you, and your shots. Each has every cell of the board, row by row. */
        public final Map<Cell, Mark> ownGrid, opponentGrid;
        /** What your Sonar Pulse found. */
        public final Map<Cell, Sounding> sonar = new LinkedHashMap<>();
        public final Set<Ability> unused, opponentUnused;
        public final boolean opponentShielded;

        private GameState(Json given) {
            Json own = given.get("player_abilities"), theirs = given.get("opponent_abilities");
            for (Json ship : given.get("player_ships").items()) ships.add(new Ship(ship));
            ownGrid = grid(given.get("player_grid"));
            opponentGrid = grid(given.get("opponent_grid"));
            unused = unused(own);
            opponentUnused = unused(theirs);
            opponentShielded = !info(theirs, Ability.SHIELD, "SD").isNull();
            for (Json row : info(own, Ability.SONAR_PULSE, "SP").items())
                for (Json spot : row.items()) {
                    boolean found = spot.get("result").asString().equals("Ship");
                    sonar.put(new Cell(spot.get("cell")), found ? Sounding.SHIP : Sounding.WATER);
                }
        }

        public boolean canUse(Ability ability) { return unused.contains(ability); }

        /** The cells that you may shoot at, untried or blocked, row by row. */
        public List<Cell> openCells() {
            List<Cell> open = new ArrayList<>();
            for (Map.Entry<Cell, Mark> it : opponentGrid.entrySet())
                if (it.getValue() == Mark.UNTRIED || it.getValue() == Mark.BLOCKED) open.add(it.getKey());
            return open;
        }

        /** Whether the ship stays on the board and off your other ships. */
        public boolean isValidPlacement(ShipType type, Placement at) {
            List<Cell> covered = type.cells(at);
            for (Ship ship : ships)
                if (!Collections.disjoint(ship.cells, covered)) return false;
            return ownGrid.keySet().containsAll(covered);
        }

        /** Every legal placement. The board always has room for the next ship. */
        public List<Placement> validPlacements(ShipType type) {
            List<Placement> legal = new ArrayList<>();
            for (Cell corner : ownGrid.keySet())
                for (Direction direction : Direction.values()) {
                    Placement at = new Placement(corner, direction);
                    if (isValidPlacement(type, at)) legal.add(at);
                }
            return legal;
        }

        private static Map<Cell, Mark> grid(Json rows) {
            Map<Cell, Mark> grid = new LinkedHashMap<>();
            for (int row = 0; row < BOARD_SIZE; row++)
                for (int col = 0; col < BOARD_SIZE; col++)
                    grid.put(new Cell(row, col), Mark.values()["NHMB".indexOf(rows.at(row).at(col).asString())]);
            return grid;
        }

        private static Json info(Json abilities, Ability ability, String key) {
            for (Json entry : abilities.items())
                if (entry.get("ability").asString().equals(ability.code)) return entry.get("info").get(key);
            return Json.NULL;
        }

        private static Set<Ability> unused(Json abilities) {
            Set<Ability> unused = EnumSet.noneOf(Ability.class);
            for (Ability ability : Ability.values())
                if (!info(abilities, ability, "None").isNull()) unused.add(ability);
            return unused;
        }
    }

    /** The methods below create each kind of move. */
    public static final class CombatMove {
        private final Object json;

        private CombatMove(Cell cell, String code, Object payload) {
            json = Json.object("combat", Json.object("cell", cell.pair(), "ability", Json.object(code, payload)));
        }
    }

    public static CombatMove shoot(Cell target) { return new CombatMove(target, "None", Map.of()); }
    public static CombatMove sonarPulse(Cell centre) { return new CombatMove(centre, "SP", centre.pair()); }
    public static CombatMove rapidFire(Cell a, Cell b) { return new CombatMove(a, "RF", List.of(a.pair(), b.pair())); }
    /** Give any cell of one of your ships that has not sunk. */
    public static CombatMove shield(Cell ownCell) { return new CombatMove(ownCell, "SD", ownCell.pair()); }
    public static CombatMove hailstorm() { return new CombatMove(new Cell(0, 0), "HS", Map.of()); }

    @Override
    protected final Object answer(Json given) {
        if (given.get("player_ships").isNull()) {
            var abilities = abilitySelection();
            if (abilities == null) return null;
            List<String> codes = new ArrayList<>();
            for (Ability ability : abilities) codes.add(ability.code);
            return Json.object("abilitySelect", codes);
        }
        GameState state = new GameState(given);
        if (state.ships.size() >= ShipType.values().length) {
            CombatMove move = combatStrategy(state);
            return move == null ? null : move.json;
        }
        ShipType ship = ShipType.values()[state.ships.size()];
        Placement at = placeShipStrategy(ship, state);
        if (at == null) return null;
        String name = List.of("ship_1x4", "ship_1x3", "ship_2x3", "ship_1x2").get(ship.ordinal());
        String direction = at.direction == Direction.VERTICAL ? "V" : "H";
        return Json.object("placement", Json.object("name", name, "cell", at.corner.pair(), "direction", direction));
    }
}
