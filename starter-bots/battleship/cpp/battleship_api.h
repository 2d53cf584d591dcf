// Reads state.json, calls your strategy and prints its move. You don't need to change or submit this file.
// It needs C++17 and no library.
#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "botbout_core.h"

namespace battleship {

// ---- The state ----

inline constexpr int board_size = 8;

enum class Ability { SonarPulse, RapidFire, Shield, Hailstorm };
enum class Direction { Horizontal, Vertical };  // rows x columns as in the ship's name, or rotated
enum class Mark : char { Untried = 'N', Hit = 'H', Miss = 'M', Blocked = 'B' };
enum class Sounding { Water, Ship };

struct Cell {
    int row = 0, col = 0;

    bool on_board() const { return row >= 0 && row < board_size && col >= 0 && col < board_size; }

    // The cells above, below, left and right that are on the board.
    std::vector<Cell> neighbours() const {
        std::vector<Cell> found;
        for (Cell cell : {Cell{row - 1, col}, Cell{row + 1, col}, Cell{row, col - 1}, Cell{row, col + 1}})
            if (cell.on_board()) found.push_back(cell);
        return found;
    }

    friend bool operator==(Cell a, Cell b) { return a.row == b.row && a.col == b.col; }
    friend bool operator!=(Cell a, Cell b) { return !(a == b); }
    friend bool operator<(Cell a, Cell b) { return a.row != b.row ? a.row < b.row : a.col < b.col; }
};

struct Placement {
    Cell corner;  // the top-left cell
    Direction direction = Direction::Horizontal;
};

struct ShipType {
    std::string_view name;
    int rows, cols;

    // The cells that the ship would cover, which may be off the board.
    std::vector<Cell> cells(Placement at) const {
        const bool turned = at.direction == Direction::Vertical;
        std::vector<Cell> covered;
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < cols; c++)
                covered.push_back({at.corner.row + (turned ? c : r), at.corner.col + (turned ? r : c)});
        return covered;
    }
};

// In the order of placement.
inline constexpr std::array<ShipType, 4> ship_types{
    {{"ship_1x4", 1, 4}, {"ship_1x3", 1, 3}, {"ship_2x3", 2, 3}, {"ship_1x2", 1, 2}}};

struct Ship {
    std::string name;
    std::vector<Cell> cells, hits;

    bool sunk() const { return hits.size() == cells.size(); }
};

struct Grid {
    std::array<std::array<Mark, board_size>, board_size> rows{};

    // Throws std::out_of_range for a cell off the board.
    Mark operator[](Cell cell) const {
        return rows.at(static_cast<std::size_t>(cell.row)).at(static_cast<std::size_t>(cell.col));
    }
};

struct GameState {
    std::vector<Ship> ships;         // your ships, including sunk ones
    Grid own_grid;                   // the opponent's shots at you
    Grid opponent_grid;              // your shots
    std::map<Cell, Sounding> sonar;  // what your Sonar Pulse found
    std::set<Ability> unused, opponent_unused;
    bool opponent_shielded = false;

    bool can_use(Ability ability) const { return unused.count(ability) > 0; }

    // The cells that you may shoot at, untried or blocked, row by row.
    std::vector<Cell> open_cells() const {
        std::vector<Cell> open;
        for (int i = 0; i < board_size * board_size; i++) {
            const Cell cell{i / board_size, i % board_size};
            if (opponent_grid[cell] == Mark::Untried || opponent_grid[cell] == Mark::Blocked) open.push_back(cell);
        }
        return open;
    }

    // Whether the ship stays on the board and off your other ships.
    bool is_valid_placement(const ShipType& type, Placement at) const {
        for (Cell cell : type.cells(at)) {
            if (!cell.on_board()) return false;
            for (const Ship& ship : ships)
                if (std::find(ship.cells.begin(), ship.cells.end(), cell) != ship.cells.end()) return false;
        }
        return true;
    }

