"""Each seat names a number, and the highest wins. Alone, 5 or more wins. `sabotage` makes the rules misbehave."""

import json
import random
import sys

for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "start":
        seats, sabotage, cards = request["seats"], request["options"]["sabotage"], []
    if request["op"] == "random":
        answer = {"move": 0}
    elif request["op"] == "picture":
        answer = {"text": f"{len(cards)} cards"}
    elif request.get("move", 0) < 0:
        answer = {"illegal": "no card is below 0"}
    else:
        cards += [request["move"]] if request["op"] == "play" else []
        if cards and sabotage == "hang":
            sys.stdin.readline()
        if cards and sabotage == "crash":
            raise RuntimeError("the rules broke")
        places = [1 + sum(other > card for other in (cards if seats > 1 else [4.5])) for card in cards]
        state = {"luck": random.random()} if sabotage == "chance" else {}
        answer = {"seat": len(cards), "state": state} if len(cards) < seats else {"places": places, "scores": cards}
    print("hello" if cards and sabotage == "nonsense" else json.dumps(answer), flush=True)
