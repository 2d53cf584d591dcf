from botbout_rules import Illegal, Rules, lines, serve, until


class Digits(Rules):
    """The seats take turns to name a digit, and the higher sum wins."""

    def start(self):
        self.turn, self.sums = 0, [0, 0]

    def due(self):
        return [self.turn % 2] if self.turn < 6 else []

    def legal(self, seat):
        return list(range(10))

    def prompt(self, seat, fresh):
        greeting = [until("hello\n", "^ready$")] if fresh else []
        return [*greeting, lines(f"turn {self.turn}\n", 1)]

    def read(self, seat, replies):
        if not replies[-1].strip().isdigit():
            raise Illegal("reply with a digit")
        return int(replies[-1])

    def play(self, moves):
        self.sums[self.turn % 2] += moves[self.turn % 2]
        self.turn += 1

    def scores(self):
        return self.sums


serve(Digits)
