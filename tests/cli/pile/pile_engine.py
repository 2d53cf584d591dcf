"""An engine as a course would write it: it owns the loop, calls its players, and uses the global `random`."""

import dataclasses
import random
import time

VERSION = "the organiser's"


@dataclasses.dataclass(frozen=True)
class Take:
    count: int


class Player:
    pass


class Table:
    def __init__(self, players):
        self.players = players
        self.stones = random.randint(12, 16)

    def legal(self):
        return [Take(count) for count in (1, 2, 3) if count <= self.stones]

    def play(self):
        print("the engine talks too")
        assert all(isinstance(player, Player) for player in self.players)
        for player in self.players:
            player.set_up(self)
        turn = 0
        while True:
            mover = self.players[turn % len(self.players)]
            started = time.time()
            take = mover.choose(self)
            assert time.time() - started < 2, "the engine's own timeout"
            self.stones -= take.count
            if not self.stones:
                break
            self.stones += random.random() < 0.3
            for player in self.players:
                player.update(mover, take)
            turn += 1
        for player in self.players:
            player.final(player is mover)
        return mover