    // Every legal placement. The board always has room for the next ship.
    std::vector<Placement> valid_placements(const ShipType& type) const {
        std::vector<Placement> legal;
        for (int i = 0; i < board_size * board_size; i++)
            for (Direction direction : {Direction::Horizontal, Direction::Vertical})
                if (Placement at{{i / board_size, i % board_size}, direction}; is_valid_placement(type, at))
                    legal.push_back(at);
        return legal;
    }
};

// ---- Moves ----

class CombatMove {
public:
    static CombatMove shoot(Cell target) { return {target, "None", "{}"}; }
    static CombatMove sonar_pulse(Cell centre) { return {{}, "SP", text(centre)}; }
    static CombatMove rapid_fire(Cell a, Cell b) { return {{}, "RF", "[" + text(a) + ", " + text(b) + "]"}; }
    // Give any cell of one of your ships that has not sunk.
    static CombatMove shield(Cell own_cell) { return {{}, "SD", text(own_cell)}; }
    static CombatMove hailstorm() { return {{}, "HS", "{}"}; }

    const std::string& json() const { return json_; }

private:
    CombatMove(Cell cell, const std::string& code, const std::string& payload)
        : json_(R"({"combat": {"cell": )" + text(cell) + R"(, "ability": {")" + code + "\": " + payload + "}}}") {}

    static std::string text(Cell cell) {
        return "[" + std::to_string(cell.row) + ", " + std::to_string(cell.col) + "]";
    }

    std::string json_;
};

// Derive your bot from this. Only a long-lived bot keeps its variables between turns.
class Bot {
public:
    virtual ~Bot() = default;
    virtual std::pair<Ability, Ability> ability_selection() = 0;
    virtual Placement place_ship_strategy(const ShipType& ship, const GameState& state) = 0;
    virtual CombatMove combat_strategy(const GameState& state) = 0;
};

// ---- Randomness. It is seeded from BOTBOUT_SEED, so a match can be replayed. ----

inline std::mt19937& rng() {
    static std::mt19937 engine(static_cast<unsigned>(botbout_turn_seed()));
    return engine;
}

// A random number from 0 to n - 1. Unlike the distributions of <random>, it is the same in every library.
inline int random_below(int n) { return n > 0 ? static_cast<int>(rng()() % static_cast<unsigned>(n)) : 0; }

template <class T>
T random_choice(const std::vector<T>& items) {
    return items.at(static_cast<std::size_t>(random_below(static_cast<int>(items.size()))));
}

template <class T>
void shuffle(std::vector<T>& items) {
    for (std::size_t left = items.size(); left > 1; left--) std::swap(items[left - 1], items[rng()() % left]);
}

// ---- One turn ----

namespace detail {

inline constexpr std::array<std::string_view, 4> codes{"SP", "RF", "SD", "HS"};

// A JSON value as a tree. An object's items are alternating keys and values.
struct Json {
    std::string_view text;  // of a string, without its quotes, or of a number
    std::vector<Json> items;

    const Json* find(std::string_view key) const {
        for (std::size_t i = 0; i + 1 < items.size(); i += 2)
            if (items[i].text == key) return &items[i + 1];
        return nullptr;
    }

