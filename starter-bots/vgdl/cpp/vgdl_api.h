// Reads state.json, calls your function and prints its move. You need not change or submit this file.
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
#include "botbout_json.h"

namespace vgdl {

using Cell = std::pair<int, int>; // (x, y); y grows downwards.
using Action = std::string;       // "NIL", "UP", "LEFT", "DOWN", "RIGHT" or "USE"

// The cell that an action leads to.
inline Cell step(Cell cell, const Action &action) {
    return {cell.first + (action == "RIGHT") - (action == "LEFT"), cell.second + (action == "DOWN") - (action == "UP")};
}

inline std::string text(Json value) {
    char letters[256];
    return json_string(value, letters, sizeof letters);
}

// One thing in the level. Lengths are in cells, and have a fraction while it is between two.
struct Sprite {
    std::string type;
    double x, y, facing_x, facing_y, speed;
    int seat;             // -1 unless it is a seat's avatar.
    std::string category; // avatar, npc, resource, portal, static or movable
    std::string touch;    // What touching it does: nothing, blocks, rewards or harms
    bool target;          // Whether it is worth a shot.

    Sprite(Json data, Json types) : type(text(json_get(data, "type"))) {
        auto number = [&](const char *key) { return json_number(json_get(data, key)); };
        x = number("x"), y = number("y"), speed = number("speed");
        facing_x = json_number(json_first(json_get(data, "facing")));
        facing_y = json_number(json_at(json_get(data, "facing"), 1));
        seat = json_get(data, "seat") ? static_cast<int>(number("seat")) : -1;
        Json info = json_get(types, type.c_str());
        category = text(json_get(info, "category"));
        touch = text(json_get(info, "touch"));
        target = json_bool(json_get(info, "target"));
    }

    // The nearest cell.
    Cell cell() const { return {static_cast<int>(std::floor(x + 0.5)), static_cast<int>(std::floor(y + 0.5))}; }
};

// What your seat knows before a tick. Each turn is a new process, so nothing is remembered.
struct State {
    Json raw; // All of state.json, for the functions of botbout_json.h.
    int level = field("level"), tick = field("tick"), seat = field("seat");
    int width = field("width"), height = field("height");
    Sprite avatar{json_get(raw, "avatar"), json_get(raw, "types")};
    int health = json_int(json_get(json_get(raw, "avatar"), "health"));
    std::map<std::string, int> resources;
    std::vector<double> scores;
    std::vector<Action> actions; // The legal ones.
    std::vector<Sprite> sprites; // Every sprite that you can see, other than your own avatar.

    explicit State(Json data) : raw(data) {
        avatar.seat = seat;
        Json types = json_get(raw, "types"), held = json_get(json_get(raw, "avatar"), "resources");
        for (Json it = json_first(held); it; it = json_next(it)) resources[text(it)] = json_int(json_value(it));
        for (Json it = json_first(json_get(raw, "scores")); it; it = json_next(it)) scores.push_back(json_number(it));
        for (Json it = json_first(json_get(raw, "actions")); it; it = json_next(it)) actions.push_back(text(it));
        for (Json it = json_first(json_get(raw, "sprites")); it; it = json_next(it)) {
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
    int field(const char *key) const { return json_int(json_get(raw, key)); }
};

// Plays each turn: reads the state and prints the action that `choose` returns.
// Draw chance from the generator that it is given, and a judge who runs the match again gets the same moves.
inline int run_bot(int argc, char **argv, Action (*choose)(const State &, std::mt19937 &)) {
    while (Json file = botbout_next_turn(argc, argv)) {
        State state(file);
        std::mt19937 random(botbout_seed());
        printf("{\"action\": \"%s\"}\n", choose(state, random).c_str());
    }
    return 0;
}

} // namespace vgdl

#endif
