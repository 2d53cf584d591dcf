/* Shared by all C and C++ kits: turns, timing, randomness and JSON. You don't need to change or submit it.
 *
 * Every name here but time_left starts with "botbout", so none can clash with a bot's own.
 */
#ifndef BOTBOUT_CORE_H
#define BOTBOUT_CORE_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

/* ---- JSON. The reader builds no tree: a value is a pointer to its first character in the text of state.json, which
 * the referee always writes as valid JSON. A missing value is NULL. ---- */

typedef const char *BotboutJson;

static inline BotboutJson botbout_json_skip_space(BotboutJson at) {
    while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r') at++;
    return at;
}

/* Where a value ends, or NULL if the text ends inside it. */
static inline BotboutJson botbout_json_end(BotboutJson at) {
    int depth = 0;
    if (*at && *at != '"' && *at != '[' && *at != '{') return at + strcspn(at, ",:]} \t\r\n");
    do {
        if (*at == '"') {
            for (at++; *at && *at != '"'; at++)
                if (*at == '\\' && at[1]) at++;
        } else {
            depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
        }
        if (!*at++) return NULL;
    } while (depth > 0);
    return at;
}

/* The text after a value and any white space. */
static inline BotboutJson botbout_json_skip(BotboutJson at) {
    BotboutJson end = botbout_json_end(at);
    return end ? botbout_json_skip_space(end) : at + strlen(at);
}

/* The whole file as a value. Exits with a message if it cannot be read. */
static inline BotboutJson botbout_json_read_file(const char *path) {
    FILE *file = path ? fopen(path, "rb") : NULL;
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *text = size < 0 ? NULL : (char *)calloc((size_t)size + 1, 1);
    if (!text || fseek(file, 0, SEEK_SET) != 0 || fread(text, 1, (size_t)size, file) != (size_t)size) {
        fprintf(stderr, "ERROR: give a readable state file as the one argument\n");
        exit(1);
    }
    fclose(file);
    return botbout_json_skip_space(text);
}

/* The first item of an array, or the first key of an object. */
static inline BotboutJson botbout_json_first(BotboutJson value) {
    if (!value || (*value != '[' && *value != '{')) return NULL;
    value = botbout_json_skip_space(value + 1);
    return *value == ']' || *value == '}' ? NULL : value;
}

/* The value that belongs to a key of an object. */
static inline BotboutJson botbout_json_value(BotboutJson key) {
    if (!key) return NULL;
    key = botbout_json_skip(key);
    return *key == ':' ? botbout_json_skip_space(key + 1) : NULL;
}

/* The item or key after this one. */
static inline BotboutJson botbout_json_next(BotboutJson item) {
    if (!item) return NULL;
    item = botbout_json_skip(item);
    if (*item == ':') item = botbout_json_skip(botbout_json_skip_space(item + 1));
    return *item == ',' ? botbout_json_skip_space(item + 1) : NULL;
}

/* Whether a value is this string, which must need no escapes. */
static inline int botbout_json_is(BotboutJson value, const char *text) {
    if (!value || *value++ != '"') return 0;
    while (*text && *text == *value) {
        text++;
        value++;
    }
    return !*text && *value == '"';
}

static inline BotboutJson botbout_json_get(BotboutJson object, const char *name) {
    BotboutJson key = botbout_json_first(object);
    while (key && !botbout_json_is(key, name)) key = botbout_json_next(key);
    return botbout_json_value(key);
}

static inline BotboutJson botbout_json_at(BotboutJson array, int index) {
    BotboutJson item = botbout_json_first(array);
    while (item && index-- > 0) item = botbout_json_next(item);
    return item;
}

static inline int botbout_json_length(BotboutJson value) {
    int length = 0;
    for (BotboutJson item = botbout_json_first(value); item; item = botbout_json_next(item)) length++;
    return length;
}

static inline int botbout_json_is_null(BotboutJson value) { return !value || *value == 'n'; }
static inline int botbout_json_bool(BotboutJson value) { return value && *value == 't'; }
static inline double botbout_json_number(BotboutJson value) { return value ? strtod(value, NULL) : 0; }
static inline int botbout_json_int(BotboutJson value) { return (int)botbout_json_number(value); }

