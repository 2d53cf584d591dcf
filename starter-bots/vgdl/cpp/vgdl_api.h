// Reads state.json, calls your function and prints its move. You don't need to change or submit this file.
#ifndef VGDL_API_H
#define VGDL_API_H

#include <cmath>
#include <map>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "botbout_core.h"

namespace vgdl {

using Cell = std::pair<int, int>; // (x, y); y grows downwards.
using Action = std::string;       // "NIL", "UP", "LEFT", "DOWN", "RIGHT" or "USE"

// The cell that an action leads to.
inline Cell step(Cell cell, const Action &action) {
    return {cell.first + (action == "RIGHT") - (action == "LEFT"), cell.second + (action == "DOWN") - (action == "UP")};
}

inline std::string text(BotboutJson value) {
    char letters[256];
    return botbout_json_string(value, letters, sizeof letters);
}

// One thing in the level. Positions are in cells, and are fractional while it is between two cells.
struct Sprite {
    std::string type;
    double x, y, facing_x, facing_y, speed;
    int seat;             // -1 unless it is a seat's avatar.
    std::string category; // avatar, npc, resource, portal, static or movable
    std::string touch;    // What touching it does: nothing, blocks, rewards or harms
    bool target;          // Whether it is worth shooting at.

    Sprite(BotboutJson data, BotboutJson types) : type(text(botbout_json_get(data, "type"))) {
        auto number = [&](const char *key) { return botbout_json_number(botbout_json_get(data, key)); };
        x = number("x");
        y = number("y");
        speed = number("speed");
        facing_x = botbout_json_number(botbout_json_first(botbout_json_get(data, "facing")));
        facing_y = botbout_json_number(botbout_json_at(botbout_json_get(data, "facing"), 1));
        seat = botbout_json_get(data, "seat") ? static_cast<int>(number("seat")) : -1;
        BotboutJson info = botbout_json_get(types, type.c_str());
        category = text(botbout_json_get(info, "category"));
        touch = text(botbout_json_get(info, "touch"));
        target = botbout_json_bool(botbout_json_get(info, "target"));
    }

    // The nearest cell.
    Cell cell() const { return {static_cast<int>(std::floor(x + 0.5)), static_cast<int>(std::floor(y + 0.5))}; }
};

// What you can see before a tick. Only a long-lived bot keeps its variables between turns.
struct State {
    BotboutJson raw; // All of state.json, for the botbout_json_ functions of botbout_core.h.
    int level = field("level"), tick = field("tick"), seat = field("seat");
    int width = field("width"), height = field("height");
    Sprite avatar{botbout_json_get(raw, "avatar"), botbout_json_get(raw, "types")};
    int health = botbout_json_int(botbout_json_get(botbout_json_get(raw, "avatar"), "health"));
    std::map<std::string, int> resources;
    std::vector<double> scores;
    std::vector<Action> actions; // The legal actions.
    std::vector<Sprite> sprites; // Every sprite that you can see, other than your own avatar.

    explicit State(BotboutJson data) : raw(data) {
        avatar.seat = seat;
        BotboutJson types = botbout_json_get(raw, "types");
        BotboutJson held = botbout_json_get(botbout_json_get(raw, "avatar"), "resources");
        for (BotboutJson it = botbout_json_first(held); it; it = botbout_json_next(it))
            resources[text(it)] = botbout_json_int(botbout_json_value(it));
        for (BotboutJson it = botbout_json_first(botbout_json_get(raw, "scores")); it; it = botbout_json_next(it))
            scores.push_back(botbout_json_number(it));
        for (BotboutJson it = botbout_json_first(botbout_json_get(raw, "actions")); it; it = botbout_json_next(it))
            actions.push_back(text(it));
        for (BotboutJson it = botbout_json_first(botbout_json_get(raw, "sprites")); it; it = botbout_json_next(it)) {
            Sprite sprite(it, types);
            if (sprite.seat != seat) sprites.push_back(sprite);
        }
    }

    // The cells of the sprites whose touch "blocks", "rewards" or "harms".
    std::set<Cell> cells(const std::string &touch) const {
        std::set<Cell> found;
        for (const Sprite &sprite : sprites)
            if (sprite.touch == touch) found.insert(sprite.cell());
        return found;
    }

    bool inside(Cell cell) const {
        return cell.first >= 0 && cell.first < width && cell.second >= 0 && cell.second < height;
    }

  private:
    int field(const char *key) const { return botbout_json_int(botbout_json_get(raw, key)); }
};

// Plays each turn: reads the state and prints the action that `choose` returns.
// Use the generator that `choose` is given for all randomness, so that a replayed match has the same moves.
inline int run_bot(int argc, char **argv, Action (*choose)(const State &, std::mt19937 &)) {
    while (BotboutJson file = botbout_next_turn(argc, argv)) {
        State state(file);
        std::mt19937 random(static_cast<unsigned>(botbout_turn_seed()));
        const Action chosen = choose(state, random);
        botbout_begin_move();
        printf("{\"action\": \"%s\"}\n", chosen.c_str());
        botbout_end_move();
    }
    return 0;
}

} // namespace vgdl

#endif
