// A Battleship bot to start from. Change what you like, then try it: botbout check battleship_bot.cpp
//
// Print nothing to stdout: run_bot prints your move there. For debugging, use std::cerr.
// The types and helpers are at the top of battleship_api.h.
#include "battleship_api.h"

using namespace battleship;

class MyBot : public Bot {
public:
    // Choose two different abilities, such as {Ability::RapidFire, Ability::Hailstorm}.
    std::pair<Ability, Ability> ability_selection() override {
        std::vector all{Ability::SonarPulse, Ability::RapidFire, Ability::Shield, Ability::Hailstorm};
        shuffle(all);
        return {all[0], all[1]};
    }

    // Put the ship anywhere that it fits.
    Placement place_ship_strategy(const ShipType& ship, const GameState& state) override {
        return random_choice(state.valid_placements(ship));
    }

    // Use each ability when it helps, and otherwise shoot at the most promising cell.
    CombatMove combat_strategy(const GameState& state) override {
        if (state.can_use(Ability::Hailstorm)) return CombatMove::hailstorm();
        if (state.can_use(Ability::SonarPulse))
            return CombatMove::sonar_pulse({1 + random_below(6), 1 + random_below(6)});
        for (const Ship& ship : state.ships) {
            const bool damaged = !ship.hits.empty() && !ship.sunk();
            if (damaged && state.can_use(Ability::Shield)) return CombatMove::shield(ship.cells[0]);
        }

        std::vector<Cell> targets = state.open_cells();
        shuffle(targets);  // to break ties at random
        std::stable_sort(targets.begin(), targets.end(),
                         [&](Cell a, Cell b) { return target_score(state, a) > target_score(state, b); });
        if (state.can_use(Ability::RapidFire) && targets.size() >= 2)
            return CombatMove::rapid_fire(targets[0], targets[1]);
        return CombatMove::shoot(targets.at(0));
    }

private:
    // Scores a cell as a target: higher is better. Improve this first.
    static int target_score(const GameState& state, Cell cell) {
        // A blocked cell holds a ship, but shooting it is no use until the shield is down.
        if (state.opponent_grid[cell] == Mark::Blocked) return state.opponent_shielded ? -1 : 5;
        if (state.sonar.count(cell)) return state.sonar.at(cell) == Sounding::Ship ? 5 : -2;
        int hits = 0;
        for (Cell other : cell.neighbours()) hits += state.opponent_grid[other] == Mark::Hit;
        return hits;
    }
};

int main(int argc, char** argv) { return run_bot<MyBot>(argc, argv); }
