import pile_engine
from botbout_engine import Engine, Forfeit, serve


class Pile(Engine):
    moves = ["choose"]
    calls = ["set_up", "update", "final"]
    agent_class = pile_engine.Player

    def run(self, bots):
        players = [self.create(bot, "Player", seat) for seat, bot in enumerate(bots)]
        self.table = pile_engine.Table(players)
        winner = self.table.play()
        return [player is winner for player in players]

    def legal(self, seat):
        return self.table.legal()

    def on_fault(self, seat, fault, chance):
        if self.options["on_fault"] == "forfeit":
            raise Forfeit
        return pile_engine.Take(1) if self.options["on_fault"] == "one" else self.random_move(seat, chance)

    def time_limit(self, seat):
        return 77 if self.options["slow_set_up"] and self.call.method == "set_up" else None


serve(Pile)
