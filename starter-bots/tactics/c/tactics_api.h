/* Reads state.json, calls your strategy and prints its move. You don't need to change or submit this file.
 *
 * Cells are numbered from the top left. An offset is also a Cell: rows down and columns right.
 * Distances are Manhattan distances. schemas/tactics/plan-state.json describes each key of the state.
 */
#ifndef TACTICS_API_H
#define TACTICS_API_H

#include "botbout_core.h"

/* No scenario exceeds these limits. */
enum { STEPS = 3, MAX_SIDE = 32, MAX_UNITS = 4, MAX_ENTITIES = 72, MAX_ACTIONS = 32, MAX_MESSAGE_BYTES = 256 };
enum { NAME_SIZE = 32, FAR = 9999 };

typedef enum { MATE, ENEMY, OBJECT } Side;

typedef struct {
    int row, col;
} Cell;

typedef struct {
    char name[NAME_SIZE];
    int ready_in; /* The first step of a plan, counted from 0, in which it can be used. */
    int moves, min_range, max_range, area, damage, heal, cooldown, casting_time;
    BotboutJson json; /* For "affects" and "effects". */
} Action;

typedef struct {
    char id[NAME_SIZE], kind[NAME_SIZE];
    Side side; /* Your own unit is a MATE too. */
    Cell cell;
    int hp, max_hp, blocking;
    int busy_steps; /* The number of steps until it finishes casting. */
    int action_count;
    Action actions[MAX_ACTIONS];
    BotboutJson json; /* For "effects" and "casting". */
} Entity;

typedef struct {
    int round, round_limit, height, width;
    char map[MAX_SIDE][MAX_SIDE + 1]; /* '.' floor, '#' wall, 'z' zone */
    int has_zone;
    int entity_count;
    Entity entities[MAX_ENTITIES];
    Entity *me;
    int heard_count;
    char heard[MAX_UNITS][MAX_MESSAGE_BYTES + 1]; /* What your team-mates have said in this round. */
    BotboutJson json;                                    /* For "zone", "effects", "messages" and "skipped". */
} State;

/* An action, or NULL to wait, and its target as an offset from where the unit stands in that step. */
typedef struct {
    const Action *action;
    Cell offset;
} Order;

typedef struct {
    Order plan[STEPS];
    char message[MAX_MESSAGE_BYTES + 1];
} Move;

static inline int distance(Cell a, Cell b) { return abs(a.row - b.row) + abs(a.col - b.col); }
static inline Cell shifted(Cell cell, Cell offset) { return (Cell){cell.row + offset.row, cell.col + offset.col}; }
static inline Cell offset_to(Cell start, Cell target) { return (Cell){target.row - start.row, target.col - start.col}; }

static inline int reaches(const Action *action, Cell start, Cell target) {
    return action->min_range <= distance(start, target) && distance(start, target) <= action->max_range;
}

/* Whether a cell is on the map and is not a wall. */
static inline int is_open(const State *state, Cell cell) {
    return cell.row >= 0 && cell.row < state->height && cell.col >= 0 && cell.col < state->width &&
           state->map[cell.row][cell.col] != '#';
}

/* Whether your unit could enter a cell, if nobody else moved. */
static inline int is_free(const State *state, Cell cell) {
    for (const Entity *other = state->entities; other < state->entities + state->entity_count; other++)
        if (other != state->me && other->blocking == state->me->blocking && distance(other->cell, cell) == 0) return 0;
    return is_open(state, cell);
}

