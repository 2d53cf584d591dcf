// A tactics bot to start from. Change what you like, then try it: botbout check TacticsBot.java
//
// It is called once for each unit of your team, and gets the messages that the other units sent.
// Print nothing to stdout; for debugging, use System.err. The types and helpers are in TacticsApi.java.
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

public class TacticsBot extends TacticsApi {
    private List<Cell> enemies;
    /** The steps from each cell to the nearest goal. */
    private Map<Cell, Integer> distances;

    /** In each step, strike an enemy in range, or else walk to the zone, and from there to the enemies. */
    @Override
    public Move plan(State state) {
        Cell here = state.me.cell;
        List<Cell> zone = new ArrayList<>();
        enemies = new ArrayList<>();
        for (Cell cell : state.zoneCells) {
            if (state.isFree(cell)) zone.add(cell);
        }
        for (Entity enemy : state.enemies) enemies.add(enemy.cell);
        distances = state.walkingDistances(zone.isEmpty() || zone.contains(here) ? enemies : zone);

        Move move = new Move();
        for (int step = state.me.busySteps; step < STEPS; step++) {
            Action chosen = null;
            Cell target = here;
            int best = 0;
            for (Action action : state.me.actions) {
                if (action.readyIn > step) continue;
                for (Cell cell : action.targets(here)) {
                    int merit = merit(state, action, here, cell);
                    if (merit > best) {
                        best = merit;
                        chosen = action;
                        target = cell;
                    }
                }
            }
            if (chosen == null) continue;
            move.order(step, chosen, here, target);
            // Keep track of what this order does to the later steps.
            if (chosen.moves) here = target;
            step += chosen.castingTime;
            chosen.readyIn = step + 1 + chosen.cooldown;
        }
        move.message = here.toString();
        return move;
    }

    /** Scores aiming an action from here at a cell. A strike beats a move, and 0 means useless. */
    private int merit(State state, Action action, Cell here, Cell to) {
        if (!action.moves) return enemies.contains(to) ? 100 * action.damage : 0;
        // Team-mates who planned before us have said where they will stop.
        if (!state.isFree(to) || state.heard.contains(to.toString())) return 0;
        boolean nearer = distances.getOrDefault(to, 9999) < distances.getOrDefault(here, 9999);
        return nearer ? 1 + random.nextInt(99) : 0;
    }

    public static void main(String[] args) {
        new TacticsBot().run(args);
    }
}
