import os
import time

from botbout_rules import Illegal, Rules, lines, serve, until

# The kit redirects stdout to stderr once it starts.
PROTOCOL = open(os.dup(1), "w")  # noqa: SIM115


class Tally(Rules):
    def start(self):
        self.tick, self.sums = 1, [0] * self.seats
        self.secrets = [self.random.randrange(1000) for _ in self.sums]

    def due(self):
        return list(range(self.seats)) if self.tick <= self.options["ticks"] else []

    def state(self, seat):
        shown = self.secrets if self.options["sabotage"] == "leak" else self.secrets[seat]
        return {"tick": self.tick, "sums": self.sums, "secret": shown}

    def check(self, seat, move):
        if move < 0:
            raise Illegal("that is negative")

    def random_move(self, seat, chance):
        return 0

    def play(self, moves):
        for seat, move in moves.items():
            self.sums[seat] += move
        self.tick += 1

    def scores(self):
        return self.sums

    def picture(self, viewer):
        if self.options["sabotage"] == "twice":
            print('{"text": "once"}', file=PROTOCOL, flush=True)
            time.sleep(0.05)
        return f"Sums: {self.sums}"

    def disguise(self, seat, chance):
        self.secrets = [old if other == seat else chance.randrange(1000) for other, old in enumerate(self.secrets)]

    def prompt(self, seat, fresh):
        greeting = [until("hello\n", "^ready$")] if fresh else []
        news = lines(f"fault {self.faults.get(seat)} banks {self.clocks['banks_ms']}\n", 0)
        return [*greeting, news, lines("name\n", 2), until(f"go {self.tick}\n", "^move ")]

    def read(self, seat, replies):
        if replies[-3:-1] != ["", "two\nlines\n"]:
            raise Illegal(f"out of step: {replies}")
        return int(replies[-1].split()[-1])


serve(Tally)
