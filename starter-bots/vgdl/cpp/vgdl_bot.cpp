// A bot for any VGDL game. Change what you like, then try it: botbout check vgdl_bot.cpp --game gemrush
//
// Print nothing but the move to stdout. For debugging, use fprintf(stderr, ...).
#include <algorithm>
#include <queue>

#include "vgdl_api.h"

using namespace vgdl;

// Walks the shortest path to a reward, avoiding anything that blocks or harms.
static Action choose(const State &state, std::mt19937 &random) {
    const std::set<Cell> walls = state.cells("blocks"), dangers = state.cells("harms");
    const std::set<Cell> rewards = state.cells("rewards");
    std::vector<Action> actions = state.actions;
    // Not std::shuffle, whose order differs from one library to the next.
    std::rotate(actions.begin(), actions.begin() + random() % actions.size(), actions.end());

    // A breadth-first search, which records the first action on the path to each cell.
    const Cell start = state.avatar.cell();
    std::map<Cell, Action> first{{start, "NIL"}};
    std::queue<Cell> queue;
    for (queue.push(start); !queue.empty(); queue.pop()) {
        const Cell cell = queue.front();
        if (rewards.count(cell)) return first[cell];
        for (const Action &action : actions) {
            const Cell beside = step(cell, action);
            if (!state.inside(beside) || walls.count(beside) || dangers.count(beside) || first.count(beside)) continue;
            first[beside] = cell == start ? action : first[cell];
            queue.push(beside);
        }
    }

    // No reward is in reach. To do better: shoot at targets with USE, and dodge what moves.
    return actions.front();
}

int main(int argc, char **argv) { return run_bot(argc, argv, choose); }
