// A pets bot to start from. Change what you like, then try it: botbout check PetsBot.java
//
// It is called once for each move in the shop. Print nothing to stdout; for debugging, use System.err.
// The types and helpers are in PetsApi.java.
public class PetsBot extends PetsApi {
    // This bot ignores abilities. Taking them into account is a good first improvement.
    static int strength(Pet pet) {
        return pet.attack + pet.health;
    }

    static int strength(ShopItem offer) {
        return offer.attack + offer.health;
    }

    @Override
    public Move chooseMove(State state) {
        Player me = state.playerInfo;

        // Fill an empty slot with the strongest pet on offer, or sell a much weaker one to make room for it.
        ShopItem best = null;
        for (ShopItem offer : me.shopPets) {
            if (offer.cost <= me.coins && (best == null || strength(offer) > strength(best))) best = offer;
        }
        if (best != null) {
            if (me.pets.contains(null)) return buyPet(me.shopPets.indexOf(best), me.pets.indexOf(null));
            Pet weakest = me.pets.get(0);
            for (Pet pet : me.pets) {
                if (strength(pet) < strength(weakest)) weakest = pet;
            }
            if (strength(best) > strength(weakest) + 2) return sellPet(me.pets.indexOf(weakest));
        }

        // Merge copies, which raises levels.
        for (ShopItem offer : me.shopPets) {
            for (Pet pet : me.pets) {
                if (pet == null || offer.cost > me.coins || !pet.type.equals(offer.type)) continue;
                if (pet.level < MAX_LEVEL) return upgradePetFromShop(me.shopPets.indexOf(offer), me.pets.indexOf(pet));
            }
        }

        // Feed the first pet that can use the food: a second held food would replace the first.
        for (ShopItem food : me.shopFoods) {
            for (Pet pet : me.pets) {
                if (pet == null || food.cost > me.coins) continue;
                boolean wasted = HELD_FOODS.contains(food.type) && pet.carriedFood != null;
                if (!wasted) return buyFood(me.shopFoods.indexOf(food), me.pets.indexOf(pet));
            }
        }

        // Coins do not carry over, so reroll as long as enough would be left to buy something.
        return me.coins >= REROLL_COST + 3 ? reroll() : endTurn();
    }

    public static void main(String[] args) {
        new PetsBot().run(args);
    }
}
