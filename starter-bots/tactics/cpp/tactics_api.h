// Reads state.json, calls your strategy and prints its move. You don't need to change or submit this file.
//
// Cells are numbered from the top left. An offset is also a Cell: rows down and columns right.
// Distances are Manhattan distances. schemas/tactics/plan-state.json describes each key of the state.
#ifndef TACTICS_API_H
#define TACTICS_API_H

#include <array>
#include <map>
#include <string>
#include <vector>

#include "botbout_core.h"

namespace tactics {

constexpr int STEPS = 3, MAX_MESSAGE_BYTES = 256;

struct Cell {
    int row = 0, col = 0;

    Cell operator+(Cell offset) const { return {row + offset.row, col + offset.col}; }
    Cell operator-(Cell start) const { return {row - start.row, col - start.col}; }
    bool operator==(Cell other) const { return row == other.row && col == other.col; }
    bool operator<(Cell other) const { return row != other.row ? row < other.row : col < other.col; }
    int distance(Cell other) const { return abs(row - other.row) + abs(col - other.col); }
};

namespace parse {
inline int number(BotboutJson object, const char *key) { return botbout_json_int(botbout_json_get(object, key)); }
inline bool flag(BotboutJson object, const char *key) { return botbout_json_bool(botbout_json_get(object, key)); }

inline Cell cell(BotboutJson pair) {
    return {botbout_json_int(botbout_json_at(pair, 0)), botbout_json_int(botbout_json_at(pair, 1))};
}

inline std::string text(BotboutJson value) {
    char buffer[MAX_MESSAGE_BYTES + 1];
    return botbout_json_string(value, buffer, sizeof buffer);
}

inline std::string text(BotboutJson object, const char *key) { return text(botbout_json_get(object, key)); }

inline std::vector<BotboutJson> list(BotboutJson object, const char *key) {
    std::vector<BotboutJson> items;
    for (BotboutJson item = botbout_json_first(botbout_json_get(object, key)); item; item = botbout_json_next(item))
        items.push_back(item);
    return items;
}
}  // namespace parse

struct Action {
    std::string name;
    int ready_in;  // The first step of a plan, counted from 0, in which it can be used.
    bool moves;
    int min_range, max_range, area, damage, heal, cooldown, casting_time;
    std::string affects;  // "everyone", "enemies" or "allies"
    std::vector<std::string> effects;

    Action(BotboutJson own, BotboutJson all)
        : name(parse::text(own, "name")), ready_in(parse::number(own, "ready_in")) {
        BotboutJson rules = botbout_json_get(all, name.c_str());
        moves = parse::flag(rules, "moves");
        min_range = parse::number(rules, "min_range");
        max_range = parse::number(rules, "max_range");
        area = parse::number(rules, "area");
        damage = parse::number(rules, "damage");
        heal = parse::number(rules, "heal");
        cooldown = parse::number(rules, "cooldown");
        casting_time = parse::number(rules, "casting_time");
        affects = parse::text(rules, "affects");
        for (BotboutJson effect : parse::list(rules, "effects")) effects.push_back(parse::text(effect));
    }

    // Every cell within its range of start, on the map or not.
    std::vector<Cell> targets(Cell start) const {
        std::vector<Cell> cells;
        for (int down = -max_range; down <= max_range; down++)
            for (int right = abs(down) - max_range; right <= max_range - abs(down); right++)
                if (abs(down) + abs(right) >= min_range) cells.push_back(start + Cell{down, right});
        return cells;
    }
};

// A unit, or an object if its team is empty.
struct Entity {
    std::string id, kind, team;
    Cell cell;
    int hp, max_hp;
    bool blocking;
    int busy_steps;  // The number of steps until it finishes casting.
    std::vector<Action> actions;
    std::map<std::string, int> effects;  // The steps left of each.
    BotboutJson json;                           // For "casting".

