/* Simulates moves with the game's real rules, from C or C++. You don't need to change or submit this file.
 *
 *     BotboutPosition position = botbout_load(botbout_random_below(1 << 30));
 *     char *moves = botbout_moves(position, 100);
 *     for (BotboutJson move = botbout_json_first(moves); move; move = botbout_json_next(move))
 *         points = botbout_playouts(botbout_after(position, move), 20, 0).points[position.seat];
 *     free(moves);
 *
 * A move is the JSON that your bot would print, such as "{\"action\": \"UP\"}".
 * A position is valid until the turn ends.
 */
#ifndef BOTBOUT_SIMULATOR_H
#define BOTBOUT_SIMULATOR_H

#include <stdarg.h>
#include <unistd.h>

#include "botbout_core.h"

#ifndef __cplusplus
FILE *fdopen(int descriptor, const char *mode); /* Strict C99 headers do not declare it. */
#endif

#define BOTBOUT_MOST_SEATS 16

/* A position in a simulated match. */
typedef struct {
    int id; /* 0 if the move that should have led here is illegal. */
    int is_over;
    int seat; /* The seat to move. */
    double scores[BOTBOUT_MOST_SEATS];
    int places[BOTBOUT_MOST_SEATS]; /* Set once the match is over. A winner's place is 1. */
} BotboutPosition;

/* Each seat's mean points and score over a set of random playouts. */
typedef struct {
    double points[BOTBOUT_MOST_SEATS], scores[BOTBOUT_MOST_SEATS];
} BotboutPlayouts;

static FILE *botbout_requests, *botbout_answers;

static inline void botbout_simulator_fails(const char *why) {
    fprintf(stderr, "ERROR: the simulator: %s\n", why);
    exit(1);
}

static inline void botbout_connect(void) {
    int requests[2] = {-1, -1}, answers[2] = {-1, -1}, child = -1;
    if (!getenv("BOTBOUT_SIMULATOR"))
        botbout_simulator_fails("the game has none, or the organiser turned it off. "
                                "Outside a match, set BOTBOUT_SIMULATOR to `botbout simulate GAME`");
    if (pipe(requests) == 0 && pipe(answers) == 0) child = fork();
    if (child < 0) botbout_simulator_fails("it cannot start");
    if (child == 0) {
        dup2(requests[0], STDIN_FILENO);
        dup2(answers[1], STDOUT_FILENO);
        close(requests[1]);
        close(answers[0]);
        execl("/bin/sh", "sh", "-c", "eval \"exec $BOTBOUT_SIMULATOR\"", (char *)NULL);
        _exit(1);
    }
    close(requests[0]);
    close(answers[1]);
    botbout_requests = fdopen(requests[1], "w");
    botbout_answers = fdopen(answers[0], "r");
}

/* Sends one request of the simulator's protocol: its keys as for printf, without the braces. If `last` is given, it
 * is the value of the last key. The answer is valid until the next request. */
static inline BotboutJson botbout_ask(BotboutJson last, const char *keys, ...) {
    static BotboutLine line;
    char why[400];
    BotboutJson answer, end = last ? botbout_json_end(last) : NULL;
    va_list values;
    if (!botbout_requests) botbout_connect();
    va_start(values, keys);
    putc('{', botbout_requests);
    vfprintf(botbout_requests, keys, values);
    va_end(values);
    for (; end && last < end; last++) putc(*last == '\n' ? ' ' : *last, botbout_requests);
    fputs("}\n", botbout_requests);
    fflush(botbout_requests);
    
    answer = botbout_read_line(botbout_answers, &line);
    if (!answer) botbout_simulator_fails("it has ended");
    if (botbout_json_is(botbout_json_first(answer), "error"))
        botbout_simulator_fails(botbout_json_string(botbout_json_get(answer, "error"), why, sizeof why));
    return answer;
}

static inline void botbout_each_seat(BotboutJson list, double *out) {
    BotboutJson item = botbout_json_first(list);
    for (int seat = 0; seat < BOTBOUT_MOST_SEATS; seat++, item = botbout_json_next(item))
        out[seat] = botbout_json_number(item);
}

