import java.util.List;
import java.util.Map;

/** The least that lasts long at Tron: it takes the first direction that is safe. */
public class FirstSafeBot extends BotboutCore {
    @Override
    protected Object answer(Json state) {
        List<String> safe = state.get("safe").asStrings();
        return Map.of("direction", safe.isEmpty() ? "up" : safe.get(0));
    }

    public static void main(String[] args) {
        new FirstSafeBot().run(args);
    }
}
