/* pipe_loop TIMES: the bare baseline. It wakes a child, sends it 64 bytes, reads them back, and stops it. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    char line[64] = {0};
    int there[2], back[2];
    if (argc != 2 || pipe(there) || pipe(back)) return 1;
    pid_t child = fork();
    if (child < 0) return 1;
    if (child == 0) {
        close(there[1]);
        while (read(there[0], line, sizeof line) > 0 && write(back[1], line, sizeof line) > 0) continue;
        return 0;
    }
    int left = atoi(argv[1]);
    for (; left > 0; left--) {
        kill(child, SIGCONT);
        if (write(there[1], line, sizeof line) < 0 || read(back[0], line, sizeof line) <= 0) break;
        kill(child, SIGSTOP);
    }
    kill(child, SIGKILL);
    return left;
}