static inline BotboutPosition botbout_position(BotboutJson answer) {
    BotboutPosition position;
    double places[BOTBOUT_MOST_SEATS];
    position.id = botbout_json_int(botbout_json_get(answer, "id"));
    position.is_over = botbout_json_is_null(botbout_json_get(answer, "seat"));
    position.seat = position.is_over ? -1 : botbout_json_int(botbout_json_get(answer, "seat"));
    botbout_each_seat(botbout_json_get(answer, "scores"), position.scores);
    botbout_each_seat(botbout_json_get(answer, "places"), places);
    for (int seat = 0; seat < BOTBOUT_MOST_SEATS; seat++) position.places[seat] = (int)places[seat];
    return position;
}

/* A copy of a value, for the caller to free. */
static inline char *botbout_json_copy(BotboutJson value) {
    size_t length = value ? (size_t)(botbout_json_end(value) - value) : 0;
    char *copy = value ? (char *)calloc(length + 1, 1) : NULL;
    return copy ? (char *)memcpy(copy, value, length) : NULL;
}

/* The position for a state. Each seed gives a different guess at what is hidden. */
static inline BotboutPosition botbout_load_state(BotboutJson state, int seed) {
    static long turn;
    if (botbout_requests && turn != botbout_turns) botbout_ask(NULL, "\"op\":\"drop\"");
    turn = botbout_turns;
    return botbout_position(botbout_ask(state, "\"op\":\"load\",\"seed\":%d,\"state\":", seed));
}

/* This turn's position. */
static inline BotboutPosition botbout_load(int seed) { return botbout_load_state(botbout_state, seed); }

/* A list of up to `count` different legal moves, for the caller to free. */
static inline char *botbout_random_moves(BotboutPosition from, int count) {
    BotboutJson answer = botbout_ask(NULL, "\"op\":\"random\",\"id\":%d,\"count\":%d", from.id, count);
    return botbout_json_copy(botbout_json_get(answer, "moves"));
}

/* A list of the legal moves, for the caller to free. If there are more than `most`, or the game cannot list them, it
 * has up to `most` random ones. */
static inline char *botbout_moves(BotboutPosition from, int most) {
    BotboutJson moves = botbout_json_get(botbout_ask(NULL, "\"op\":\"moves\",\"id\":%d", from.id), "moves");
    if (botbout_json_is_null(moves) || botbout_json_length(moves) > most) return botbout_random_moves(from, most);
    return botbout_json_copy(moves);
}

/* Plays a move in this position. Returns 0, and changes nothing, if it is illegal. */
static inline int botbout_play(BotboutPosition *position, BotboutJson move) {
    BotboutPosition next = botbout_position(botbout_ask(move, "\"op\":\"play\",\"id\":%d,\"move\":", position->id));
    if (next.id) *position = next;
    return next.id != 0;
}

/* A new position, in which the move has been played. */
static inline BotboutPosition botbout_after(BotboutPosition from, BotboutJson move) {
    return botbout_position(botbout_ask(move, "\"op\":\"play\",\"copy\":true,\"id\":%d,\"move\":", from.id));
}

/* An exact copy of this position. */
static inline BotboutPosition botbout_copy(BotboutPosition from) {
    return botbout_position(botbout_ask(NULL, "\"op\":\"copy\",\"id\":%d", from.id));
}

/* The state that the seat to move would get, or NULL once the match is over. The caller frees it. */
static inline char *botbout_state_of(BotboutPosition position) {
    return botbout_json_copy(botbout_json_get(botbout_ask(NULL, "\"op\":\"state\",\"id\":%d", position.id), "state"));
}

/* Runs `count` random playouts of at most `depth` moves. With a depth of 0 they run to the end. */
static inline BotboutPlayouts botbout_playouts(BotboutPosition from, int count, int depth) {
    BotboutPlayouts means;
    BotboutJson answer = botbout_ask(NULL, "\"op\":\"playouts\",\"id\":%d,\"count\":%d,\"depth\":%d", from.id, count,
                                     depth > 0 ? depth : 1 << 30);
    botbout_each_seat(botbout_json_get(answer, "points"), means.points);
    botbout_each_seat(botbout_json_get(answer, "scores"), means.scores);
    return means;
}

/* Frees a position's memory before the turn ends. */
static inline void botbout_drop(BotboutPosition position) {
    botbout_ask(NULL, "\"op\":\"drop\",\"id\":%d", position.id);
}

#endif
