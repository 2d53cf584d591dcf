/* The least that plays legal Battleship: it stacks its ships, and shoots the first cell that it has not tried.
   Without an argument it plays a whole match from stdin. -DBURN_MS=N has it use that much CPU time in each turn. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static void answer(const char *state) {
#ifdef BURN_MS
    for (clock_t end = clock() + BURN_MS * (CLOCKS_PER_SEC / 1000); clock() < end;) continue;
#endif
    int ships = 0, cell = 0;
    for (const char *at = state; (at = strstr(at, "coordinates")); at++) ships++;
    const char *grid = strstr(state, "opponent_grid");
    if (!grid) {
        puts("{\"abilitySelect\":[\"SP\",\"RF\"]}");
    } else if (ships < 4) {
        printf("{\"placement\":{\"cell\":[%d,0],\"direction\":\"H\"}}\n", 2 * ships);
    } else {
        for (; *grid != 'N'; grid++) cell += *grid == 'H' || *grid == 'M';
        printf("{\"combat\":{\"cell\":[%d,%d],\"ability\":{\"None\":{}}}}\n", cell / 8, cell % 8);
    }
}

int main(int argc, char **argv) {
    static char state[4096];
    if (argc == 1) {
        while (fgets(state, sizeof state, stdin)) answer(state);
        return 0;
    }
    if (read(open(argv[1], O_RDONLY), state, sizeof state - 1) < 0) return 1;
    answer(state);
}
