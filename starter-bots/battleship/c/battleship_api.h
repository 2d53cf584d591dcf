/* Reads state.json, calls your strategy and prints its move. You don't need to change or submit this file.
 * It needs C99 or later and no library. */
#ifndef BATTLESHIP_API_H
#define BATTLESHIP_API_H

#include <stdbool.h>

#include "botbout_core.h"

/* ---- The state ---- */

enum { BOARD_SIZE = 8, SHIP_COUNT = 4, MAX_SHIP_CELLS = 6, ABILITY_COUNT = 4 };

typedef enum { SONAR_PULSE, RAPID_FIRE, SHIELD, HAILSTORM, NO_ABILITY } Ability;
typedef enum { SHIP_1X4, SHIP_1X3, SHIP_2X3, SHIP_1X2 } ShipType; /* in the order of placement */
typedef enum { HORIZONTAL, VERTICAL } Direction;                  /* rows x columns as named, or rotated */
typedef enum { SONAR_UNKNOWN, SONAR_WATER, SONAR_SHIP } Sounding;

typedef struct {
    int row, col; /* each from 0 to 7 */
} Cell;

typedef struct {
    Cell cells[MAX_SHIP_CELLS];
    int size;
    int hits; /* it has sunk when this equals size */
} Ship;

typedef struct {
    Ship ships[SHIP_COUNT]; /* yours, by ShipType */
    int ship_count;         /* how many of them are placed */
    /* A grid holds 'N' not tried, 'H' hit, 'M' miss, or 'B' blocked by a shield. */
    char own_grid[BOARD_SIZE][BOARD_SIZE];      /* the opponent's shots at you */
    char opponent_grid[BOARD_SIZE][BOARD_SIZE]; /* your shots */
    Sounding sonar[BOARD_SIZE][BOARD_SIZE];     /* what your Sonar Pulse found */
    bool can_use[ABILITY_COUNT];                /* by Ability: chosen, and not used yet */
    bool opponent_can_use[ABILITY_COUNT];
    bool opponent_shielded;
} GameState;

/* ---- Moves ---- */

typedef struct {
    Ability first, second;
} Selection;

typedef struct {
    Cell corner; /* the top-left cell */
    Direction direction;
} Placement;

typedef struct {
    Ability ability;
    Cell cell, second_cell;
} CombatMove;

static inline CombatMove shoot(Cell target) { return (CombatMove){NO_ABILITY, target, target}; }
static inline CombatMove sonar_pulse(Cell centre) { return (CombatMove){SONAR_PULSE, centre, centre}; }
static inline CombatMove rapid_fire(Cell first, Cell second) { return (CombatMove){RAPID_FIRE, first, second}; }
/* Give any cell of one of your ships that has not sunk. */
static inline CombatMove shield(Cell own_cell) { return (CombatMove){SHIELD, own_cell, own_cell}; }
static inline CombatMove hailstorm(void) { return (CombatMove){HAILSTORM, {0, 0}, {0, 0}}; }

/* Your three strategy functions. Only a long-lived bot keeps its variables between turns. */
typedef struct {
    Selection (*ability_selection)(void);
    Placement (*place_ship_strategy)(ShipType ship, const GameState *state);
    CombatMove (*combat_strategy)(const GameState *state);
} Bot;

/* ---- Helpers ---- */

/* A random number from 0 to n - 1. It is seeded from BOTBOUT_SEED, so a match can be replayed. */
static inline int random_below(int n) { return botbout_random_below(n); }

static inline bool on_board(Cell cell) {
    return cell.row >= 0 && cell.row < BOARD_SIZE && cell.col >= 0 && cell.col < BOARD_SIZE;
}

/* What your shots show at a cell: 'N', 'H', 'M' or 'B', and 0 off the board. */
static inline char opponent_mark(const GameState *state, Cell cell) {
    return on_board(cell) ? state->opponent_grid[cell.row][cell.col] : '\0';
}

