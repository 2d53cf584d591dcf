"""A running CodinGame referee. It speaks in blocks: a line `[[NAME] count]`, and then that many lines."""

from __future__ import annotations

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

HEADER = re.compile(r"\[\[(\w+)\] ?(\d+)\]")
JAVA_OPTIONS = [
    "-Xmx1g",
    "-XX:+UseSerialGC",
    "-XX:ActiveProcessorCount=1",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    # Guice and Gson need these packages to be open, and Java 8 does not know the option.
    "-XX:+IgnoreUnrecognizedVMOptions",
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    "--add-opens=java.base/java.util=ALL-UNNAMED",
    "-Djava.io.tmpdir=.",
    "-Djava.awt.headless=true",
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Dorg.apache.commons.logging.Log=org.apache.commons.logging.impl.NoOpLog",
    "-Dgame.mode=multi",
]


@dataclass
class Request:
    """The referee's request for one bot's output."""

    seat: int
    text: str
    line_count: int
    time_ms: int


def block(name: str, lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in [f"[[{name}] {len(lines)}]", *lines])


class SdkReferee:
    """One JVM, which plays one match."""

    def __init__(self, league: int, seats: int, parameters: list[str]) -> None:
        jars = sorted(str(jar) for jar in Path(__file__).with_name("engine").rglob("*.jar"))
        command = [os.environ["BOTBOUT_RUNTIME_JAVA"], *JAVA_OPTIONS, f"-Dleague.level={league}"]
        command += ["-cp", os.pathsep.join(jars), "com.codingame.gameengine.core.RefereeMain"]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", errors="replace"
        )
        self.request: Request | None = None
        self.scores = [0.0] * seats
        self.summary: list[str] = []
        self.wants_times = False
        self.exchange(block("INIT", [str(seats), *parameters]))

    def send_output(self, lines: list[str]) -> None:
        # A replay must repeat the time that a bot took, so the referee is told that it took none.
        self.exchange(block("SET_PLAYER_OUTPUT", ["0", *lines] if self.wants_times else lines))

    def send_timeout(self) -> None:
        self.exchange(block("SET_PLAYER_TIMEOUT", []))

    def stop(self) -> None:
        self.process.kill()
        self.process.communicate()

    def exchange(self, message: str) -> None:
        """Send a message, and read up to the next request or the end of the match."""
        assert self.process.stdin
        # One write, because a referee whose match is over exits without reading the second block.
        self.process.stdin.write(message + block("GET_GAME_INFO", []))
        self.process.stdin.flush()
        text = ""
        while True:
            name, lines = self.read_block()
            if name == "NEXT_PLAYER_INPUT":
                text = "".join(f"{line}\n" for line in lines)
            elif name == "NEXT_PLAYER_INFO":
                self.request = Request(int(lines[0]), text, int(lines[1]), int(lines[2]))
                return
            elif name == "SCORES":
                for seat, score in map(str.split, lines):
                    self.scores[int(seat)] = int(score)
                self.request = None
                return
            elif name == "SUMMARY":
                self.summary += lines
            elif name == "MONITORING":
                self.wants_times = True
            elif name == "FAIL":
                raise SystemExit("the referee failed: " + "\n".join(lines[:8]))

    def read_block(self) -> tuple[str, list[str]]:
        output = self.process.stdout
        assert output
        # The JVM prints its own warnings to stdout.
        for line in output:
            header = HEADER.fullmatch(line.strip())
            if header:
                return header[1], [output.readline().rstrip("\n") for _ in range(int(header[2]))]
        raise SystemExit(f"the referee exited with code {self.process.wait()} before the end of the match")
