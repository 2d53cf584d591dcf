import java.util.List;
import java.util.Map;

/** A Tron bot to start from. It rides straight on for as long as it can. */
public class TronBot extends BotboutCore {
    private String direction = "up";

    /** In "board", a row has a "." where a cell is free. In "heads", the item at "you" is your [x, y]. */
    @Override
    protected Object answer(Json state) {
        List<String> safe = state.get("safe").asStrings();
        if (!safe.isEmpty() && !safe.contains(direction)) direction = randomChoice(safe);
        return Map.of("direction", direction);
    }

    public static void main(String[] args) {
        new TronBot().run(args);
    }
}