    Entity(BotboutJson given, BotboutJson all_actions)
        : id(parse::text(given, "id")), kind(parse::text(given, "kind")), team(parse::text(given, "team")),
          cell(parse::cell(botbout_json_get(given, "cell"))), hp(parse::number(given, "hp")),
          max_hp(parse::number(given, "max_hp")), blocking(parse::flag(given, "blocking")),
          busy_steps(parse::number(botbout_json_get(given, "casting"), "steps_left")), json(given) {
        for (BotboutJson own : parse::list(given, "actions")) actions.emplace_back(own, all_actions);
        for (BotboutJson on : parse::list(given, "effects"))
            effects[parse::text(on, "name")] = parse::number(on, "steps_left");
    }
};

struct State {
    int round, round_limit;
    std::vector<std::string> map;  // '.' floor, '#' wall, 'z' zone
    std::vector<Cell> zone_cells;
    Entity me;
    std::vector<Entity> mates, enemies, objects;
    std::vector<std::string> heard;  // What your team-mates have said in this round.
    BotboutJson json;                       // For "zone", "effects", "messages" and "skipped".

    explicit State(BotboutJson given)
        : round(parse::number(given, "round")), round_limit(parse::number(given, "round_limit")), me(nullptr, nullptr),
          json(given) {
        for (BotboutJson row : parse::list(given, "map")) map.push_back(parse::text(row));
        for (size_t row = 0; row < map.size(); row++)
            for (size_t col = 0; col < map[row].size(); col++)
                if (map[row][col] == 'z') zone_cells.push_back({int(row), int(col)});
        for (BotboutJson each : parse::list(given, "entities")) {
            Entity entity(each, botbout_json_get(given, "actions"));
            if (entity.id == parse::text(given, "you")) me = entity;
            else if (entity.team.empty()) objects.push_back(entity);
            else if (entity.team == parse::text(given, "team")) mates.push_back(entity);
            else enemies.push_back(entity);
        }
        for (BotboutJson message : parse::list(given, "messages"))
            if (parse::number(message, "round") == round) heard.push_back(parse::text(message, "text"));
    }

    // Whether a cell is on the map and is not a wall.
    bool is_open(Cell cell) const {
        return size_t(cell.row) < map.size() && size_t(cell.col) < map[0].size() && map[cell.row][cell.col] != '#';
    }

    // Whether your unit could enter a cell, if nobody else moved.
    bool is_free(Cell cell) const {
        for (const auto *group : {&mates, &enemies, &objects})
            for (const Entity &other : *group)
                if (other.cell == cell && other.blocking == me.blocking) return false;
        return is_open(cell);
    }

    // Each cell's distance to the nearest goal, avoiding current obstacles. Unreachable cells are left out.
    std::map<Cell, int> walking_distances(std::vector<Cell> goals) const {
        std::map<Cell, int> distances;
        for (Cell goal : goals) distances[goal] = 0;
        for (size_t next = 0; next < goals.size(); next++) {
            for (Cell offset : {Cell{-1, 0}, Cell{1, 0}, Cell{0, -1}, Cell{0, 1}}) {
                Cell onward = goals[next] + offset;
                if (is_free(onward) && distances.emplace(onward, distances[goals[next]] + 1).second)
                    goals.push_back(onward);
            }
        }
        return distances;
    }
};

// An action's name, and its target as an offset from where the unit stands in that step.
struct Order {
    std::string action = "wait";
    Cell offset;
};

struct Move {
    std::array<Order, STEPS> plan;
    std::string message;  // For team-mates who plan later.
};

// Plays each turn.
inline int run_bot(int argc, char **argv, Move (*strategy)(State &)) {
    while (BotboutJson file = botbout_next_turn(argc, argv)) {
        State state(file);
        srand(static_cast<unsigned>(botbout_turn_seed()));
        Move move = strategy(state);
        botbout_begin_move();
        printf("{\"plan\": [");
        for (const Order &order : move.plan) {
            printf("%s{\"action\": ", &order == &move.plan[0] ? "" : ", ");
            botbout_json_print_string(order.action.c_str());
            printf(", \"offset\": [%d, %d]}", order.offset.row, order.offset.col);
        }
        printf("], \"message\": ");
        botbout_json_print_string(move.message.c_str());
        printf("}\n");
        botbout_end_move();
    }
    return 0;
}

}  // namespace tactics

#endif
