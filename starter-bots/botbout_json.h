/* A small JSON reader for the C and C++ kits. You need not change or submit this file.
 *
 * It builds no tree: a value is a pointer to its first character in the text of state.json, which the referee
 * always writes as valid JSON. A missing value is NULL, and every function accepts NULL.
 *
 *     Json state = json_read_file(argv[1]);
 *     for (Json unit = json_first(json_get(state, "units")); unit; unit = json_next(unit))
 *         total += json_int(json_get(unit, "hp"));
 */
#ifndef BOTBOUT_JSON_H
#define BOTBOUT_JSON_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef const char *Json;

static inline Json json_skip_space(Json at) { return at + strspn(at, " \t\r\n"); }

/* What follows a value. */
static inline Json json_skip(Json at) {
    int depth = 0;
    if (!strchr("\"[{", *at)) return json_skip_space(at + strcspn(at, ",]} \t\r\n"));
    while (*at) {
        if (*at == '"') {
            for (at++; *at && *at != '"'; at++) at += *at == '\\' && at[1];
        } else {
            depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
        }
        if (*at) at++;
        if (depth == 0) break;
    }
    return json_skip_space(at);
}

/* The whole file as a value. Exits with a message if it cannot be read. */
static inline Json json_read_file(const char *path) {
    FILE *file = path ? fopen(path, "rb") : NULL;
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *text = size < 0 ? NULL : (char *)calloc((size_t)size + 1, 1);
    if (!text || fseek(file, 0, SEEK_SET) != 0 || fread(text, 1, (size_t)size, file) != (size_t)size) {
        fprintf(stderr, "ERROR: give a readable state file as the one argument\n");
        exit(1);
    }
    fclose(file);
    return json_skip_space(text);
}

/* The first item of an array, or the first key of an object. */
static inline Json json_first(Json value) {
    if (!value || (*value != '[' && *value != '{')) return NULL;
    value = json_skip_space(value + 1);
    return *value == ']' || *value == '}' ? NULL : value;
}

/* The value that belongs to a key of an object. */
static inline Json json_value(Json key) {
    if (!key) return NULL;
    key = json_skip(key);
    return *key == ':' ? json_skip_space(key + 1) : NULL;
}

/* The item or key after this one. */
static inline Json json_next(Json item) {
    if (!item) return NULL;
    item = json_skip(item);
    if (*item == ':') item = json_skip(json_skip_space(item + 1));
    return *item == ',' ? json_skip_space(item + 1) : NULL;
}

/* Whether a value is this string, which must need no escapes. */
static inline int json_is(Json value, const char *text) {
    size_t length = strlen(text);
    return value && *value == '"' && strncmp(value + 1, text, length) == 0 && value[length + 1] == '"';
}

static inline Json json_get(Json object, const char *name) {
    Json key = json_first(object);
    while (key && !json_is(key, name)) key = json_next(key);
    return json_value(key);
}

static inline Json json_at(Json array, int index) {
    Json item = json_first(array);
    while (item && index-- > 0) item = json_next(item);
    return item;
}

static inline int json_length(Json value) {
    int length = 0;
    for (Json item = json_first(value); item; item = json_next(item)) length++;
    return length;
}

static inline int json_is_null(Json value) { return !value || *value == 'n'; }
static inline int json_bool(Json value) { return value && *value == 't'; }
static inline double json_number(Json value) { return value ? strtod(value, NULL) : 0; }
static inline int json_int(Json value) { return (int)json_number(value); }

/* Copies a string into out, cut to fit, and returns out. Anything else gives "". */
static inline char *json_string(Json value, char *out, size_t size) {
    static const char escapes[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    size_t length = 0;
    for (Json at = value && *value == '"' ? value + 1 : ""; *at && *at != '"' && length + 1 < size; at++) {
        char letter = *at;
        if (letter == '\\' && at[1]) {
            const char *escape = strchr(escapes, letter = *++at);
            unsigned code;
            if (escape) letter = meanings[escape - escapes];
            /* The referee spells only control characters as \uXXXX; the rest is plain UTF-8. */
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
static inline void json_print_string(const char *text) {
    putchar('"');
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\') printf("\\u%04x", (unsigned)*text);
        else putchar(*text);
    }
    putchar('"');
}

/* This turn's seed, for srand(). A bot that uses it plays the same moves when a judge runs the match again. */
static inline unsigned botbout_seed(void) {
    const char *seed = getenv("BOTBOUT_SEED");
    return seed ? (unsigned)strtoull(seed, NULL, 10) : (unsigned)time(NULL);
}

#endif