/* Fills in each cell's distance to the nearest goal, avoiding current obstacles. Unreachable cells get FAR. */
static inline void walking_distances(const State *state, const Cell *goals, int count, int out[MAX_SIDE][MAX_SIDE]) {
    static const Cell around[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    Cell queue[MAX_SIDE * MAX_SIDE];
    int queued = 0;
    for (int i = 0; i < MAX_SIDE * MAX_SIDE; i++) out[i / MAX_SIDE][i % MAX_SIDE] = FAR;
    for (const Cell *goal = goals; goal < goals + count; goal++) {
        if (!is_open(state, *goal) || out[goal->row][goal->col] == 0) continue;
        out[goal->row][goal->col] = 0;
        queue[queued++] = *goal;
    }
    for (const Cell *cell = queue; cell < queue + queued; cell++) {
        for (int i = 0; i < 4; i++) {
            Cell onward = shifted(*cell, around[i]);
            if (!is_free(state, onward) || out[onward.row][onward.col] != FAR) continue;
            out[onward.row][onward.col] = out[cell->row][cell->col] + 1;
            queue[queued++] = onward;
        }
    }
}

static inline void read_action(Action *action, BotboutJson own, BotboutJson all) {
    const char *name = botbout_json_string(botbout_json_get(own, "name"), action->name, NAME_SIZE);
    BotboutJson rules = botbout_json_get(all, name);
    action->json = rules;
    action->ready_in = botbout_json_int(botbout_json_get(own, "ready_in"));
    action->moves = botbout_json_bool(botbout_json_get(rules, "moves"));
    action->min_range = botbout_json_int(botbout_json_get(rules, "min_range"));
    action->max_range = botbout_json_int(botbout_json_get(rules, "max_range"));
    action->area = botbout_json_int(botbout_json_get(rules, "area"));
    action->damage = botbout_json_int(botbout_json_get(rules, "damage"));
    action->heal = botbout_json_int(botbout_json_get(rules, "heal"));
    action->cooldown = botbout_json_int(botbout_json_get(rules, "cooldown"));
    action->casting_time = botbout_json_int(botbout_json_get(rules, "casting_time"));
}

static inline void read_entity(Entity *entity, BotboutJson given, const char *own_team, BotboutJson actions) {
    BotboutJson team = botbout_json_get(given, "team"), cell = botbout_json_get(given, "cell");
    entity->json = given;
    botbout_json_string(botbout_json_get(given, "id"), entity->id, NAME_SIZE);
    botbout_json_string(botbout_json_get(given, "kind"), entity->kind, NAME_SIZE);
    entity->side = botbout_json_is_null(team) ? OBJECT : botbout_json_is(team, own_team) ? MATE : ENEMY;
    entity->cell = (Cell){botbout_json_int(botbout_json_at(cell, 0)), botbout_json_int(botbout_json_at(cell, 1))};
    entity->hp = botbout_json_int(botbout_json_get(given, "hp"));
    entity->max_hp = botbout_json_int(botbout_json_get(given, "max_hp"));
    entity->blocking = botbout_json_bool(botbout_json_get(given, "blocking"));
    entity->busy_steps = botbout_json_int(botbout_json_get(botbout_json_get(given, "casting"), "steps_left"));
    for (BotboutJson own = botbout_json_first(botbout_json_get(given, "actions")); own; own = botbout_json_next(own))
        read_action(&entity->actions[entity->action_count++], own, actions);
}

/* Fills in a state that is all zeros. */
static inline void read_state(State *state, BotboutJson given) {
    char team[NAME_SIZE];
    BotboutJson actions = botbout_json_get(given, "actions");
    botbout_json_string(botbout_json_get(given, "team"), team, sizeof team);
    state->json = given;
    state->round = botbout_json_int(botbout_json_get(given, "round"));
    state->round_limit = botbout_json_int(botbout_json_get(given, "round_limit"));
    state->has_zone = !botbout_json_is_null(botbout_json_get(given, "zone"));
    for (BotboutJson row = botbout_json_first(botbout_json_get(given, "map")); row; row = botbout_json_next(row))
        state->width = (int)strlen(botbout_json_string(row, state->map[state->height++], MAX_SIDE + 1));
    BotboutJson entities = botbout_json_get(given, "entities");
    for (BotboutJson each = botbout_json_first(entities); each; each = botbout_json_next(each)) {
        Entity *entity = &state->entities[state->entity_count++];
        read_entity(entity, each, team, actions);
        if (botbout_json_is(botbout_json_get(given, "you"), entity->id)) state->me = entity;
    }
    BotboutJson messages = botbout_json_get(given, "messages");
    for (BotboutJson message = botbout_json_first(messages); message; message = botbout_json_next(message)) {
        if (botbout_json_int(botbout_json_get(message, "round")) != state->round) continue;
        char *text = state->heard[state->heard_count++];
        botbout_json_string(botbout_json_get(message, "text"), text, MAX_MESSAGE_BYTES + 1);
    }
}

static inline void tactics_play_turn(BotboutJson file, void (*strategy)(State *, Move *)) {
    static State state;
    static Move move;
    if (state.me) memset(&state, 0, sizeof state);
    memset(&move, 0, sizeof move);
    read_state(&state, file);
    if (!state.me) {
        fprintf(stderr, "ERROR: that is not a state of tactics\n");
        exit(1);
    }
    srand((unsigned)botbout_turn_seed());
    strategy(&state, &move);
    botbout_begin_move();
    printf("{\"plan\": [");
    for (int step = 0; step < STEPS; step++) {
        Order order = move.plan[step];
        printf("%s{\"action\": \"%s\", \"offset\": [%d, %d]}", step ? ", " : "",
               order.action ? order.action->name : "wait", order.offset.row, order.offset.col);
    }
    printf("], \"message\": ");
    botbout_json_print_string(move.message);
    printf("}\n");
    botbout_end_move();
}

/* Plays each turn. The strategy fills in a move, which starts as three waits and no message. */
static inline int run_bot(int argc, char **argv, void (*strategy)(State *, Move *)) {
    for (BotboutJson file; (file = botbout_next_turn(argc, argv));) tactics_play_turn(file, strategy);
    return 0;
}

#endif
