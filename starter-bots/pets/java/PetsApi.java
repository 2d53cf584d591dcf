import java.util.ArrayList;
import java.util.List;

/**
 * Reads state.json, calls your strategy and prints its move. You don't need to change or submit this file.
 *
 * <p>Fields are named after the keys of state.json. Slots and shop items count from 0, and slot 0 is the front.
 */
public abstract class PetsApi extends BotboutCore {
    public static final int TEAM_SIZE = 5, MAX_LEVEL = 3, REROLL_COST = 1;
    /** Foods that a pet carries. A new one replaces the one that it has. */
    public static final List<String> HELD_FOODS = List.of("Honey", "Meat Bone", "Garlic");

    public abstract Move chooseMove(State state);

    /** A pet in a team. subLevel counts its merges at this level, and is shown only for your own pets. */
    public static final class Pet {
        public final int id, attack, health, level, subLevel;
        public final String type;
        /** Null for none. */
        public final String carriedFood;

        private Pet(Json given) {
            id = given.get("id").asInt();
            type = given.get("type").asString();
            attack = given.get("attack").asInt();
            health = given.get("health").asInt();
            level = given.get("level").asInt();
            subLevel = given.get("sub_level").asInt();
            carriedFood = given.get("carried_food").asString();
        }
    }

    /** A pet or a food on offer. A food's attack and health are 0. */
    public static final class ShopItem {
        public final int id, attack, health, cost;
        public final String type;
        public final boolean isFrozen;

        private ShopItem(Json given) {
            id = given.get("id").asInt();
            type = given.get("type").asString();
            attack = given.get("attack").asInt();
            health = given.get("health").asInt();
            cost = given.get("cost").asInt();
            isFrozen = given.get("is_frozen").asBoolean();
        }
    }

    /** Lives (called health) and five slots. An opponent shows its last battle's team, and no coins or shop. */
    public static final class Player {
        public final int health, coins;
        /** An empty slot is null. */
        public final List<Pet> pets = new ArrayList<>();
        public final List<ShopItem> shopPets = new ArrayList<>(), shopFoods = new ArrayList<>();

        private Player(Json given) {
            health = given.get("health").asInt();
            coins = given.get("coins").asInt();
            for (Json pet : given.get("pets").items()) pets.add(pet.isNull() ? null : new Pet(pet));
            for (Json item : given.get("shop_pets").items()) shopPets.add(new ShopItem(item));
            for (Json item : given.get("shop_foods").items()) shopFoods.add(new ShopItem(item));
        }
    }

    /** Everything that you can see. Only a long-lived bot keeps its variables between moves. */
    public static final class State {
        public final int round, remainingMoves, nextOpponentIndex;
        public final Player playerInfo;
        public final List<Player> otherPlayersInfo = new ArrayList<>();

        private State(Json given) {
            round = given.get("round").asInt();
            remainingMoves = given.get("remaining_moves").asInt();
            nextOpponentIndex = given.get("next_opponent_index").asInt();
            playerInfo = new Player(given.get("player_info"));
            for (Json other : given.get("other_players_info").items()) otherPlayersInfo.add(new Player(other));
        }
    }

    /** One move in the shop. The methods below create each kind of move. */
    public static final class Move {
        private final Object json;

        private Move(String type, Integer from, Integer to) {
            json = Json.object("move_type", type, "index_from", from, "index_to", to);
        }
    }

    public static Move buyPet(int item, int emptySlot) { return new Move("BUY_PET", item, emptySlot); }
    /** Salad Bowl and Canned Food ignore the slot. */
    public static Move buyFood(int item, int slot) { return new Move("BUY_FOOD", item, slot); }
    /** Both merges need two pets of one type that are below MAX_LEVEL. */
    public static Move upgradePetFromShop(int item, int slot) { return new Move("UPGRADE_PET_FROM_SHOP", item, slot); }
    public static Move upgradePetFromPets(int from, int into) { return new Move("UPGRADE_PET_FROM_PETS", from, into); }
    public static Move sellPet(int slot) { return new Move("SELL_PET", slot, null); }
    public static Move swapPets(int first, int second) { return new Move("SWAP_PET", first, second); }
    public static Move freezePet(int item) { return new Move("FREEZE_PET", item, null); }
    public static Move unfreezePet(int item) { return new Move("UNFREEZE_PET", item, null); }
    public static Move freezeFood(int item) { return new Move("FREEZE_FOOD", item, null); }
    public static Move unfreezeFood(int item) { return new Move("UNFREEZE_FOOD", item, null); }
    public static Move reroll() { return new Move("REROLL", null, null); }
    public static Move endTurn() { return new Move("END_TURN", null, null); }

    @Override
    protected final Object answer(Json given) {
        Move move = chooseMove(new State(given));
        return move == null ? null : move.json;
    }
}
