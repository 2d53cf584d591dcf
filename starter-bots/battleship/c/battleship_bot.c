/* A Battleship bot to start from. Change what you like, then try it: botbout check battleship_bot.c
 *
 * Print nothing to stdout: run_bot prints your move there. For debugging, use fprintf(stderr, ...).
 * The types and helpers are at the top of battleship_api.h. */
#include "battleship_api.h"

/* Choose two different abilities, such as (Selection){RAPID_FIRE, HAILSTORM}. */
static Selection ability_selection(void) {
    int first = random_below(ABILITY_COUNT);
    int second = (first + 1 + random_below(ABILITY_COUNT - 1)) % ABILITY_COUNT;
    return (Selection){(Ability)first, (Ability)second};
}

/* Put the ship anywhere that it fits. */
static Placement place_ship_strategy(ShipType ship, const GameState *state) {
    return random_placement(state, ship);
}

/* Scores a cell as a target: higher is better. Improve this first. */
static int target_score(const GameState *state, Cell cell) {
    /* A blocked cell holds a ship, but shooting it is no use until the shield is down. */
    if (opponent_mark(state, cell) == 'B') return state->opponent_shielded ? -1 : 5;
    if (state->sonar[cell.row][cell.col] == SONAR_SHIP) return 5;
    if (state->sonar[cell.row][cell.col] == SONAR_WATER) return -2;
    Cell around[] = {{cell.row - 1, cell.col}, {cell.row + 1, cell.col},
                     {cell.row, cell.col - 1}, {cell.row, cell.col + 1}};
    int hits = 0;
    for (int i = 0; i < 4; i++) hits += opponent_mark(state, around[i]) == 'H';
    return hits;
}

/* Removes the best target from a list, and returns it. Ties are broken at random. */
static Cell take_best(const GameState *state, Cell cells[], int *count) {
    int best = 0, ties = 1;
    for (int i = 1; i < *count; i++) {
        int gain = target_score(state, cells[i]) - target_score(state, cells[best]);
        if (gain < 0) continue;
        ties = gain > 0 ? 1 : ties + 1;
        if (random_below(ties) == 0) best = i;
    }
    Cell taken = cells[best];
    *count -= 1;
    cells[best] = cells[*count];
    return taken;
}

/* Use each ability when it helps, and otherwise shoot at the most promising cell. */
static CombatMove combat_strategy(const GameState *state) {
    if (state->can_use[HAILSTORM]) return hailstorm();
    if (state->can_use[SONAR_PULSE]) {
        int row = 1 + random_below(6);
        int col = 1 + random_below(6);
        return sonar_pulse((Cell){row, col});
    }
    for (int i = 0; i < SHIP_COUNT; i++) {
        const Ship *ship = &state->ships[i];
        bool damaged = ship->hits > 0 && ship->hits < ship->size;
        if (damaged && state->can_use[SHIELD]) return shield(ship->cells[0]);
    }

    Cell targets[BOARD_SIZE * BOARD_SIZE] = {{0, 0}};
    int count = open_cells(state, targets);
    if (count == 0) return shoot(targets[0]); /* only in a state made by hand: the match would be over */
    Cell best = take_best(state, targets, &count);
    if (state->can_use[RAPID_FIRE] && count > 0) return rapid_fire(best, take_best(state, targets, &count));
    return shoot(best);
}

int main(int argc, char **argv) {
    return run_bot(argc, argv, (Bot){ability_selection, place_ship_strategy, combat_strategy});
}
