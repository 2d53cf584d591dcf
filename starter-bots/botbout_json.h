/* Short names for the JSON reader in botbout_core.h, which describes each. You need not change or submit this file.
 *
 *     Json state = json_read_file(argv[1]);
 *     for (Json unit = json_first(json_get(state, "units")); unit; unit = json_next(unit))
 *         total += json_int(json_get(unit, "hp"));
 */
#ifndef BOTBOUT_JSON_H
#define BOTBOUT_JSON_H

#include "botbout_core.h"

typedef BotboutJson Json;

#define json_skip_space botbout_json_skip_space
#define json_skip botbout_json_skip
#define json_read_file botbout_json_read_file
#define json_first botbout_json_first
#define json_value botbout_json_value
#define json_next botbout_json_next
#define json_is botbout_json_is
#define json_get botbout_json_get
#define json_at botbout_json_at
#define json_length botbout_json_length
#define json_is_null botbout_json_is_null
#define json_bool botbout_json_bool
#define json_number botbout_json_number
#define json_int botbout_json_int
#define json_string botbout_json_string
#define json_print_string botbout_json_print_string

/* This turn's seed, for srand(). A bot that uses it plays the same moves when a judge runs the match again. */
static inline unsigned botbout_seed(void) { return (unsigned)botbout_turn_seed(); }

#endif
