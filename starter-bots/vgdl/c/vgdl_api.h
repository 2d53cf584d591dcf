/* Reads state.json, calls your function and prints its move. You don't need to change or submit this file. */
#ifndef VGDL_API_H
#define VGDL_API_H

#include "botbout_core.h"

#define MAX_SIDE 200 /* No level has more columns or rows. */

typedef enum { NIL, UP, LEFT, DOWN, RIGHT, USE } Action;
/* What touching a sprite would do to your avatar now. */
typedef enum { NOTHING, BLOCKS, REWARDS, HARMS } Touch;

/* What each action adds to x and to y, which grows downwards. */
static inline int step_x(Action action) { return (action == RIGHT) - (action == LEFT); }
static inline int step_y(Action action) { return (action == DOWN) - (action == UP); }

typedef struct {
    char type[164];
    double x, y;     /* In cells, and fractional while between two cells. */
    int column, row; /* The nearest cell, which may be outside the level. */
    double facing_x, facing_y, speed;
    int seat; /* -1 unless it is a seat's avatar. */
    Touch touch;
    int target; /* Whether it is worth shooting at. */
} Sprite;

/* What you can see before a tick. Only a long-lived bot keeps its variables between turns. */
typedef struct {
    BotboutJson raw; /* All of state.json, for the botbout_json_ functions of botbout_core.h. */
    int level, tick, width, height, seat, health;
    double scores[2];
    Action actions[6]; /* The legal actions. */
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
    BotboutJson avatar = botbout_json_get(state->raw, "avatar");
    return botbout_json_int(botbout_json_get(botbout_json_get(avatar, "resources"), name));
}

static inline int vgdl_nearest(double place) { return (int)(place + 0.5) - (place < -0.5); }

static inline Sprite vgdl_read_sprite(BotboutJson data, BotboutJson types) {
    Sprite sprite;
    BotboutJson facing = botbout_json_get(data, "facing"), seat = botbout_json_get(data, "seat");
    const char *type = botbout_json_string(botbout_json_get(data, "type"), sprite.type, sizeof sprite.type);
    BotboutJson info = botbout_json_get(types, type);
    BotboutJson touch = botbout_json_get(info, "touch");
    sprite.x = botbout_json_number(botbout_json_get(data, "x"));
    sprite.y = botbout_json_number(botbout_json_get(data, "y"));
    sprite.column = vgdl_nearest(sprite.x);
    sprite.row = vgdl_nearest(sprite.y);
    sprite.facing_x = botbout_json_number(botbout_json_at(facing, 0));
    sprite.facing_y = botbout_json_number(botbout_json_at(facing, 1));
    sprite.speed = botbout_json_number(botbout_json_get(data, "speed"));
    sprite.seat = seat ? botbout_json_int(seat) : -1;
    sprite.touch = NOTHING;
    if (botbout_json_is(touch, "blocks")) sprite.touch = BLOCKS;
    if (botbout_json_is(touch, "rewards")) sprite.touch = REWARDS;
    if (botbout_json_is(touch, "harms")) sprite.touch = HARMS;
    sprite.target = botbout_json_bool(botbout_json_get(info, "target"));
    return sprite;
}

static inline void vgdl_play_turn(BotboutJson raw, Action (*choose)(const State *)) {
    static const char *const names[] = {"NIL", "UP", "LEFT", "DOWN", "RIGHT", "USE"};
    static State state;
    BotboutJson avatar = botbout_json_get(raw, "avatar");
    BotboutJson types = botbout_json_get(raw, "types");
    BotboutJson sprites = botbout_json_get(raw, "sprites");
    BotboutJson scores = botbout_json_get(raw, "scores");
    state.raw = raw;
    state.level = botbout_json_int(botbout_json_get(raw, "level"));
    state.tick = botbout_json_int(botbout_json_get(raw, "tick"));
    state.width = botbout_json_int(botbout_json_get(raw, "width"));
    state.height = botbout_json_int(botbout_json_get(raw, "height"));
    state.seat = botbout_json_int(botbout_json_get(raw, "seat"));
    state.health = botbout_json_int(botbout_json_get(avatar, "health"));
    state.avatar = vgdl_read_sprite(avatar, types);
    state.avatar.seat = state.seat;
    for (int seat = 0; seat < 2; seat++) state.scores[seat] = botbout_json_number(botbout_json_at(scores, seat));
    for (int action = NIL; action <= USE; action++) {
        BotboutJson offered = botbout_json_first(botbout_json_get(raw, "actions"));
        while (offered && !botbout_json_is(offered, names[action])) offered = botbout_json_next(offered);
        if (offered) state.actions[state.action_count++] = (Action)action;
    }
    state.sprites = (Sprite *)calloc((size_t)botbout_json_length(sprites) + 1, sizeof(Sprite));
    if (!state.sprites) exit(1);
    for (BotboutJson data = botbout_json_first(sprites); data; data = botbout_json_next(data)) {
        Sprite sprite = vgdl_read_sprite(data, types);
        if (sprite.seat != state.seat) state.sprites[state.sprite_count++] = sprite;
    }
    srand((unsigned)botbout_turn_seed());
    Action chosen = choose(&state);
    botbout_begin_move();
    printf("{\"action\": \"%s\"}\n", names[chosen]);
    botbout_end_move();
    free(state.sprites);
    memset(&state, 0, sizeof state);
}

/* Plays each turn: reads the state and prints the action that `choose` returns. A state is valid for one turn. */
static inline int run_bot(int argc, char **argv, Action (*choose)(const State *)) {
    for (BotboutJson raw; (raw = botbout_next_turn(argc, argv));) vgdl_play_turn(raw, choose);
    return 0;
}

#endif
