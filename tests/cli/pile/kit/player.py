import pile_engine


class Player(pile_engine.Player):
    def __init__(self, seat):
        self.seat = seat

    def choose(self, table):
        return table.legal()[-1]
