/* Reads state.json, calls your strategy and prints its move. You need not change or submit this file.
 *
 * A cell counts from the top left, and an offset is a Cell too: so many rows down and columns right.
 * Distances are rows plus columns. schemas/tactics/plan-state.json describes each key of the state.
 */
#ifndef TACTICS_API_H
#define TACTICS_API_H

#include "botbout_core.h"
#include "botbout_json.h"

/* No scenario goes past these. */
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
    Json json; /* For "affects" and "effects". */
} Action;

typedef struct {
    char id[NAME_SIZE], kind[NAME_SIZE];
    Side side; /* Your own unit is a MATE too. */
    Cell cell;
    int hp, max_hp, blocking;
    int busy_steps; /* For how many steps it is still casting. */
    int action_count;
    Action actions[MAX_ACTIONS];
    Json json; /* For "effects" and "casting". */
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
    Json json;                                    /* For "zone", "effects", "messages" and "skipped". */
} State;

/* An action, or NULL to wait, and its receiving position as an offset from where the unit stands in that step. */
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

/* Whether a cell is on the map and no wall. */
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

/* Fills in the steps from each cell to the nearest goal, around all that is in your way now; FAR if cut off. */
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

static inline void read_action(Action *action, Json own, Json all) {
    Json rules = action->json = json_get(all, json_string(json_get(own, "name"), action->name, NAME_SIZE));
    action->ready_in = json_int(json_get(own, "ready_in"));
    action->moves = json_bool(json_get(rules, "moves"));
    action->min_range = json_int(json_get(rules, "min_range"));
    action->max_range = json_int(json_get(rules, "max_range"));
    action->area = json_int(json_get(rules, "area"));
    action->damage = json_int(json_get(rules, "damage"));
    action->heal = json_int(json_get(rules, "heal"));
    action->cooldown = json_int(json_get(rules, "cooldown"));
    action->casting_time = json_int(json_get(rules, "casting_time"));
}

static inline void read_entity(Entity *entity, Json given, const char *own_team, Json actions) {
    Json team = json_get(given, "team"), cell = json_get(given, "cell");
    entity->json = given;
    json_string(json_get(given, "id"), entity->id, NAME_SIZE);
    json_string(json_get(given, "kind"), entity->kind, NAME_SIZE);
    entity->side = json_is_null(team) ? OBJECT : json_is(team, own_team) ? MATE : ENEMY;
    entity->cell = (Cell){json_int(json_at(cell, 0)), json_int(json_at(cell, 1))};
    entity->hp = json_int(json_get(given, "hp"));
    entity->max_hp = json_int(json_get(given, "max_hp"));
    entity->blocking = json_bool(json_get(given, "blocking"));
    entity->busy_steps = json_int(json_get(json_get(given, "casting"), "steps_left"));
    for (Json own = json_first(json_get(given, "actions")); own; own = json_next(own))
        read_action(&entity->actions[entity->action_count++], own, actions);
}

/* Fills in a state that is all zeros. */
static inline void read_state(State *state, Json given) {
    char team[NAME_SIZE];
    Json actions = json_get(given, "actions");
    json_string(json_get(given, "team"), team, sizeof team);
    state->json = given;
    state->round = json_int(json_get(given, "round"));
    state->round_limit = json_int(json_get(given, "round_limit"));
    state->has_zone = !json_is_null(json_get(given, "zone"));
    for (Json row = json_first(json_get(given, "map")); row; row = json_next(row))
        state->width = (int)strlen(json_string(row, state->map[state->height++], MAX_SIDE + 1));
    for (Json each = json_first(json_get(given, "entities")); each; each = json_next(each)) {
        Entity *entity = &state->entities[state->entity_count++];
        read_entity(entity, each, team, actions);
        if (json_is(json_get(given, "you"), entity->id)) state->me = entity;
    }
    for (Json message = json_first(json_get(given, "messages")); message; message = json_next(message))
        if (json_int(json_get(message, "round")) == state->round)
            json_string(json_get(message, "text"), state->heard[state->heard_count++], MAX_MESSAGE_BYTES + 1);
}

static inline void tactics_play_turn(Json file, void (*strategy)(State *, Move *)) {
    static State state;
    static Move move;
    if (state.me) memset(&state, 0, sizeof state);
    memset(&move, 0, sizeof move);
    read_state(&state, file);
    if (!state.me) {
        fprintf(stderr, "ERROR: that is not a state of tactics\n");
        exit(1);
    }
    srand(botbout_seed());
    strategy(&state, &move);
    printf("{\"plan\": [");
    for (int step = 0; step < STEPS; step++) {
        Order order = move.plan[step];
        printf("%s{\"action\": \"%s\", \"offset\": [%d, %d]}", step ? ", " : "",
               order.action ? order.action->name : "wait", order.offset.row, order.offset.col);
    }
    printf("], \"message\": ");
    json_print_string(move.message);
    printf("}\n");
}

/* Plays each turn. The strategy is given a move that waits three times and says nothing, and changes it. */
static inline int run_bot(int argc, char **argv, void (*strategy)(State *, Move *)) {
    for (Json file; (file = botbout_next_turn(argc, argv));) tactics_play_turn(file, strategy);
    return 0;
}

#endif
