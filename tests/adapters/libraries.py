"""Helpers for the tests of game libraries, whose own runners are called in the test's process."""

import runpy
import textwrap

from playing import AdapterTest


class LibraryTest(AdapterTest):
    def write_bot(self, name, source):
        """Returns the bot's global variables, for the library's own runner."""
        self.write(name, textwrap.dedent(source))
        return runpy.run_path(str(self.folder / name))

    def play_cleanly(self, *arguments, faults=(), **rules):
        """Plays a match that must have exactly these kinds of fault."""
        record = self.play(*arguments, **rules)
        found = [turn["fault"] for turn in record["turns"] if "fault" in turn]
        self.assertEqual([fault["kind"] for fault in found], list(faults), found[:1])
        return record


def actions(record):
    return [turn["move"]["action"] for turn in record["turns"]]
