/* Uses every call of the C kit's simulator, and plays the move whose playouts score best. */
#include "botbout_simulator.h"

int main(int argc, char **argv) {
    while (botbout_next_turn(argc, argv)) {
        BotboutPosition root = botbout_load(1), copy = botbout_copy(root);
        char *moves = botbout_moves(root, 10), *some = botbout_random_moves(root, 1), *state = botbout_state_of(copy);
        if (botbout_play(&copy, "{\"action\": 7}") || !botbout_play(&copy, botbout_json_first(some))) return 1;
        BotboutJson best = botbout_json_first(moves);
        double most = -1e9;
        for (BotboutJson move = best; move; move = botbout_json_next(move)) {
            double score = botbout_playouts(botbout_after(root, move), 2, 6).scores[root.seat];
            if (score > most) most = score, best = move;
        }
        fprintf(stderr, "%d moves, seat %d then %d, N=%g\n", botbout_json_length(moves), root.seat, copy.seat, botbout_param("N", 1));
        printf("%.*s\n", (int)(botbout_json_end(best) - best), best);
        botbout_drop(copy);
        free(moves), free(some), free(state);
    }
    return 0;
}