    const Json& at(std::string_view key) const {
        if (const Json* value = find(key)) return *value;
        throw std::runtime_error("the state has no key " + std::string(key));
    }
};

// Parses the value that starts at `at`. The tree's texts point into the same string.
inline Json parse(BotboutJson at, int depth = 0) {
    const BotboutJson end = botbout_json_end(at);
    if (!end || end == at || depth > 32) throw std::runtime_error("the state is not JSON");
    Json value;
    const std::string_view whole(at, static_cast<std::size_t>(end - at));
    if (*at != '[' && *at != '{') value.text = *at == '"' ? whole.substr(1, whole.size() - 2) : whole;
    for (BotboutJson item = botbout_json_first(at); item; item = botbout_json_next(item)) {
        value.items.push_back(parse(item, depth + 1));
        if (const BotboutJson field = botbout_json_value(item)) value.items.push_back(parse(field, depth + 1));
    }
    return value;
}

inline Cell read_cell(const Json& pair) {
    return {std::stoi(std::string(pair.items.at(0).text)), std::stoi(std::string(pair.items.at(1).text))};
}

inline std::vector<Cell> read_cells(const Json& list) {
    std::vector<Cell> cells;
    std::transform(list.items.begin(), list.items.end(), std::back_inserter(cells), read_cell);
    return cells;
}

inline Grid read_grid(const Json& json) {
    Grid grid;
    for (std::size_t r = 0; r < grid.rows.size(); r++)
        for (std::size_t c = 0; c < grid.rows.size(); c++)
            grid.rows[r][c] = static_cast<Mark>(json.items.at(r).items.at(c).text.at(0));
    return grid;
}

inline std::set<Ability> read_unused(const Json& abilities) {
    std::set<Ability> unused;
    for (const Json& entry : abilities.items)
        for (std::size_t i = 0; i < codes.size(); i++)
            if (entry.at("ability").text == codes[i] && entry.at("info").find("None"))
                unused.insert(static_cast<Ability>(i));
    return unused;
}

inline GameState read_state(const Json& json) {
    GameState state;
    for (const Json& ship : json.at("player_ships").items)
        state.ships.push_back(
            {std::string(ship.at("name").text), read_cells(ship.at("coordinates")), read_cells(ship.at("hits"))});
    state.own_grid = read_grid(json.at("player_grid"));
    state.opponent_grid = read_grid(json.at("opponent_grid"));
    state.unused = read_unused(json.at("player_abilities"));
    state.opponent_unused = read_unused(json.at("opponent_abilities"));
    for (const Json& entry : json.at("opponent_abilities").items)
        if (entry.at("info").find("SD")) state.opponent_shielded = true;
    for (const Json& entry : json.at("player_abilities").items)
        if (const Json* rows = entry.at("info").find("SP"))
            for (const Json& row : rows->items)
                for (const Json& spot : row.items)
                    state.sonar[read_cell(spot.at("cell"))] =
                        spot.at("result").text == "Ship" ? Sounding::Ship : Sounding::Water;
    return state;
}

inline std::string choose_move(Bot& bot, const Json& json) {
    if (!json.find("player_ships")) {
        const auto code = [](Ability ability) { return std::string(codes.at(static_cast<std::size_t>(ability))); };
        const auto [first, second] = bot.ability_selection();
        return R"({"abilitySelect": [")" + code(first) + R"(", ")" + code(second) + R"("]})";
    }
    const GameState state = read_state(json);
    if (state.ships.size() >= ship_types.size()) return bot.combat_strategy(state).json();
    const ShipType& ship = ship_types[state.ships.size()];
    const auto [corner, direction] = bot.place_ship_strategy(ship, state);
    return R"({"placement": {"name": ")" + std::string(ship.name) + R"(", "cell": [)" + std::to_string(corner.row) +
           ", " + std::to_string(corner.col) + R"(], "direction": ")" +
           (direction == Direction::Vertical ? "V" : "H") + R"("}})";
}

}  // namespace detail

// Plays each turn: reads the state and prints the move. Returns the exit code.
template <class YourBot>
int run_bot(int argc, char** argv) {
    try {
        std::optional<YourBot> bot;
        while (const char* state = botbout_next_turn(argc, argv)) {
            if (bot) rng().seed(static_cast<unsigned>(botbout_turn_seed()));
            std::srand(static_cast<unsigned>(rng()()));  // for bots that prefer rand()
            if (!bot) bot.emplace();
            const std::string move = detail::choose_move(*bot, detail::parse(state));
            botbout_begin_move();
            std::puts(move.c_str());
            botbout_end_move();
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "ERROR: %s\n", error.what());
        return 1;
    }
}

}  // namespace battleship
