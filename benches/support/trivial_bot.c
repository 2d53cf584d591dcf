/* The least that plays legal Battleship: it stacks its ships, and shoots the first cell that it has not tried. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
    static char state[4096];
    if (argc != 2 || read(open(argv[1], O_RDONLY), state, sizeof state - 1) < 0) return 1;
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