/* Fills `cells` with those that you may shoot at (N and B), row by row, and returns their number. */
static inline int open_cells(const GameState *state, Cell cells[BOARD_SIZE * BOARD_SIZE]) {
    int count = 0;
    for (int i = 0; i < BOARD_SIZE * BOARD_SIZE; i++) {
        Cell cell = {i / BOARD_SIZE, i % BOARD_SIZE};
        if (opponent_mark(state, cell) == 'N' || opponent_mark(state, cell) == 'B') cells[count++] = cell;
    }
    return count;
}

/* Fills `cells` with those that a ship would cover, and returns their number: 0 if it leaves the board. */
static inline int ship_cells(ShipType ship, Placement placement, Cell cells[MAX_SHIP_CELLS]) {
    static const int widths[] = {1, 1, 2, 1}, lengths[] = {4, 3, 3, 2};
    int size = widths[ship] * lengths[ship];
    for (int i = 0; i < size; i++) {
        int across = i / lengths[ship], along = i % lengths[ship];
        cells[i].row = placement.corner.row + (placement.direction == HORIZONTAL ? across : along);
        cells[i].col = placement.corner.col + (placement.direction == HORIZONTAL ? along : across);
        if (!on_board(cells[i])) return 0;
    }
    return size;
}

static inline bool has_own_ship(const GameState *state, Cell cell) {
    for (const Ship *ship = state->ships; ship < state->ships + state->ship_count; ship++)
        for (int i = 0; i < ship->size; i++)
            if (ship->cells[i].row == cell.row && ship->cells[i].col == cell.col) return true;
    return false;
}

/* Whether the ship stays on the board and off your other ships. */
static inline bool is_valid_placement(const GameState *state, ShipType ship, Placement placement) {
    Cell cells[MAX_SHIP_CELLS];
    int size = ship_cells(ship, placement, cells);
    for (int i = 0; i < size; i++)
        if (has_own_ship(state, cells[i])) return false;
    return size > 0;
}

/* A legal placement. The board always has room for the next ship. */
static inline Placement random_placement(const GameState *state, ShipType ship) {
    Placement legal[2 * BOARD_SIZE * BOARD_SIZE] = {{{0, 0}, HORIZONTAL}};
    int count = 0;
    for (int i = 0; i < 2 * BOARD_SIZE * BOARD_SIZE; i++) {
        Placement placement = {{i / 2 / BOARD_SIZE, i / 2 % BOARD_SIZE}, i % 2 ? VERTICAL : HORIZONTAL};
        if (is_valid_placement(state, ship, placement)) legal[count++] = placement;
    }
    return legal[random_below(count)];
}

/* ---- One turn ---- */

static inline Cell bs_cell(const char *pair) {
    const char *row = botbout_json_first(pair), *col = botbout_json_next(row);
    return col ? (Cell){atoi(row), atoi(col)} : (Cell){-1, -1};
}

static inline const char *bs_code(Ability ability) {
    static const char *const codes[] = {"SP", "RF", "SD", "HS"};
    return (unsigned)ability < ABILITY_COUNT ? codes[ability] : "None";
}

static inline void bs_read_grid(const char *json, char grid[BOARD_SIZE][BOARD_SIZE]) {
    const char *row = botbout_json_first(json);
    for (int r = 0; r < BOARD_SIZE; r++, row = botbout_json_next(row)) {
        const char *mark = botbout_json_first(row);
        for (int c = 0; c < BOARD_SIZE; c++, mark = botbout_json_next(mark)) grid[r][c] = mark ? mark[1] : 'N';
    }
}

/* The `info` of an ability, under the key `kind`. */
static inline const char *bs_info(const char *abilities, Ability ability, const char *kind) {
    for (const char *entry = botbout_json_first(abilities); entry; entry = botbout_json_next(entry)) {
        if (!botbout_json_is(botbout_json_get(entry, "ability"), bs_code(ability))) continue;
        return botbout_json_get(botbout_json_get(entry, "info"), kind);
    }
    return NULL;
}

