/* A bot for any VGDL game. Change what you like, then try it: botbout check vgdl_bot.c --game gemrush
 *
 * Print nothing but the move to stdout. For debugging, use fprintf(stderr, ...).
 */
#include "vgdl_api.h"

typedef struct {
    int column, row;
    Action first; /* The first action on the way here. */
} Visit;

static char closed[MAX_SIDE][MAX_SIDE], reward[MAX_SIDE][MAX_SIDE];
static Visit queue[MAX_SIDE * MAX_SIDE + 1];

/* Walks the shortest path to a reward, avoiding anything that blocks or harms. */
static Action choose(const State *state) {
    /* A long-lived bot still has the previous turn's values. */
    memset(closed, 0, sizeof closed);
    memset(reward, 0, sizeof reward);
    for (int i = 0; i < state->sprite_count; i++) {
        const Sprite *sprite = &state->sprites[i];
        if (!inside(state, sprite->column, sprite->row)) continue;
        if (sprite->touch == BLOCKS || sprite->touch == HARMS) closed[sprite->row][sprite->column] = 1;
        if (sprite->touch == REWARDS) reward[sprite->row][sprite->column] = 1;
    }

    /* A breadth-first search. It starts with a random action, to break ties between equally short paths. */
    int start = botbout_random_below(state->action_count), length = 1;
    queue[0] = (Visit){state->avatar.column, state->avatar.row, NIL};
    for (int next = 0; next < length; next++) {
        Visit at = queue[next];
        if (inside(state, at.column, at.row) && reward[at.row][at.column]) return at.first;
        for (int i = 0; i < state->action_count; i++) {
            Action action = state->actions[(start + i) % state->action_count];
            Visit beside = {at.column + step_x(action), at.row + step_y(action), next == 0 ? action : at.first};
            if (!inside(state, beside.column, beside.row) || closed[beside.row][beside.column]) continue;
            closed[beside.row][beside.column] = 1;
            queue[length++] = beside;
        }
    }

    /* No reward is in reach. To do better: shoot at targets with USE, and dodge what moves. */
    return state->actions[start];
}

int main(int argc, char **argv) { return run_bot(argc, argv, choose); }
