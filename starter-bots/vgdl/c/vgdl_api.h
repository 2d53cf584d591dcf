/* Reads state.json, calls your function and prints its move. You need not change or submit this file. */
#ifndef VGDL_API_H
#define VGDL_API_H

#include "botbout_core.h"
#include "botbout_json.h"

#define MAX_SIDE 200 /* No level has more columns or rows. */

typedef enum { NIL, UP, LEFT, DOWN, RIGHT, USE } Action;
/* What touching a sprite would do to your avatar now. */
typedef enum { NOTHING, BLOCKS, REWARDS, HARMS } Touch;

/* What each action adds to x and to y, which grows downwards. */
static inline int step_x(Action action) { return (action == RIGHT) - (action == LEFT); }
static inline int step_y(Action action) { return (action == DOWN) - (action == UP); }

typedef struct {
    char type[164];
    double x, y;     /* In cells, with a fraction between two. */
    int column, row; /* The nearest cell, which may be outside the level. */
    double facing_x, facing_y, speed;
    int seat; /* -1 unless it is a seat's avatar. */
    Touch touch;
    int target; /* Whether it is worth a shot. */
} Sprite;

/* What your seat knows before a tick. Each turn is a new process, so nothing is remembered. */
typedef struct {
    Json raw; /* All of state.json, for the functions of botbout_json.h. */
    int level, tick, width, height, seat, health;
    double scores[2];
    Action actions[6]; /* The legal ones. */
    int action_count;
    Sprite avatar;
    Sprite *sprites; /* Every sprite that you can see, other than your own avatar. */
    int sprite_count;
} State;

static inline int inside(const State *state, int column, int row) {
    return column >= 0 && column < state->width && row >= 0 && row < state->height;
}

/* How much of a resource your avatar holds. */
static inline int resource(const State *state, const char *name) {
    return json_int(json_get(json_get(json_get(state->raw, "avatar"), "resources"), name));
}

static inline int vgdl_nearest(double place) { return (int)(place + 0.5) - (place < -0.5); }

static inline Sprite vgdl_read_sprite(Json data, Json types) {
    Sprite sprite;
    Json facing = json_get(data, "facing"), seat = json_get(data, "seat");
    Json info = json_get(types, json_string(json_get(data, "type"), sprite.type, sizeof sprite.type));
    Json touch = json_get(info, "touch");
    sprite.x = json_number(json_get(data, "x"));
    sprite.y = json_number(json_get(data, "y"));
    sprite.column = vgdl_nearest(sprite.x);
    sprite.row = vgdl_nearest(sprite.y);
    sprite.facing_x = json_number(json_at(facing, 0));
    sprite.facing_y = json_number(json_at(facing, 1));
    sprite.speed = json_number(json_get(data, "speed"));
    sprite.seat = seat ? json_int(seat) : -1;
    sprite.touch = json_is(touch, "blocks")    ? BLOCKS
                   : json_is(touch, "rewards") ? REWARDS
                   : json_is(touch, "harms")   ? HARMS
                                               : NOTHING;
    sprite.target = json_bool(json_get(info, "target"));
    return sprite;
}

static inline void vgdl_play_turn(Json raw, Action (*choose)(const State *)) {
    static const char *const names[] = {"NIL", "UP", "LEFT", "DOWN", "RIGHT", "USE"};
    static State state;
    Json avatar = json_get(raw, "avatar"), types = json_get(raw, "types"), sprites = json_get(raw, "sprites");
    state.raw = raw;
    state.level = json_int(json_get(raw, "level"));
    state.tick = json_int(json_get(raw, "tick"));
    state.width = json_int(json_get(raw, "width"));
    state.height = json_int(json_get(raw, "height"));
    state.seat = json_int(json_get(raw, "seat"));
    state.health = json_int(json_get(avatar, "health"));
    state.avatar = vgdl_read_sprite(avatar, types);
    state.avatar.seat = state.seat;
    for (int seat = 0; seat < 2; seat++) state.scores[seat] = json_number(json_at(json_get(raw, "scores"), seat));
    for (int action = NIL; action <= USE; action++) {
        Json offered = json_first(json_get(raw, "actions"));
        while (offered && !json_is(offered, names[action])) offered = json_next(offered);
        if (offered) state.actions[state.action_count++] = (Action)action;
    }
    state.sprites = (Sprite *)calloc((size_t)json_length(sprites) + 1, sizeof(Sprite));
    if (!state.sprites) exit(1);
    for (Json data = json_first(sprites); data; data = json_next(data)) {
        Sprite sprite = vgdl_read_sprite(data, types);
        if (sprite.seat != state.seat) state.sprites[state.sprite_count++] = sprite;
    }
    srand(botbout_seed());
    printf("{\"action\": \"%s\"}\n", names[choose(&state)]);
    free(state.sprites);
    memset(&state, 0, sizeof state);
}

/* Plays each turn: reads the state and prints the action that `choose` returns. A state lasts for its turn. */
static inline int run_bot(int argc, char **argv, Action (*choose)(const State *)) {
    for (Json raw; (raw = botbout_next_turn(argc, argv));) vgdl_play_turn(raw, choose);
    return 0;
}

#endif
