"""A seat scores its own number in each round. In a zero-sum game, it also pays the others' numbers."""

from botbout_rules import Forfeit, Rules, serve


class Chips(Rules):
    def start(self):
        self.round = 0
        self.bids = [0] * self.seats
        self.bids[0] = self.random.randint(0, self.options["luck"])
        self.times = int(self.options["times"])

    def due(self):
        return list(range(self.seats)) if self.round < self.options["rounds"] else []

    def state(self, seat):
        return {"round": self.round, "times": self.times}

    def check(self, seat, move):
        pass

    def random_move(self, seat, chance):
        return 0

    def on_fault(self, seat, fault, chance):
        if self.options["strict"]:
            raise Forfeit
        return 0

    def play(self, moves):
        self.round += 1
        for seat, bid in moves.items():
            self.bids[seat] += bid

    def scores(self):
        if self.options["zero_sum"] and self.seats > 1:
            return [self.times * (self.seats * own - sum(self.bids)) for own in self.bids]
        return [self.times * own for own in self.bids]


serve(Chips)
