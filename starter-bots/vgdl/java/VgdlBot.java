// A bot for any VGDL game. Change what you like, then try it: botbout check VgdlBot.java --game gemrush
//
// Print nothing to stdout; for debugging, use System.err. The types and helpers are in VgdlApi.java.
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

public class VgdlBot extends VgdlApi {
    /** Walk the shortest path to a reward, avoiding anything that blocks or harms. */
    @Override
    public Action choose(State state) {
        Set<Cell> rewards = state.cells(Touch.REWARDS), closed = state.cells(Touch.BLOCKS);
        closed.addAll(state.cells(Touch.HARMS));
        Collections.shuffle(state.actions, random);

        // A breadth-first search, which records the first action on the path to each cell.
        Cell start = state.avatar.cell;
        Map<Cell, Action> first = new HashMap<>(Map.of(start, Action.NIL));
        Queue<Cell> queue = new ArrayDeque<>(List.of(start));
        while (!queue.isEmpty()) {
            Cell cell = queue.remove();
            if (rewards.contains(cell)) return first.get(cell);
            for (Action action : state.actions) {
                Cell beside = cell.step(action);
                if (!state.inside(beside) || closed.contains(beside) || first.containsKey(beside)) continue;
                first.put(beside, cell.equals(start) ? action : first.get(cell));
                queue.add(beside);
            }
        }

        // No reward is in reach. To do better: shoot at targets with USE, and dodge what moves.
        return randomChoice(state.actions);
    }

    public static void main(String[] args) {
        new VgdlBot().run(args);
    }
}
