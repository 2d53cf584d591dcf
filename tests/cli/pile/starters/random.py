import random


class Player:
    def __init__(self, seat):
        pass

    def choose(self, table):
        return random.choice(table.legal())
