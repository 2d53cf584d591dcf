/* spawn_loop TIMES COMMAND...: the bare baseline. It spawns the command, reads its output and waits, and no more. */
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    char *no_environment[] = {NULL}, output[4096];
    for (int left = argc > 2 ? atoi(argv[1]) : 0; left > 0; left--) {
        int ends[2], status;
        pid_t child;
        posix_spawn_file_actions_t actions;
        if (pipe(ends) || posix_spawn_file_actions_init(&actions) || posix_spawn_file_actions_adddup2(&actions, ends[1], 1)) return 1;
        if (posix_spawn(&child, argv[2], &actions, NULL, argv + 2, no_environment)) return 1;
        close(ends[1]);
        while (read(ends[0], output, sizeof output) > 0) continue;
        close(ends[0]);
        posix_spawn_file_actions_destroy(&actions);
        if (waitpid(child, &status, 0) < 0 || status) return 1;
    }
}