static inline void bs_read_state(const char *json, GameState *state) {
    const char *ships = NULL, *own_grid = NULL, *opponent_grid = NULL, *own = NULL, *theirs = NULL;
    for (const char *key = botbout_json_first(json); key; key = botbout_json_next(key)) {
        const char *value = botbout_json_value(key);
        if (botbout_json_is(key, "player_ships")) ships = value;
        if (botbout_json_is(key, "player_grid")) own_grid = value;
        if (botbout_json_is(key, "opponent_grid")) opponent_grid = value;
        if (botbout_json_is(key, "player_abilities")) own = value;
        if (botbout_json_is(key, "opponent_abilities")) theirs = value;
    }
    memset(state, 0, sizeof *state);
    const char *entry = botbout_json_first(ships);
    for (; entry && state->ship_count < SHIP_COUNT; entry = botbout_json_next(entry)) {
        Ship *ship = &state->ships[state->ship_count++];
        const char *cell = botbout_json_first(botbout_json_get(entry, "coordinates"));
        for (; cell && ship->size < MAX_SHIP_CELLS; cell = botbout_json_next(cell))
            ship->cells[ship->size++] = bs_cell(cell);
        ship->hits = botbout_json_length(botbout_json_get(entry, "hits"));
    }
    bs_read_grid(own_grid, state->own_grid);
    bs_read_grid(opponent_grid, state->opponent_grid);
    for (int ability = 0; ability < ABILITY_COUNT; ability++) {
        state->can_use[ability] = bs_info(own, (Ability)ability, "None") != NULL;
        state->opponent_can_use[ability] = bs_info(theirs, (Ability)ability, "None") != NULL;
    }
    state->opponent_shielded = bs_info(theirs, SHIELD, "SD") != NULL;
    for (const char *row = botbout_json_first(bs_info(own, SONAR_PULSE, "SP")); row; row = botbout_json_next(row)) {
        for (const char *spot = botbout_json_first(row); spot; spot = botbout_json_next(spot)) {
            Cell cell = bs_cell(botbout_json_get(spot, "cell"));
            bool found = botbout_json_is(botbout_json_get(spot, "result"), "Ship");
            if (on_board(cell)) state->sonar[cell.row][cell.col] = found ? SONAR_SHIP : SONAR_WATER;
        }
    }
}

static inline void bs_print_combat(CombatMove move) {
    Cell first = move.cell, second = move.second_cell;
    botbout_begin_move();
    printf("{\"combat\": {\"cell\": [%d, %d], \"ability\": {\"%s\": ", first.row, first.col, bs_code(move.ability));
    if (move.ability == RAPID_FIRE) {
        printf("[[%d, %d], [%d, %d]]", first.row, first.col, second.row, second.col);
    } else if (move.ability == SONAR_PULSE || move.ability == SHIELD) {
        printf("[%d, %d]", first.row, first.col);
    } else {
        printf("{}");
    }
    puts("}}}");
    botbout_end_move();
}

static inline void bs_play_turn(const char *json, Bot bot) {
    static const char *const names[] = {"ship_1x4", "ship_1x3", "ship_2x3", "ship_1x2"};
    srand((unsigned)botbout_turn_seed()); /* for bots that prefer rand() */

    GameState state;
    bs_read_state(json, &state);
    if (!botbout_json_get(json, "player_ships")) {
        Selection chosen = bot.ability_selection();
        botbout_begin_move();
        printf("{\"abilitySelect\": [\"%s\", \"%s\"]}\n", bs_code(chosen.first), bs_code(chosen.second));
        botbout_end_move();
    } else if (state.ship_count < SHIP_COUNT) {
        Placement placed = bot.place_ship_strategy((ShipType)state.ship_count, &state);
        botbout_begin_move();
        printf("{\"placement\": {\"name\": \"%s\", \"cell\": [%d, %d], \"direction\": \"%c\"}}\n",
               names[state.ship_count], placed.corner.row, placed.corner.col, placed.direction == VERTICAL ? 'V' : 'H');
        botbout_end_move();
    } else {
        bs_print_combat(bot.combat_strategy(&state));
    }
}

/* Plays each turn: reads the state and prints the move. Returns the exit code. */
static inline int run_bot(int argc, char **argv, Bot bot) {
    for (const char *json; (json = botbout_next_turn(argc, argv));) bs_play_turn(json, bot);
    return 0;
}

#endif
