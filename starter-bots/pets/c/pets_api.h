/* Reads state.json and prints your move. You don't need to change or submit this file.
 *
 * Fields have the names that state.json uses. Slots and shop items count from 0, and slot 0 is the front.
 */
#ifndef PETS_API_H
#define PETS_API_H

#include "botbout_core.h"

enum { TEAM_SIZE = 5, MAX_LEVEL = 3, REROLL_COST = 1, NO_INDEX = -1 };

/* A slot of a team. Only your own pets show their sub_level, the merges since their level began. */
typedef struct {
    int present; /* 0 for an empty slot */
    int id, attack, health, level, sub_level;
    char type[16];
    char carried_food[16]; /* "" for none */
} Pet;

/* A pet or a food on offer. A food's attack and health are 0. */
typedef struct {
    int id, attack, health, is_frozen, cost;
    char type[16];
} ShopItem;

/* An opponent shows its last battle's team, and no coins or shop. */
typedef struct {
    int health; /* lives */
    int coins, shop_pet_count, shop_food_count;
    Pet pets[TEAM_SIZE];
    ShopItem *shop_pets, *shop_foods;
} Player;

/* Everything that you can see. Only a long-lived bot keeps its variables between moves. */
typedef struct {
    int round, remaining_moves, next_opponent_index, other_player_count;
    Player player_info, other_players_info[4];
} State;

typedef struct {
    const char *move_type;
    int index_from, index_to;
} Move;

static inline Move make_move(const char *move_type, int index_from, int index_to) {
    Move move = {move_type, index_from, index_to};
    return move;
}

static inline Move buy_pet(int item, int empty_slot) { return make_move("BUY_PET", item, empty_slot); }
/* Salad Bowl and Canned Food ignore the slot. */
static inline Move buy_food(int item, int slot) { return make_move("BUY_FOOD", item, slot); }
/* Both merges need two pets of one type that are below level 3. */
static inline Move upgrade_pet_from_shop(int item, int slot) { return make_move("UPGRADE_PET_FROM_SHOP", item, slot); }
static inline Move upgrade_pet_from_pets(int from, int into) { return make_move("UPGRADE_PET_FROM_PETS", from, into); }
static inline Move sell_pet(int slot) { return make_move("SELL_PET", slot, NO_INDEX); }
static inline Move swap_pets(int first, int second) { return make_move("SWAP_PET", first, second); }
static inline Move freeze_pet(int item) { return make_move("FREEZE_PET", item, NO_INDEX); }
static inline Move unfreeze_pet(int item) { return make_move("UNFREEZE_PET", item, NO_INDEX); }
static inline Move freeze_food(int item) { return make_move("FREEZE_FOOD", item, NO_INDEX); }
static inline Move unfreeze_food(int item) { return make_move("UNFREEZE_FOOD", item, NO_INDEX); }
static inline Move reroll(void) { return make_move("REROLL", NO_INDEX, NO_INDEX); }
static inline Move end_turn(void) { return make_move("END_TURN", NO_INDEX, NO_INDEX); }

/* Whether a pet carries this food. A new one replaces the one that it has. */
static inline int is_held_food(const char *type) {
    return !strcmp(type, "Honey") || !strcmp(type, "Meat Bone") || !strcmp(type, "Garlic");
}

static inline int read_int(BotboutJson object, const char *key) {
    return botbout_json_int(botbout_json_get(object, key));
}

static inline ShopItem *read_shop_items(BotboutJson list, int *count) {
    ShopItem *items = (ShopItem *)calloc((size_t)botbout_json_length(list) + 1, sizeof *items);
    *count = 0;
    for (BotboutJson at = botbout_json_first(list); at && items; at = botbout_json_next(at)) {
        ShopItem *item = &items[(*count)++];
        item->id = read_int(at, "id");
        item->attack = read_int(at, "attack");
        item->health = read_int(at, "health");
        item->cost = read_int(at, "cost");
        item->is_frozen = botbout_json_bool(botbout_json_get(at, "is_frozen"));
        botbout_json_string(botbout_json_get(at, "type"), item->type, sizeof item->type);
    }
    return items;
}

static inline void read_player(BotboutJson from, Player *player) {
    player->health = read_int(from, "health");
    player->coins = read_int(from, "coins");
    player->shop_pets = read_shop_items(botbout_json_get(from, "shop_pets"), &player->shop_pet_count);
    player->shop_foods = read_shop_items(botbout_json_get(from, "shop_foods"), &player->shop_food_count);
    for (int slot = 0; slot < TEAM_SIZE; slot++) {
        BotboutJson at = botbout_json_at(botbout_json_get(from, "pets"), slot);
        Pet *pet = &player->pets[slot];
        pet->present = !botbout_json_is_null(at);
        pet->id = read_int(at, "id");
        pet->attack = read_int(at, "attack");
        pet->health = read_int(at, "health");
        pet->level = read_int(at, "level");
        pet->sub_level = read_int(at, "sub_level");
        botbout_json_string(botbout_json_get(at, "type"), pet->type, sizeof pet->type);
        botbout_json_string(botbout_json_get(at, "carried_food"), pet->carried_food, sizeof pet->carried_food);
    }
}

static inline void pets_free_player(const Player *player) {
    free((void *)player->shop_pets);
    free((void *)player->shop_foods);
}

static inline void pets_play_turn(BotboutJson file, Move (*choose_move)(const State *)) {
    static State state;
    BotboutJson others = botbout_json_get(file, "other_players_info");
    Move move;
    state.round = read_int(file, "round");
    state.remaining_moves = read_int(file, "remaining_moves");
    state.next_opponent_index = read_int(file, "next_opponent_index");
    read_player(botbout_json_get(file, "player_info"), &state.player_info);
    BotboutJson other = botbout_json_first(others);
    for (; other && state.other_player_count < 4; other = botbout_json_next(other))
        read_player(other, &state.other_players_info[state.other_player_count++]);
    srand((unsigned)botbout_turn_seed());
    move = choose_move(&state);
    botbout_begin_move();
    printf("{\"move_type\": \"%s\"", move.move_type);
    if (move.index_from != NO_INDEX) printf(", \"index_from\": %d", move.index_from);
    if (move.index_to != NO_INDEX) printf(", \"index_to\": %d", move.index_to);
    puts("}");
    botbout_end_move();
    pets_free_player(&state.player_info);
    for (int i = 0; i < state.other_player_count; i++) pets_free_player(&state.other_players_info[i]);
    memset(&state, 0, sizeof state);
}

/* Plays each turn: reads the state, seeds rand() and prints the move. A state is valid for one turn. */
static inline int run_bot(int argc, char **argv, Move (*choose_move)(const State *)) {
    for (BotboutJson file; (file = botbout_next_turn(argc, argv));) pets_play_turn(file, choose_move);
    return 0;
}

#endif
