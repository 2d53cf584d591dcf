"""The CodinGame adapter, against the stand-in referee in codingame/."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from playing import AdapterTest

GAME = "codingame:referee"
ECHO = """\
import sys
print(input(), file=sys.stderr)
while True:
    card = input()
    print(card, file=sys.stderr)
    print({})
"""
CUP = """\
game = "codingame:../referee"
bots = ["../low.py", "../high.py"]
stage = [{ format = "round-robin", matches = 1 }]
"""


class CodinGameTest(AdapterTest):
    @classmethod
    def setUpClass(cls):
        cls.build = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.build)
        sources = Path(__file__).with_name("codingame").glob("*.java")
        subprocess.run(["javac", "-d", cls.build / "classes", *sources], check=True)
        shutil.make_archive(cls.build / "game", "zip", cls.build / "classes")

    def setUp(self):
        super().setUp()
        self.write("referee/config/config.ini", "min_players=2\nmax_players=3\ntype=multi")
        self.write("referee/config/level2/welcome_en.html", "")
        shutil.copy(self.build / "game.zip", self.folder / "referee/game.jar")
        self.write("low.py", ECHO.format(1))
        self.write("high.py", ECHO.format(5))

    def test_the_config_gives_the_seats_and_the_league(self):
        record = self.play(GAME, "low.py", "high.py", "low.py")
        self.assertEqual(record["result"]["scores"], [2, 10, 2])
        self.assertEqual(record["turns"][0]["stderr"], "league 2\ncard 1\n")

    def test_a_lone_record_finds_its_jar(self):
        record = self.play("codingame:referee/game.jar", "low.py", "high.py", league=1)
        self.assertEqual(record["turns"][0]["stderr"], "league 1\ncard 1\n")
        self.assertEqual(record["own_game"]["source"], f"codingame:{self.folder.resolve()}/referee/game.jar")
        self.assertIn("identical", self.botbout("rerun", "match.json"))
        with (self.folder / "referee/game.jar").open("ab") as jar:
            jar.write(b"\0")
        self.assertIn("has changed", self.botbout("verify", "match.json", succeeds=False))

    def test_a_javascript_bot_has_codingames_globals(self):
        if not shutil.which("node") and os.environ.get("CI") != "true":
            self.skipTest("node is not installed")
        self.write("site.js", "readline();\nwhile (true) { printErr('hi'); print(readline().split(' ')[1]); }")
        self.assertEqual(self.play(GAME, "low.py", "site.js")["result"]["scores"], [2, 4])

    def test_a_fault_is_the_referees_timeout(self):
        self.write("slow.py", ECHO.format("__import__('time').sleep(60)"))
        record = self.play(GAME, "low.py", "slow.py")
        self.assertEqual(record["result"]["scores"], [1, -1])
        self.assertEqual(record["turns"][1]["fault"]["kind"], "timeout")
        # The referee allows 700 ms, and the first turn has another second.
        self.assertIn("1.7s", record["turns"][1]["fault"]["message"])

    def test_a_reply_stays_one_line_for_java(self):
        self.write("chatty.py", ECHO.format(r"'2\u2028hello\x85there'"))
        self.assertEqual(self.play(GAME, "chatty.py", "low.py")["result"]["scores"], [4, 2])

    def test_a_failure_of_the_referee_blames_no_bot(self):
        self.write("fail.py", ECHO.format("'FAIL'"))
        message = self.botbout("play", GAME, "fail.py", "low.py", succeeds=False)
        self.assertIn("a bug in the referee", message)
        self.assertIn("no bot's fault", message)

    def test_a_seat_sees_nothing_of_the_other_card(self):
        def views(cards):
            self.play(GAME, "low.py", "high.py", parameters=f'{{"cards": "{cards}"}}')
            return self.input_of(0), "\n".join(self.replay("--seat=0")), "\n".join(self.replay())

        first, second = views("4 777"), views("4 888")
        self.assertEqual(first[:2], second[:2])
        self.assertIn("card 4", first[1])
        self.assertIn("low moves, and the cards are 4 777", first[2])

    def test_a_run_and_its_pack_outlive_the_referees_folder(self):
        self.write("event/cup.toml", CUP)
        self.botbout("run", "event/cup.toml", "--out", "run")
        self.botbout("pack", "event/cup.toml", "--to", "pack")
        shutil.rmtree(self.folder / "referee")
        self.botbout("verify", "run")
        self.assertEqual(self.play("pack", "high.py", "low.py")["result"]["scores"], [10, 2])

    def test_a_season_verifies_and_gives_feedback(self):
        self.write("event/cup.toml", CUP + "season = { matches = 2 }\n")
        self.assertRegex(self.botbout("season", "event/cup.toml", "--out=season"), r"(?s)high.*low")
        self.botbout("verify", "season")
        self.botbout("feedback", "season", "--to=feedback")
        self.assertTrue((self.folder / "feedback/low.html").is_file())

    def test_init_and_new_remember_the_referee(self):
        self.botbout("init", GAME, "--dir", "cup")
        written = (self.folder / "cup/tournament.toml").read_text()
        self.assertIn(f'game = "codingame:{self.folder.resolve()}/referee"', written)
        self.botbout("new", GAME, "mine")
        bot = self.folder / "mine/bot.py"
        bot.write_text(bot.read_text().replace("WAIT", "3"))
        self.assertIn("No fault", self.botbout("check", "mine", "--matches", "1"))

    def test_a_submission_inside_the_referees_folder_is_refused(self):
        self.write("referee/team.py", ECHO.format(1))
        self.write("event/cup.toml", CUP.replace("../low.py", "../referee/team.py"))
        self.assertIn("team.py", self.botbout("run", "event/cup.toml", succeeds=False))

    def test_a_wrong_path_says_what_to_name(self):
        self.assertIn("codingame:PATH", self.botbout("init", "codingame:nowhere", succeeds=False))
        self.assertIn("Referee.class", self.botbout("init", "codingame:low.py", succeeds=False))


if __name__ == "__main__":
    unittest.main()