/* Copies a string into out, truncated to fit, and returns out. Any other kind of value gives "". */
static inline char *botbout_json_string(BotboutJson value, char *out, size_t size) {
    static const char escapes[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    size_t length = 0;
    BotboutJson at = value && *value == '"' ? value + 1 : "";
    for (; *at && *at != '"' && length + 1 < size; at++) {
        char letter = *at;
        if (letter == '\\' && at[1]) {
            const char *escape;
            unsigned code;
            letter = *++at;
            escape = strchr(escapes, letter);
            if (escape) letter = meanings[escape - escapes];
            /* The referee writes only control characters as \uXXXX; the rest is plain UTF-8. */
            if (letter == 'u' && strspn(at + 1, "0123456789abcdefABCDEF") >= 4 && sscanf(at + 1, "%4x", &code) == 1) {
                letter = code < 128 ? (char)code : '?';
                at += 4;
            }
        }
        out[length++] = letter;
    }
    if (size > 0) out[length] = '\0';
    return out;
}

/* Prints text as a JSON string, with its quotes. */
static inline void botbout_json_print_string(const char *text) {
    putchar('"');
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\') printf("\\u%04x", (unsigned)*text);
        else putchar(*text);
    }
    putchar('"');
}

/* ---- Randomness. It is seeded from BOTBOUT_SEED, so a match can be replayed. ---- */

static uint64_t botbout_chance; /* The state of the random generator. */

static inline uint64_t botbout_turn_seed(void) {
    const char *seed = getenv("BOTBOUT_SEED");
    return seed ? (uint64_t)strtoull(seed, NULL, 10) : (uint64_t)time(NULL) + (uint64_t)clock();
}

/* A random number from 0 to n - 1. It uses SplitMix64, because rand() differs from one C library to the next. */
static inline int botbout_random_below(int n) {
    uint64_t bits;
    botbout_chance += UINT64_C(0x9e3779b97f4a7c15);
    bits = botbout_chance;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    bits = bits ^ (bits >> 31);
    return n > 0 ? (int)(bits % (uint64_t)n) : 0;
}

/* ---- The clock ---- */

static double botbout_turn_started;

static inline double botbout_now(void) {
    struct timeval now;
    gettimeofday(&now, NULL);
    return (double)now.tv_sec * 1000 + (double)now.tv_usec / 1000;
}

/* The milliseconds left in this turn. Time spent waiting for a core on a busy host is not counted.
 * A call takes a few microseconds, so a fast search should not make one at every step. */
static inline double botbout_time_left(void) {
    const char *path = getenv("BOTBOUT_DEADLINE"), *allowed = getenv("BOTBOUT_TIME_MS");
    FILE *file = path ? fopen(path, "r") : NULL;
    double deadline = 0, now = botbout_now();
    if (file && fscanf(file, "%lf", &deadline) != 1) deadline = 0;
    if (file) fclose(file);
    if (deadline > 0) return deadline - now;
    return (allowed ? atof(allowed) : 3000) - (botbout_turn_started > 0 ? now - botbout_turn_started : 0);
}

/* A bot that defines its own time_left function must #undef this first. */
#define time_left() botbout_time_left()

/* ---- Tuning ---- */

/* A parameter that `botbout tune` or an argument NAME=VALUE can set. */
static inline double botbout_param(const char *name, double usual) {
    char variable[128];
    const char *given;
    snprintf(variable, sizeof variable, "BOTBOUT_PARAM_%s", name);
    given = getenv(variable);
    if (given) usual = atof(given);
    if (getenv("BOTBOUT_TELL_PARAMS")) fprintf(stderr, "botbout param %s=%.15g\n", name, usual);
    return usual;
}

/* ---- The turn ---- */

#if defined(_WIN32)
#define setenv(name, value, replace) _putenv_s(name, value)
#define flockfile _lock_file
#define funlockfile _unlock_file
#elif !defined(__cplusplus)
/* Strict C99 headers do not declare these. */
int setenv(const char *name, const char *value, int replace);
void flockfile(FILE *file);
void funlockfile(FILE *file);
#endif

