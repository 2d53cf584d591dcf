import os
from botbout_rules import Rules, serve
class Guess(Rules):
    def start(self):
        self.said = []
        self.target = int(open('private/target.txt').read().split()[0]) if os.path.exists('private') else 0
    def load(self, state):
        self.said, self.target = [0] * state['seat'], 0
        return state['seat']
    def due(self): return [len(self.said)] if len(self.said) < 2 else []
    def state(self, seat): return {'seat': seat}
    def legal(self, seat): return list(range(10))
    def play(self, moves): self.said += moves.values()
    def scores(self): return [-abs(n - self.target) for n in (self.said + [0, 0])[:2]]
serve(Guess)
