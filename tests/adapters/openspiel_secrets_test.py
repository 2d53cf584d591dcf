"""The leak test: two OpenSpiel matches that look the same to a seat send it the same bytes, and show it the same view.

It imports the adapter's rules, because it has to choose the chance outcomes.
"""

import itertools
import sys
import unittest
from pathlib import Path
from random import Random
from unittest import mock

GAMES = Path(__file__).resolve().parents[2] / "games"
sys.path[:0] = [str(GAMES / "adapters/openspiel"), str(GAMES)]

import botbout_rules  # noqa: E402
import pyspiel  # noqa: E402
import spiel_games  # noqa: E402
from rules import OpenSpiel  # noqa: E402
from spiel_games import Access, access_to, load_game, replay  # noqa: E402

LIMIT_POKER = (
    "universal_poker(betting=limit,numPlayers=2,numRounds=2,blind=1 2,raiseSize=2 4,firstPlayer=2 1,maxRaises=2 2,"
    "numSuits=2,numRanks=6,numHoleCards=2,numBoardCards=0 2)"
)
RESAMPLED = [
    *spiel_games.SAFE_TO_RESAMPLE,
    "kuhn_poker(players=4)",
    "leduc_poker(players=3)",
]
OBSERVED = ["blackjack", "dark_chess", "coop_box_pushing", "hanabi", "kriegspiel", "liars_dice", "phantom_ttt"]
MATCHES = 6
TURNS_PER_MATCH = 6
CHANGES_PER_TURN = 25
LONGEST_HISTORY = 120


def random_history(game, chance):
    state = game.new_initial_state()
    while not state.is_terminal() and len(state.history()) < LONGEST_HISTORY:
        if state.is_simultaneous_node():
            state.apply_actions([chance.choice(state.legal_actions(seat)) for seat in range(game.num_players())])
        else:
            state.apply_action(chance.choice(state.legal_actions()))
    return state.history()


def experience(game, history, seat):
    """All that the seat has seen and done, by OpenSpiel's own account. It is None unless the seat is to move."""
    has_information_state = "information_state_string" in spiel_games.provided_views(game)
    state = game.new_initial_state()
    seen = []
    for step in replay(state, history):
        movers = range(game.num_players()) if state.is_simultaneous_node() else [state.current_player()]
        if state.is_terminal() or len(step) < len(movers):
            return None
        for mover, action in zip(movers, step):
            if action not in (state.legal_actions() if state.is_chance_node() else state.legal_actions(mover)):
                return None
            if mover == seat:
                seen.append((None if has_information_state else state.observation_string(seat), action))
    if state.is_terminal() or state.is_chance_node() or not state.legal_actions(seat):
        return None
    now = state.information_state_string(seat) if has_information_state else state.observation_string(seat)
    return seen, now, state.legal_actions(seat)


def changed(game, history, chance):
    """The history with one action replaced, or with two actions exchanged wherever they occur."""
    other = list(history)
    index = chance.randrange(len(history))
    if chance.random() < 0.5:
        exchange = {history[index]: chance.choice(history)}
        exchange.update({new: old for old, new in exchange.items()})
        return [exchange.get(action, action) for action in history]
    state = game.new_initial_state()
    for _step in replay(state, history):
        if len(state.history()) >= index and not state.is_simultaneous_node():
            other[len(state.history())] = chance.choice(state.legal_actions())
            break
    return other


def twins(game):
    """Pairs of different histories that a seat cannot tell apart. They are found without OpenSpiel's resampling."""
    chance = Random(1)
    for _ in range(MATCHES):
        whole = random_history(game, chance)
        turns = [(length, seat) for length in range(1, len(whole)) for seat in range(game.num_players())]
        chance.shuffle(turns)
        tried = 0
        for length, seat in turns:
            history = whole[:length]
            seen = experience(game, history, seat)
            if seen is None:
                continue
            others = {tuple(changed(game, history, chance)) for _ in range(CHANGES_PER_TURN)} - {tuple(history)}
            yield from ((seat, history, other) for other in map(list, others) if experience(game, other, seat) == seen)
            tried += 1
            if tried == TURNS_PER_MATCH:
                break


def given_to(seat, text, game, history):
    """The seat's state and picture, after the adapter's rules have played `history`."""
    match = OpenSpiel()
    options = {"game": text, "tensors": True}
    botbout_rules.configure(match, {"seats": game.num_players(), "seed": hash(tuple(history)), "options": options})
    actions = list(history)
    match.random = mock.Mock(choices=lambda *_outcomes: [actions.pop(0)])
    match.start()
    while actions:
        match.play({mover: {"action": actions.pop(0)} for mover in match.due()})
    return {**match.state(seat), "picture": botbout_rules.picture(match, seat)}


def leaking_keys(text):
    """The keys that tell a pair of twins apart, and the number of pairs."""
    game = load_game(text)
    keys = set()
    pairs = 0
    for seat, history, other in twins(game):
        first, second = (given_to(seat, text, game, actions) for actions in (history, other))
        encode = botbout_rules.ENCODER.encode
        keys.update(key for key in first if encode(first[key]) != encode(second[key]))
        pairs += 1
    return keys, pairs


class Secrets(unittest.TestCase):
    def assert_no_leak(self, games, access):
        for text in games:
            with self.subTest(text):
                self.assertIs(access_to(text), access)
                keys, pairs = leaking_keys(text)
                self.assertGreater(pairs, 0)
                self.assertEqual(keys, set())

    def test_a_resampled_history_depends_only_on_what_the_seat_knows(self):
        self.assert_no_leak(RESAMPLED, Access.RESAMPLED_STATE)

    def test_a_resampled_history_looks_the_same_to_the_seat(self):
        for text in RESAMPLED:
            game = load_game(text)
            for seat, history, _other in itertools.islice(twins(game), 20):
                guess = given_to(seat, text, game, history)["history"]
                self.assertEqual(experience(game, guess, seat), experience(game, history, seat), text)

    def test_other_games_send_only_the_seats_observation(self):
        self.assert_no_leak(OBSERVED, Access.NO_STATE)

    def test_the_leak_test_catches_a_game_whose_samples_depend_on_the_real_deal(self):
        with mock.patch.dict(spiel_games.SAFE_TO_RESAMPLE, oh_hell=set()):
            self.assertEqual(leaking_keys("oh_hell()")[0], {"history"})

    def test_no_state_is_given_where_it_would_reveal_a_word_or_a_seed(self):
        for text in ["python_hangman", "stones_and_gems", "leduc_poker(action_mapping=true)"]:
            self.assertIs(access_to(text), Access.NO_STATE, text)

    def test_no_state_is_given_where_resampling_would_leak_or_crash(self):
        three_players = LIMIT_POKER.replace("numPlayers=2", "numPlayers=3").replace("blind=1 2", "blind=1 2 0")
        self.assert_no_leak([LIMIT_POKER, three_players, pyspiel.hunl_game_string("fcpa")], Access.NO_STATE)


if __name__ == "__main__":
    unittest.main()
