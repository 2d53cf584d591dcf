// A Battleship bot to start from. Change what you like, then try it: botbout check BattleshipBot.java
//
// Print nothing to stdout: run() prints your move there. For debugging, use System.err.
// The types and helpers are in BattleshipApi.java.
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

public class BattleshipBot extends BattleshipApi {
    /** Choose two different abilities, such as List.of(Ability.RAPID_FIRE, Ability.HAILSTORM). */
    @Override
    public List<Ability> abilitySelection() {
        List<Ability> all = Arrays.asList(Ability.values());
        Collections.shuffle(all, random);
        return all.subList(0, 2);
    }

    /** Put the ship anywhere that it fits. */
    @Override
    public Placement placeShipStrategy(ShipType ship, GameState state) {
        return randomChoice(state.validPlacements(ship));
    }

    /** Use each ability when it helps, and otherwise shoot at the most promising cell. */
    @Override
    public CombatMove combatStrategy(GameState state) {
        if (state.canUse(Ability.HAILSTORM)) return hailstorm();
        if (state.canUse(Ability.SONAR_PULSE)) {
            return sonarPulse(new Cell(1 + random.nextInt(6), 1 + random.nextInt(6)));
        }
        for (Ship ship : state.ships) {
            boolean damaged = !ship.hits.isEmpty() && !ship.sunk();
            if (damaged && state.canUse(Ability.SHIELD)) return shield(ship.cells.get(0));
        }

        List<Cell> targets = state.openCells();
        Collections.shuffle(targets, random); // to break ties at random
        Cell best = takeBest(state, targets);
        if (state.canUse(Ability.RAPID_FIRE) && !targets.isEmpty()) return rapidFire(best, takeBest(state, targets));
        return shoot(best);
    }

    /** Scores a cell as a target: higher is better. Improve this first. */
    static int targetScore(GameState state, Cell cell) {
        // A blocked cell holds a ship, but shooting it is no use until the shield is down.
        if (state.opponentGrid.get(cell) == Mark.BLOCKED) return state.opponentShielded ? -1 : 5;
        if (state.sonar.containsKey(cell)) return state.sonar.get(cell) == Sounding.SHIP ? 5 : -2;
        int hits = 0;
        for (Cell other : cell.neighbours()) {
            if (state.opponentGrid.get(other) == Mark.HIT) hits++;
        }
        return hits;
    }

    /** Removes the best target from a list, and returns it. */
    static Cell takeBest(GameState state, List<Cell> cells) {
        Cell best = cells.get(0);
        for (Cell cell : cells) {
            if (targetScore(state, cell) > targetScore(state, best)) best = cell;
        }
        cells.remove(best);
        return best;
    }

    public static void main(String[] args) {
        new BattleshipBot().run(args);
    }
}
