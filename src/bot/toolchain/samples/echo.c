/* Prints the file that its argument names. */
#include <stdio.h>

int main(int argc, char **argv) {
    FILE *state = argc > 1 ? fopen(argv[1], "r") : NULL;
    for (int byte; state && (byte = getc(state)) != EOF;) putchar(byte);
    return !state;
}
