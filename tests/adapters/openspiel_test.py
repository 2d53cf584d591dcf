"""OpenSpiel's games and bots, played through Botbout."""

import json
import unittest

import numpy
import pyspiel
from libraries import LibraryTest, actions
from open_spiel.python.algorithms.evaluate_bots import evaluate_bots

# Its moves depend on every call that it has had, so they differ if a call is missing or out of order.
LISTENER = """
    import zlib
    import pyspiel

    class Listener(pyspiel.Bot):
        def __init__(self, player_id):
            super().__init__()
            self.seat = player_id
            self.calls = []

        def restart_at(self, state):
            self.calls.append(state.history())

        def inform_action(self, state, player, action):
            self.calls.append((state.history(), int(player), action))

        def step(self, state):
            print("thinking")
            self.calls.append(str(state))
            legal = state.legal_actions(self.seat)
            return legal[zlib.crc32(repr((self.seat, self.calls)).encode()) % len(legal)]
"""
FACTORY = """
    def get_agent_for_tournament(player_id):
        return Listener(player_id)
"""


class Matches(LibraryTest):
    def test_results_equal_those_of_evaluate_bots(self):
        games = [("dots_and_boxes(num_rows=3,num_cols=3)", FACTORY), ("oshi_zumo(coins=12,horizon=20)", "")]
        for text, factory in games:
            listener = self.write_bot("my_agent.py", LISTENER + factory)["Listener"]
            state = pyspiel.load_game(text).new_initial_state()
            returns = evaluate_bots(state, [listener(0), listener(1)], numpy.random)
            record = self.play_cleanly(f"openspiel:{text}", "my_agent.py", "my_agent.py")
            self.assertEqual(actions(record), state.history())
            self.assertEqual(record["result"]["scores"], returns)

    def test_a_bot_is_restarted_at_the_real_position_after_a_fallback(self):
        self.write_bot(
            "tracker.py",
            """
            import pyspiel

            class Tracker(pyspiel.Bot):
                def restart_at(self, state):
                    self.board = state

                def inform_action(self, state, player, action):
                    self.board.apply_action(action)

                def step(self, state):
                    assert self.board.history() == state.history()
                    if not state.history():
                        return 99
                    action = state.legal_actions()[0]
                    self.board.apply_action(action)
                    return action
            """,
        )
        self.play_cleanly("openspiel:tic_tac_toe", "tracker.py", "tracker.py", faults=["illegal"])
        self.play_cleanly("openspiel:tic_tac_toe", "starter:random", "tracker.py", "--launch=turn")

    def test_a_bot_gets_only_its_observation_where_a_state_would_leak(self):
        self.write_bot(
            "curious.py",
            """
            import pyspiel

            class Curious(pyspiel.Bot):
                def step(self, state):
                    assert state.information_state_string() and not hasattr(state, "history")
                    return state.legal_actions()[0]
            """,
        )
        self.play_cleanly("openspiel:liars_dice", "curious.py", "starter:random")
        self.assertNotIn("history", json.loads(self.botbout("show", "match.json", "--turn=1", "--state")))

    def test_only_games_with_safe_states_have_a_simulator(self):
        self.write(
            "asker.py",
            "import os\n"
            "from botbout_core import play\n"
            "from botbout_simulator import load\n"
            "def choose(state):\n"
            "    assert ('BOTBOUT_SIMULATOR' in os.environ) == ('history' in state)\n"
            "    return load(state).moves()[0] if 'history' in state else {'action': state['legal_actions'][0]}\n"
            "play(choose)\n",
        )
        for name in ["leduc_poker", "liars_dice"]:
            self.play_cleanly(f"openspiel:{name}", "asker.py", "starter:random")

    def test_the_search_bot_passes_check(self):
        for name in ["kuhn_poker", "matrix_rps"]:
            self.botbout("new", f"openspiel:{name}", name, "--search")
            self.botbout("check", name, "--matches=1", "--move-time=200ms")

    def test_a_copy_in_the_simulator_does_not_load_the_game_again(self):
        # Quoridor prints a warning each time that it is loaded, which would fill a searching bot's output.
        self.write(
            "copier.py",
            "import sys\n"
            "from botbout_core import play\n"
            "from botbout_simulator import load\n"
            "def choose(state):\n"
            "    root = load(state)\n"
            "    print('copying', file=sys.stderr, flush=True)\n"
            "    return max(root.moves(), key=lambda move: root.after(move).playouts(3)['points'][root.seat])\n"
            "play(choose)\n",
        )
        record = self.play_cleanly("openspiel:quoridor(board_size=3)", "copier.py", "starter:random")
        before, _, after = record["turns"][0]["stderr"].partition("copying")
        self.assertIn("Warning", before)
        self.assertNotIn("Warning", after)

    def test_the_searching_starters_play(self):
        record = self.play_cleanly("openspiel:nim(pile_sizes=1;2;4)", "starter:mcts", "starter:mcts")
        self.assertEqual(record["result"]["places"], [1, 2])
        self.play_cleanly("openspiel:leduc_poker", "starter:ismcts", "starter:ismcts")

    def test_the_kits_play_and_captions_name_the_moves(self):
        self.botbout("new", "openspiel:tic_tac_toe", "in-python")
        self.botbout("new", "openspiel:tic_tac_toe", "in-js", "--lang", "js")
        first = actions(self.play_cleanly("openspiel:tic_tac_toe", "in-python", "in-js"))[0]
        self.assertIn(f"in-python: x({first // 3},{first % 3})", self.botbout("show", "match.json"))

    def test_every_command_takes_the_game(self):
        self.assert_every_command_works("openspiel:kuhn_poker")

    def test_a_game_that_cannot_be_played_is_refused_with_the_reason(self):
        reasons = {"tic_tac_tow": "`tic_tac_toe`", "go(size=9)": "board_size", "mfg_garnet": "mean-field"}
        for text, reason in reasons.items():
            self.assertIn(reason, self.botbout("play", f"openspiel:{text}", "starter:random", succeeds=False))


if __name__ == "__main__":
    unittest.main()