/* This goes before each move, so that Botbout can tell the move from anything else that the bot prints. */
static inline const char *botbout_marker(void) { return getenv("BOTBOUT_MARK_MOVES") ? "\036botbout " : ""; }

/* Print the move between these two calls, as one line. No other output can then corrupt it. */
static inline void botbout_begin_move(void) {
    flockfile(stdout);
    fflush(stdout);
    fputs(botbout_marker(), stdout);
}

static inline void botbout_end_move(void) {
    /* A long-lived bot flushes when it is ready for its next turn. */
    if (!getenv("BOTBOUT_LAUNCH")) fflush(stdout);
    funlockfile(stdout);
}

typedef struct {
    char *text;
    size_t size;
} BotboutLine;

/* Reads the next line of a file into `line`, replacing the previous one. Returns NULL at the end. */
static inline char *botbout_read_line(FILE *file, BotboutLine *line) {
    size_t length = 0;
    do {
        if (line->size - length < 2) {
            line->size = 2 * line->size + 4096;
            line->text = (char *)realloc(line->text, line->size);
        }
        if (!line->text) exit(1);
        if (!fgets(line->text + length, (int)(line->size - length), file)) return length ? line->text : NULL;
        length += strlen(line->text + length);
    } while (length == 0 || line->text[length - 1] != '\n');
    return line->text;
}

/* The number of turns that this process has started, and the latest state. */
static long botbout_turns;
static BotboutJson botbout_state;

static inline void botbout_export(const char *variable, BotboutJson number) {
    char text[32];
    snprintf(text, sizeof text, "%llu", number ? strtoull(number, NULL, 10) : 0);
    setenv(variable, text, 1);
}

/* Exports a turn's seed and time limit, and returns its state if that is complete. It scans the state only once. */
static inline BotboutJson botbout_read_turn(BotboutJson turn) {
    BotboutJson key = botbout_json_first(turn), state = NULL, seed = NULL, time_ms = NULL;
    while (key) {
        BotboutJson value = botbout_json_value(key), end = value ? botbout_json_end(value) : NULL;
        if (!end) break;
        if (botbout_json_is(key, "state")) state = value;
        if (botbout_json_is(key, "seed")) seed = value;
        if (botbout_json_is(key, "time_ms")) time_ms = value;
        end = botbout_json_skip_space(end);
        key = *end == ',' ? botbout_json_skip_space(end + 1) : NULL;
    }
    botbout_export("BOTBOUT_SEED", seed);
    botbout_export("BOTBOUT_TIME_MS", time_ms);
    return state;
}

/* The state of the next turn, or NULL after the last. The state comes from the file named on the command line,
 * or else from a line of stdin, and is valid until the next call. This also seeds botbout_random_below(). */
static inline BotboutJson botbout_next_turn(int argc, char **argv) {
    const char *launch = getenv("BOTBOUT_LAUNCH");
    int is_first = botbout_turns++ == 0;
    BotboutJson state;
    if (argc > 1 && !launch) {
        if (!is_first) return NULL;
        state = botbout_json_read_file(argv[argc - 1]);
        if (!botbout_json_end(state)) state = NULL;
    } else {
        static char buffer[BUFSIZ];
        static BotboutLine line;
        BotboutJson turn;
        if (is_first && !launch) fputs("No state file is named, so turns are read from stdin.\n", stderr);
        if (is_first && fflush(stdout) == 0) setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
        /* This line tells Botbout that the bot is ready for a turn. */
        if (launch) printf("%s\027\n", botbout_marker());
        fflush(stdout);
        turn = botbout_read_line(stdin, &line);
        if (!turn && !is_first) return NULL;
        state = botbout_read_turn(turn);
    }
    if (!state || *state != '{') {
        fprintf(stderr, "ERROR: that is not a state: give a state file as the one argument\n");
        exit(1);
    }
    botbout_turn_started = botbout_now();
    botbout_chance = botbout_turn_seed();
    botbout_state = state;
    return state;
}

#endif
