/* A tactics bot to start from. Change what you like, then try it: botbout check tactics_bot.c
 *
 * It is called once for each unit of your team, and gets the messages that the other units sent.
 * Print nothing but the move to stdout. For debugging, use fprintf(stderr, ...).
 */
#include "tactics_api.h"

/* The steps from each cell to the nearest goal. */
static int distances[MAX_SIDE][MAX_SIDE];

static int has_enemy(const State *state, Cell cell) {
    for (int i = 0; i < state->entity_count; i++)
        if (state->entities[i].side == ENEMY && distance(state->entities[i].cell, cell) == 0) return 1;
    return 0;
}

/* Team-mates who planned before us have said where they will stop. */
static int is_claimed(const State *state, Cell cell) {
    Cell said;
    for (int i = 0; i < state->heard_count; i++)
        if (sscanf(state->heard[i], "%d %d", &said.row, &said.col) == 2 && distance(said, cell) == 0) return 1;
    return 0;
}

/* Scores aiming an action from here at a cell. A strike beats a move, and 0 means useless. */
static int merit(const State *state, const Action *action, Cell here, Cell to) {
    if (!reaches(action, here, to)) return 0;
    if (!action->moves) return has_enemy(state, to) ? 100 * action->damage : 0;
    if (!is_free(state, to) || is_claimed(state, to)) return 0;
    return distances[to.row][to.col] < distances[here.row][here.col] ? 1 + botbout_random_below(99) : 0;
}

/* In each step, strike an enemy in range, or else walk to the zone, and from there to the enemies. */
static void plan(State *state, Move *move) {
    Entity *me = state->me;
    Cell here = me->cell, goals[MAX_SIDE * MAX_SIDE];
    int goal_count = 0, cells = state->height * state->width;
    int seeks_zone = state->has_zone && state->map[here.row][here.col] != 'z';
    for (int i = 0; i < cells; i++) {
        Cell cell = {i / state->width, i % state->width};
        int in_zone = state->map[cell.row][cell.col] == 'z' && is_free(state, cell);
        if (seeks_zone ? in_zone : has_enemy(state, cell)) goals[goal_count++] = cell;
    }
    walking_distances(state, goals, goal_count, distances);

    for (int step = me->busy_steps; step < STEPS; step++) {
        Action *chosen = NULL;
        Cell target = here;
        int best = 0;
        for (Action *action = me->actions; action < me->actions + me->action_count; action++) {
            for (int i = 0; i < cells && action->ready_in <= step; i++) {
                Cell cell = {i / state->width, i % state->width};
                int value = merit(state, action, here, cell);
                if (value > best) {
                    best = value;
                    chosen = action;
                    target = cell;
                }
            }
        }
        if (!chosen) continue;
        move->plan[step] = (Order){chosen, offset_to(here, target)};
        /* Keep track of what this order does to the later steps. */
        if (chosen->moves) here = target;
        step += chosen->casting_time;
        chosen->ready_in = step + 1 + chosen->cooldown;
    }
    snprintf(move->message, sizeof move->message, "%d %d", here.row, here.col);
}

int main(int argc, char **argv) { return run_bot(argc, argv, plan); }
