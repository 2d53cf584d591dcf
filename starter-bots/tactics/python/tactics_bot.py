"""A tactics bot to start from. Change what you like, then try it: botbout check tactics_bot.py

It is called once for each unit of your team, and gets the messages that the other units sent.
Print nothing but the move to stdout. For debugging, use print(..., file=sys.stderr).
"""

from __future__ import annotations

import random

from tactics_api import STEPS, WAIT, Order, State, offset_to, run_bot, shifted


def plan(state: State) -> tuple[list[Order], str]:
    """In each step, strike an enemy in range, or else walk to the zone, and from there to the enemies."""
    zone = [cell for cell in state.zone_cells() if state.is_free(cell)]
    goals = zone if zone and state.me.cell not in zone else [enemy.cell for enemy in state.enemies]
    distances = state.walking_distances(goals)
    far = len(distances)  # Longer than any path.
    here = state.me.cell
    # Team-mates who planned before us have said where they will stop.
    claimed = state.heard()
    orders: list[Order] = []
    for step in range(STEPS):
        ready = [action for action in state.me.actions if action.ready_in <= step]
        strikes = []
        moves = []
        for action in ready:
            if action.damage:
                strikes += [(action, enemy) for enemy in state.enemies if action.reaches(here, enemy.cell)]
            if action.moves:
                for offset in action.offsets():
                    to = shifted(here, offset)
                    is_nearer = distances.get(to, far) < distances.get(here, far)
                    if is_nearer and state.is_free(to) and f"{to[0]} {to[1]}" not in claimed:
                        moves.append((action, to))

        if step < state.me.busy_steps or not (strikes or moves):
            orders.append(WAIT)
            continue
        if strikes:
            action, enemy = max(strikes, key=lambda strike: (strike[0].damage, -strike[1].hp))
            orders.append((action.name, offset_to(here, enemy.cell)))
        else:
            action, to = random.choice(moves)
            orders.append((action.name, offset_to(here, to)))
            here = to
        # Keep track of what this order does to the later steps.
        state.me.busy_steps = step + 1 + action.casting_time
        action.ready_in = state.me.busy_steps + action.cooldown
    return orders, f"{here[0]} {here[1]}"


if __name__ == "__main__":
    run_bot(plan)
