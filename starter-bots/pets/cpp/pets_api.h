// Reads state.json and prints your move. You don't need to change or submit this file.
//
// Fields have the names that state.json uses. Slots and shop items count from 0, and slot 0 is the front.
#ifndef PETS_API_H
#define PETS_API_H

#include <optional>
#include <string>
#include <vector>

#include "botbout_core.h"

namespace pets {

constexpr int TEAM_SIZE = 5, MAX_LEVEL = 3, REROLL_COST = 1;

// An object of state.json. A key that it lacks reads as 0, false, "" or an empty list.
struct Fields {
    BotboutJson object;

    int number(const char *key) const { return botbout_json_int(botbout_json_get(object, key)); }
    bool flag(const char *key) const { return botbout_json_bool(botbout_json_get(object, key)); }
    std::string text(const char *key) const {
        char buffer[32];
        return botbout_json_string(botbout_json_get(object, key), buffer, sizeof buffer);
    }
    std::vector<Fields> list(const char *key) const {
        std::vector<Fields> items;
        for (BotboutJson item = botbout_json_first(botbout_json_get(object, key)); item; item = botbout_json_next(item))
            items.push_back({item});
        return items;
    }
};

// A pet in a team. sub_level counts its merges at this level, and is shown only for your own pets.
struct Pet {
    int id, attack, health, level, sub_level;
    std::string type, carried_food;  // carried_food is "" for none

    explicit Pet(Fields from)
        : id(from.number("id")), attack(from.number("attack")), health(from.number("health")),
          level(from.number("level")), sub_level(from.number("sub_level")), type(from.text("type")),
          carried_food(from.text("carried_food")) {}
};

// A pet or a food on offer. A food's attack and health are 0.
struct ShopItem {
    int id, attack, health, cost;
    bool is_frozen;
    std::string type;

    explicit ShopItem(Fields from)
        : id(from.number("id")), attack(from.number("attack")), health(from.number("health")),
          cost(from.number("cost")), is_frozen(from.flag("is_frozen")), type(from.text("type")) {}

    // Whether a pet carries this food. A new one replaces the one that it has.
    bool is_held() const { return type == "Honey" || type == "Meat Bone" || type == "Garlic"; }
};

// Lives (called health) and five slots. An opponent shows its last battle's team, and no coins or shop.
struct Player {
    int health, coins;
    std::vector<std::optional<Pet>> pets;
    std::vector<ShopItem> shop_pets, shop_foods;

    explicit Player(Fields from) : health(from.number("health")), coins(from.number("coins")) {
        for (Fields slot : from.list("pets")) {
            pets.emplace_back();
            if (!botbout_json_is_null(slot.object)) pets.back().emplace(slot);
        }
        for (Fields item : from.list("shop_pets")) shop_pets.emplace_back(item);
        for (Fields item : from.list("shop_foods")) shop_foods.emplace_back(item);
    }
};

// Everything that you can see. Only a long-lived bot keeps its variables between moves.
struct State {
    int round, remaining_moves, next_opponent_index;
    Player player_info;
    std::vector<Player> other_players_info;

    explicit State(Fields from)
        : round(from.number("round")), remaining_moves(from.number("remaining_moves")),
          next_opponent_index(from.number("next_opponent_index")),
          player_info(Fields{botbout_json_get(from.object, "player_info")}) {
        for (Fields other : from.list("other_players_info")) other_players_info.emplace_back(other);
    }
};

struct Move {
    std::string move_type;
    std::optional<int> index_from = {}, index_to = {};
};

inline Move buy_pet(int item, int empty_slot) { return {"BUY_PET", item, empty_slot}; }
// Salad Bowl and Canned Food need no slot.
inline Move buy_food(int item, std::optional<int> slot = {}) { return {"BUY_FOOD", item, slot}; }
// Both merges need two pets of one type that are below level 3.
inline Move upgrade_pet_from_shop(int item, int slot) { return {"UPGRADE_PET_FROM_SHOP", item, slot}; }
inline Move upgrade_pet_from_pets(int from, int into) { return {"UPGRADE_PET_FROM_PETS", from, into}; }
inline Move sell_pet(int slot) { return {"SELL_PET", slot}; }
inline Move swap_pets(int first, int second) { return {"SWAP_PET", first, second}; }
inline Move freeze_pet(int item) { return {"FREEZE_PET", item}; }
inline Move unfreeze_pet(int item) { return {"UNFREEZE_PET", item}; }
inline Move freeze_food(int item) { return {"FREEZE_FOOD", item}; }
inline Move unfreeze_food(int item) { return {"UNFREEZE_FOOD", item}; }
inline Move reroll() { return {"REROLL"}; }
inline Move end_turn() { return {"END_TURN"}; }

// Plays each turn: reads the state, seeds rand() and prints the move.
inline int run_bot(int argc, char **argv, Move (*choose_move)(const State &)) {
    while (BotboutJson file = botbout_next_turn(argc, argv)) {
        const State state(Fields{file});
        srand(static_cast<unsigned>(botbout_turn_seed()));
        const Move move = choose_move(state);
        const auto index = [](std::optional<int> value) { return value ? std::to_string(*value) : "null"; };
        botbout_begin_move();
        printf("{\"move_type\": \"%s\", \"index_from\": %s, \"index_to\": %s}\n", move.move_type.c_str(),
               index(move.index_from).c_str(), index(move.index_to).c_str());
        botbout_end_move();
    }
    return 0;
}

}  // namespace pets

#endif
