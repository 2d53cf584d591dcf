from botbout_rules import Rules, serve


class High(Rules):
    """Both seats bid at once, and the higher bid wins."""

    def start(self):
        self.bids = {}

    def due(self):
        return [] if self.bids else [0, 1]

    def legal(self, seat):
        return [{"bid": bid} for bid in range(10)]

    def play(self, moves):
        self.bids = {seat: move["bid"] for seat, move in moves.items()}

    def scores(self):
        return [self.bids.get(seat, 0) for seat in (0, 1)]


serve(High)
