"""The behaviour of battleship_api that entries written for the Code Clash kit depend on."""

from __future__ import annotations

import contextlib
import io
import json
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

KIT = Path(__file__).resolve().parents[2] / "starter-bots" / "battleship" / "python"
sys.path.insert(0, str(KIT))

import battleship_api as api  # noqa: E402

BOT = api.BattleshipBotAPI()
BOARD = {(row, col) for row in range(8) for col in range(8)}


def grid(mark: str) -> list[list[str]]:
    return [[mark] * 8 for _ in range(8)]


def with_ships(count: int) -> dict[str, Any]:
    """A state whose first `count` ships lie two rows apart along the left edge."""
    ships = [
        {"name": name, "coordinates": [list(cell) for cell in BOT._get_ship_cells(name, 2 * n, 0, "H")], "hits": []}
        for n, name in enumerate(api.SHIP_TYPES[:count])
    ]
    return {"player_ships": ships, "player_grid": grid("N"), "opponent_grid": grid("N")}


def play(bot_class: type[api.BattleshipBotAPI], state: dict[str, Any]) -> Any:
    """The move that run_bot prints."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "state.json")
        path.write_text(json.dumps(state))
        with mock.patch.object(sys, "argv", ["bot", str(path)]), contextlib.redirect_stdout(io.StringIO()) as out:
            api.run_bot(bot_class)
    return json.loads(out.getvalue())


def launch(source: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    """Runs an entry in an interpreter of its own, without the imports of site packages."""
    command = [sys.executable, "-BS", "-c", f"from battleship_api import *\n{source}", *arguments]
    return subprocess.run(command, cwd=KIT, capture_output=True, text=True, check=False)


class Module(unittest.TestCase):
    def test_constants_have_the_competitions_values(self) -> None:
        self.assertEqual(api.BOARD_SIZE, 8)
        self.assertEqual(api.SHIP_TYPES, ["ship_1x4", "ship_1x3", "ship_2x3", "ship_1x2"])
        self.assertEqual([api.SHIP_SIZES[name] for name in api.SHIP_TYPES], [(1, 4), (1, 3), (2, 3), (1, 2)])
        self.assertEqual(api.ABILITY_CODES, ["SP", "RF", "SD", "HS"])

    def test_a_star_import_brings_json_random_and_sys(self) -> None:
        self.assertEqual(launch("print(json.__name__, random.__name__, sys.__name__)").stdout, "json random sys\n")

    def test_the_starter_bot_loads_no_slow_module(self) -> None:
        done = launch("import battleship_bot; print({'typing', 'traceback'} & set(sys.modules))")
        self.assertEqual(done.stdout, "set()\n")


class Helpers(unittest.TestCase):
    def setUp(self) -> None:
        random.seed(0)

    def test_ship_cells_run_from_the_corner_along_the_length(self) -> None:
        self.assertEqual(BOT._get_ship_cells("ship_1x3", 5, 7, "V"), [(5, 7), (6, 7), (7, 7)])
        self.assertEqual(BOT._get_ship_cells("ship_2x3", 1, 2, "H"), [(1, 2), (1, 3), (1, 4), (2, 2), (2, 3), (2, 4)])
        self.assertEqual(BOT._get_ship_cells("ship_2x3", 1, 2, "V"), [(1, 2), (2, 2), (3, 2), (1, 3), (2, 3), (3, 3)])

    def test_a_ship_past_the_far_edge_or_of_no_known_name_has_no_cells(self) -> None:
        for arguments in [("ship_1x4", 0, 5, "H"), ("ship_2x3", 7, 0, "H"), ("ship_2x3", 0, 7, "V"), ("x", 0, 0, "H")]:
            self.assertEqual(BOT._get_ship_cells(*arguments), [], arguments)

    def test_a_placement_is_valid_unless_a_cell_is_taken(self) -> None:
        self.assertTrue(BOT._is_valid_placement([(0, 0)], {(0, 1)}))
        self.assertTrue(BOT._is_valid_placement([], {(0, 1)}))
        self.assertFalse(BOT._is_valid_placement([(0, 0), (0, 1)], {(0, 1)}))

    def test_placed_coordinates_are_a_set_of_tuples(self) -> None:
        self.assertEqual(BOT._get_placed_coordinates(with_ships(1)), {(0, 0), (0, 1), (0, 2), (0, 3)})
        self.assertEqual(BOT._get_placed_coordinates({}), set())

    def test_a_random_placement_finds_the_only_room_or_is_none(self) -> None:
        taken = BOARD - {(6, 7), (7, 7)}
        expected = {"placement": {"name": "ship_1x2", "cell": [6, 7], "direction": "V"}}
        self.assertEqual(BOT._get_random_placement("ship_1x2", taken), expected)
        self.assertIsNone(BOT._get_random_placement("ship_1x3", taken))
        self.assertIsNone(BOT._get_random_placement("x", set()))

    def test_the_next_ship_is_the_first_that_is_not_placed(self) -> None:
        self.assertEqual([BOT._get_next_ship_to_place(with_ships(n)) for n in range(5)], [*api.SHIP_TYPES, None])
        self.assertEqual(BOT._get_next_ship_to_place({"player_ships": [{"name": "ship_1x3"}]}), "ship_1x4")

    def test_available_cells_are_lists_of_the_n_cells_row_by_row(self) -> None:
        marks = grid("M")
        marks[5][1], marks[2][6], marks[0][0], marks[0][1] = "N", "N", "B", "H"
        self.assertEqual(BOT._get_available_cells(marks), [[2, 6], [5, 1]])

    def test_abilities_are_listed_whatever_their_info(self) -> None:
        state = {
            "player_abilities": [{"ability": "SP", "info": {"SP": []}}, {"ability": "RF", "info": {"None": {}}}],
            "opponent_abilities": [{"ability": "SD", "info": {"SD": {}}}],
        }
        self.assertEqual(BOT._get_available_abilities(state), ["SP", "RF"])
        self.assertEqual(BOT._get_opponent_abilities(state), ["SD"])

    def test_grids_and_ships_come_from_the_state(self) -> None:
        state = {**with_ships(2), "player_grid": grid("H"), "opponent_grid": grid("M")}
        self.assertIs(BOT._get_own_grid(state), state["player_grid"])
        self.assertIs(BOT._get_opponent_grid(state), state["opponent_grid"])
        self.assertIs(BOT._get_own_ships(state), state["player_ships"])

    def test_what_is_missing_reads_as_empty_and_may_be_changed(self) -> None:
        for read_list in (BOT._get_own_ships, BOT._get_available_abilities, BOT._get_opponent_abilities):
            self.assertEqual(read_list({}), [])
        for read_grid in (BOT._get_own_grid, BOT._get_opponent_grid):
            marks = read_grid({})
            marks[0][0] = "H"
            self.assertEqual((marks[1][0], read_grid({})), ("N", grid("N")))


class RunBot(unittest.TestCase):
    def setUp(self) -> None:
        random.seed(0)

    def test_the_default_strategies_answer_each_phase(self) -> None:
        self.assertEqual(len(set(play(api.BattleshipBotAPI, {})["abilitySelect"]) & set(api.ABILITY_CODES)), 2)
        for count, name in enumerate(api.SHIP_TYPES):
            self.assertEqual(play(api.BattleshipBotAPI, with_ships(count))["placement"]["name"], name)
        state = {**with_ships(4), "opponent_grid": grid("M")}
        self.assertIn(tuple(play(api.BattleshipBotAPI, state)["combat"]["cell"]), BOARD)
        state["opponent_grid"][3][4] = "N"
        self.assertEqual(play(api.BattleshipBotAPI, state), {"combat": {"cell": [3, 4], "ability": {"None": {}}}})

    def test_an_entry_may_skip_init_and_give_any_other_helper_other_arguments(self) -> None:
        helpers = {name for name in vars(api.BattleshipBotAPI) if name.startswith(("_get", "_is"))}
        members: dict[str, Any] = {name: lambda: None for name in helpers - {"_get_next_ship_to_place"}}
        members["__init__"] = lambda self: None
        members["ability_selection"] = lambda self: ("HS", "RF")
        members["place_ship_strategy"] = lambda self, name, state: [name, len(state["player_ships"])]
        members["combat_strategy"] = lambda self, state: "printed as it is"
        entry = type("Entry", (api.BattleshipBotAPI,), members)
        self.assertEqual(play(entry, {}), {"abilitySelect": ["HS", "RF"]})
        self.assertEqual(play(entry, with_ships(2)), ["ship_2x3", 2])
        self.assertEqual(play(entry, with_ships(4)), "printed as it is")

    def test_a_random_placement_does_not_depend_on_overridden_helpers(self) -> None:
        overrides = dict.fromkeys(["_get_ship_cells", "_is_valid_placement"], lambda self: None)
        entry = type("Entry", (api.BattleshipBotAPI,), overrides)
        self.assertEqual(play(entry, with_ships(0))["placement"]["name"], "ship_1x4")

    def test_a_failure_prints_its_traceback_then_one_error_line_and_exits_1(self) -> None:
        entry = "class Entry(BattleshipBotAPI):\n def ability_selection(self): raise ValueError('a\\nb')\n"
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "state.json")
            path.write_text("{}")
            done = launch(entry + "run_bot(Entry)", str(path))
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertTrue(done.stderr.startswith("Traceback"), done.stderr)
        self.assertEqual(done.stderr.splitlines()[-1], "ERROR: ValueError: a b")

    def test_a_missing_argument_or_state_file_is_an_error(self) -> None:
        for arguments in [(), ("no-such-state.json",)]:
            done = launch("run_bot(BattleshipBotAPI)", *arguments)
            self.assertEqual((done.returncode, done.stdout), (1, ""))
            self.assertTrue(done.stderr.splitlines()[-1].startswith("ERROR: "), done.stderr)


if __name__ == "__main__":
    unittest.main()
