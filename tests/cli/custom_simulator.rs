//! Copies and playouts in the simulator of a custom game, however its rules store a match.

use serde_json::{Value, json};

use crate::common::{Place, needs, repository};

/// Both seats add 1 or 2 to their totals for 50 ticks. The rules log each tick that they play.
const RACE: &str = r#"
from botbout_rules import Rules, serve
TOTALS = [0, 0]
NOTHING = object()
class Race(Rules):
    def start(self):
        self.load({"you": 0, "totals": [0, 0], "tick": 0})
    def load(self, state):
        self.totals, self.tick, self.bonus = list(state["totals"]), state["tick"], 0
        STORAGE
        return state["you"]
    def due(self):
        return [0, 1] if self.tick < 50 else []
    def state(self, seat):
        return {"you": seat, "totals": self.totals, "tick": self.tick, "luck": getattr(self, "luck", 0)}
    def legal(self, seat):
        return [1, 2]
    def play(self, moves):
        print("tick")
        self.tick += 1
        self.luck = self.random.random()
        for seat, move in moves.items():
            self.totals[seat] += move + (0 if self.bonus in (0, NOTHING) else 100)
    def scores(self):
        return self.totals
serve(Race)
"#;

/// It prints what it finds in its first turn.
const PROBE: &str = r#"
import json, sys
from botbout_core import play
from botbout_simulator import load
def choose(state):
    if state["tick"] == 0:
        root = deep = load(state, 1)
        for _ in range(40):
            deep = deep.after(1).after(2)
        half = deep.after(2)
        ends = half.playouts(30)
        print("from here", file=sys.stderr, flush=True)
        root.after(1).after(1)
        again = deep.after(2).after(1)
        print("to here", file=sys.stderr, flush=True)
        lucks = {deep.copy(seed).after(1).after(1).state()["luck"] for seed in range(3)}
        found = {"ends": ends, "short": half.playouts(5, 2), "again": again.scores, "lucks": len(lucks)}
        print("found", json.dumps(found), file=sys.stderr)
    return 1
play(choose)
"#;

/// What the probe finds in rules that run `storage` in `load`, and how many ticks they play for
/// two ticks in copies.
fn probe(storage: &str) -> (Value, usize) {
    let place = Place::new();
    place.write("race/rules.py", RACE.replace("STORAGE", storage));
    place.write("race/any.json", "{}");
    place.write(
        "race/game.toml",
        "name = 'race'\nrules = 'rules.py'\nseats = 2\nlaunch = 'match'\n\
         [[phase]]\nname = 'add'\nstate_schema = 'any.json'\nmove_schema = 'any.json'\n",
    );
    let one = "from botbout_core import play\nplay(lambda state: 1)\n";
    place.write("race/kit/bot.py", one);
    place.write("one.py", one);
    place.write("probe.py", PROBE);
    let ran = place.ok("play race probe.py one.py --stderr --move-time 60s");

    let after = |mark: &str| ran.stderr.split_once(mark).expect(&ran.stderr).1;
    let found = after("found ").lines().next().unwrap();
    let (between, _) = after("from here").split_once("to here").unwrap();
    let ticks = between.matches("tick").count();
    (serde_json::from_str(found).unwrap(), ticks)
}

fn assert_follows_the_rules(found: &Value) {
    assert_eq!(found["again"], json!([42, 81]), "{found}");
    assert_eq!(found["ends"]["turns"], json!(30 * 19), "{found}");
    assert_eq!(found["ends"]["finished"], json!(30), "{found}");
    assert_eq!(found["ends"]["points"], json!([0.0, 1.0]), "{found}");
    let mean = found["ends"]["scores"][1].as_f64().unwrap();
    assert!((93.0..97.0).contains(&mean), "{found}");
    // The move that was chosen in this tick counts, and the next tick is cut short.
    assert_eq!(found["short"]["scores"][0], json!(42.0), "{found}");
    assert_eq!(found["short"]["turns"], json!(10), "{found}");
    assert_eq!(found["short"]["finished"], json!(0), "{found}");
}

#[test]
fn a_copy_replays_nothing_and_can_be_reseeded() {
    needs!("python3");
    let (found, ticks) = probe("pass");
    assert_follows_the_rules(&found);
    assert_eq!(ticks, 2);
    assert_eq!(found["lucks"], json!(3));
}

#[test]
fn rules_whose_matches_cannot_be_saved_give_the_same_results() {
    needs!("python3");
    for storage in [
        "self.unpicklable = lambda: 0",
        "self.huge = 'x' * 300_000",
        "self.bonus = NOTHING",
        "Race.__setstate__ = lambda self, state: 1 / 0",
        "TOTALS[:] = self.totals; del self.totals; Race.totals = TOTALS",
    ] {
        let (found, ticks) = probe(storage);
        assert_follows_the_rules(&found);
        assert!(ticks > 40, "{storage}");
    }
}

/// The search bot, against a clock that each playout of a slow game advances.
const SLOW_GAME: &str = r#"
import search_bot
class Slow:
    is_over, seat = False, 0
    def random_moves(self, count=1): return [1, 2]
    def after(self, move): return self
    def playouts(self, count, depth, repeat):
        global left
        left -= count * cost
        return {"scores": [0, 0], "points": [0.5, 0.5], "finished": 0}
search_bot.load = lambda state: Slow()
search_bot.time_left = lambda: left
for allowed in (10, 100, 300, 3000):
    for cost in (0.2, 3, 10, 40):
        left = allowed
        assert search_bot.choose({}) in (1, 2)
        assert left >= min(allowed, 20), (allowed, cost, left)
        assert allowed < 3000 or left < 0.3 * allowed, (allowed, cost, left)
left = 13_000
search_bot.choose({})
assert 10_000 <= left < 11_000, left
"#;

#[test]
fn the_search_bot_uses_its_time_without_exceeding_it_however_slow_a_playout_is() {
    needs!("python3");
    let place = Place::new();
    place.write("slow.py", SLOW_GAME);
    let kit = repository("starter-bots");
    place
        .shell(&format!("PYTHONPATH={kit:?} python3 -B slow.py"))
        .exits(0);
}

#[test]
fn the_search_bot_keeps_to_the_real_clock_in_tron() {
    needs!("python3");
    let place = Place::new();
    let tron = repository("games/tron").display().to_string();
    place.ok(&format!("new {tron} --search"));
    place.ok(&format!(
        "play {tron} my-bot starter:random --move-time 400ms --rule width=8 --rule height=8 \
         --seed 1 --record m.json"
    ));
    let record = place.json("m.json");
    let turns = record["turns"].as_array().unwrap();
    assert!(turns.iter().all(|turn| turn["fault"].is_null()), "{record}");
}
