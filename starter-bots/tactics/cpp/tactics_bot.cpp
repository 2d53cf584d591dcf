// A tactics bot to start from. Change what you like, then try it: botbout check tactics_bot.cpp
//
// It is called once for each unit of your team, and gets the messages that the other units sent.
// Print nothing but the move to stdout. For debugging, use fprintf(stderr, ...).
#include <algorithm>

#include "tactics_api.h"

using namespace tactics;

static std::string to_text(Cell cell) { return std::to_string(cell.row) + " " + std::to_string(cell.col); }

// In each step, strike an enemy in range, or else walk to the zone, and from there to the enemies.
static Move plan(State &state) {
    std::vector<Cell> zone, enemies;
    for (Cell cell : state.zone_cells)
        if (state.is_free(cell)) zone.push_back(cell);
    for (const Entity &enemy : state.enemies) enemies.push_back(enemy.cell);
    const bool seeks_zone = !zone.empty() && !std::count(zone.begin(), zone.end(), state.me.cell);
    const auto distances = state.walking_distances(seeks_zone ? zone : enemies);
    const auto steps_from = [&](Cell cell) { return distances.count(cell) ? distances.at(cell) : 9999; };
    Cell here = state.me.cell;

    // Scores aiming an action from here at a cell. A strike beats a move, and 0 means useless.
    const auto merit = [&](const Action &action, Cell to) {
        if (!action.moves) return std::count(enemies.begin(), enemies.end(), to) ? 100 * action.damage : 0;
        // Team-mates who planned before us have said where they will stop.
        const bool claimed = std::count(state.heard.begin(), state.heard.end(), to_text(to));
        return state.is_free(to) && !claimed && steps_from(to) < steps_from(here) ? 1 + botbout_random_below(99) : 0;
    };

    Move move;
    for (int step = state.me.busy_steps; step < STEPS; step++) {
        Action *chosen = nullptr;
        Cell target;
        int best = 0;
        for (Action &action : state.me.actions) {
            if (action.ready_in > step) continue;
            for (Cell cell : action.targets(here)) {
                const int value = merit(action, cell);
                if (value > best) {
                    best = value;
                    chosen = &action;
                    target = cell;
                }
            }
        }
        if (!chosen) continue;
        move.plan[step] = {chosen->name, target - here};
        // Keep track of what this order does to the later steps.
        if (chosen->moves) here = target;
        step += chosen->casting_time;
        chosen->ready_in = step + 1 + chosen->cooldown;
    }
    move.message = to_text(here);
    return move;
}

int main(int argc, char **argv) { return run_bot(argc, argv, plan); }
