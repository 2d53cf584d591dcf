//! Ranking by score, duplicate deals, and a stage's own setups.

use std::collections::BTreeSet;

use serde_json::json;

use crate::common::*;

const RUN: &str = "runs/cup";
const BY_SCORE: &str = "[[stage]]\nformat = 'round-robin'\npoints = 'score'\n";
/// Bids 3, except when the stakes are high.
const TIMID: &str = "$(grep -q 'times\":10' \"$1\" && echo 0 || echo 3)";
/// Bids 0 in the first round, and then faults.
const QUITTER: &str = "$(grep -q 'round\":0' \"$1\" && echo 0)";

/// A tournament of the game in `chips/`, among bots that bid these numbers. `rest` ends the file.
fn chips(bids: &[(&str, &str)], rest: &str) -> Place {
    let place = Place::new();
    let copy = format!("cp -r {:?} chips", repository("tests/cli/chips"));
    place.shell(&copy).exits(0);
    for (name, bid) in bids {
        place.card(name, bid);
    }
    let head = "game = 'chips'\nseed = 'a seed that is long enough'\nbots = ['bots/*']\n";
    place.write("cup.toml", format!("{head}{rest}"));
    place
}

fn make_scores_costs(place: &Place) {
    place.edit(
        "chips/game.toml",
        "seats = 3",
        "seats = 3\nlower_is_better = true",
    );
}

/// The values at `pointer` in the run's records, in the order of their ids.
fn in_records(place: &Place, run: &str, pointer: &str) -> Vec<String> {
    let records = place.records(run);
    let values = records
        .iter()
        .map(|record| record.pointer(pointer).unwrap());
    values.map(|value| value.to_string()).collect()
}

#[test]
fn one_large_loss_outweighs_two_small_wins_everywhere() {
    needs!("python3");
    let stage = format!("{BY_SCORE}duplicate = true\nsetups = [{{}}, {{}}, {{ times = 10 }}]");
    let place = chips(&[("steady", "2"), ("timid", TIMID)], &stage);
    place.ok("run cup.toml").says(&["by score", "95% interval"]);
    assert_eq!(place.table(RUN), ["steady 6", "timid -6"]);

    let standings = place.ok("standings runs/cup --json").json();
    let first = &standings["standings"][0];
    assert_eq!([&first["wins"], &first["losses"]], [2, 4]);
    // The three sets have means of -1, -1 and 20, so the standard error is 7.
    let expected = json!({
        "mean": 6.0, "low": -24.121, "high": 36.121, "total": 36.0, "matches": 6, "sets": 3
    });
    assert_eq!(first["score"], expected);
    let cross = place.ok("standings runs/cup --cross --json").json();
    assert_eq!(cross["cross_table"][1]["against"][0]["points"], -6.0);
    place
        .ok("standings runs/cup --explain timid")
        .says(&["points = -6", "m5-a1 scored -20"]);

    place.ok("verify runs/cup");
    let report = place.ok("report runs/cup --json").json();
    assert_eq!(report["unreplayable"], 0);
    assert!(
        place
            .read("runs/cup/site/index.html")
            .contains("-24.12 to 36.12")
    );
    place.ok(
        "bundle runs/cup/matches/stage-1/round-1/s1-r1-p1-m5-a1.json --to five.zip --with-bots",
    );
    place.ok("verify five.zip");
    place.ok("rerun five.zip");
}

#[test]
fn a_bot_that_is_losing_gains_nothing_by_forfeiting() {
    needs!("python3");
    let causes = [
        "[limits]\nmax_faults = 1\n[rules]",
        "[rules]\nstrict = true",
    ];
    for cause in causes {
        let bids = [("strong", "5"), ("weak", "1"), ("quitter", QUITTER)];
        let place = chips(
            &bids,
            &format!("{cause}\nrounds = 4\n{BY_SCORE}matches = 1"),
        );
        place.ok("run cup.toml");
        // Playing on with bids of 0 would have given it -20 and -4.
        assert_eq!(place.table(RUN), ["strong 18", "weak -6", "quitter -20"]);
        place.ok("verify runs/cup");
    }
}

#[test]
fn a_forfeit_never_lowers_a_rivals_mean_and_can_have_a_fixed_score() {
    needs!("python3");
    let rules = "[limits]\nmax_faults = 1\n[rules]\nrounds = 2\ntimes = -1\n";
    let stage = format!("{rules}{BY_SCORE}matches = 1\nforfeit_score = -50");
    let place = chips(&[("a", "1"), ("b", "3"), ("quitter", QUITTER)], &stage);
    place.ok("run cup.toml");
    assert_eq!(place.table(RUN), ["a 4", "b -4", "quitter -50"]);
}

#[test]
fn byes_and_rulings_have_their_documented_worth() {
    needs!("python3");
    let swiss = "[rules]\nzero_sum = false\n[[stage]]\nformat = 'swiss'\nrounds = 3\n\
                 matches = 1\npoints = 'score'";
    let place = chips(&[("a", "-1"), ("b", "-2"), ("c", "-6")], swiss);
    place.ok("run cup.toml");
    assert_eq!(place.table(RUN), ["a -1", "b -2", "c -6"]);

    let is_of_a_and_b =
        |record: &serde_json::Value| !column(&record["players"], "name").contains(&"c".to_owned());
    let record = place.records(RUN).into_iter().find(is_of_a_and_b).unwrap();
    let id = record["id"].as_str().unwrap();
    place.ok(&format!("ruling runs/cup award {id} b --reason test"));
    assert_eq!(place.table(RUN), ["b -1.5", "a -3.5", "c -6"]);
    place.ok(&format!("ruling runs/cup void {id} --reason test"));
    assert_eq!(place.table(RUN), ["a -1", "b -2", "c -6"]);
    place.ok("ruling runs/cup revoke 2 --reason test");
    place.ok("ruling runs/cup disqualify c --reason test");
    assert_eq!(place.table(RUN), ["b -1", "a -6", "c -6"]);
    place.ok("verify runs/cup");
}

#[test]
fn lower_scores_can_be_better_in_places_marks_and_brackets() {
    needs!("python3");
    let rest = "[rules]\nzero_sum = false\n\
                [marks]\nthreshold = [{ opponent = 'par', score = 2.5, marks = 10 }]\n\
                [[stage]]\nformat = 'gauntlet'\nopponents = ['par']\nmatches = 2\npoints = 'score'\n\
                [[stage]]\nformat = 'knockout'\npoints = 'score'";
    let place = chips(&[("cheap", "2"), ("dear", "7"), ("par", "4")], rest);
    make_scores_costs(&place);
    place.ok("run cup.toml").says(&["cheap 6, dear 21"]);
    assert_eq!(place.table(RUN), ["cheap 2", "dear 7"]);
    let first_stage = place.ok("standings runs/cup --stage 1 --json").json();
    assert_eq!(column(&first_stage["standings"], "wins"), ["2", "0"]);
    let marks = place.ok("marks runs/cup --json").json();
    assert_eq!(column(&marks["teams"], "mark"), ["10.0", "0.0"]);
    place.ok("report runs/cup");
}

#[test]
fn relative_scores_give_every_seed_the_same_weight() {
    needs!("python3");
    let solo = "[[stage]]\nformat = 'solo'\npoints = 'relative'\nmatches = 3\n\
                setups = [{}, {}, { times = 10 }]";
    let place = chips(&[("steady", "1"), ("timid", TIMID)], solo);
    place.ok("run cup.toml");
    assert_eq!(place.table(RUN), ["timid 66.666667", "steady 55.555556"]);
}

#[test]
fn a_duplicate_set_shares_its_seed_even_when_it_is_replayed() {
    needs!("python3");
    let stage = format!("[rules]\nluck = 1000\n{BY_SCORE}seats = 3\nmatches = 4\nduplicate = true");
    let place = chips(&[("a", "2"), ("b", "1")], &stage);
    place
        .run("run cup.toml")
        .exits(2)
        .says(&["cup.toml:10", "write matches = 6"]);
    place.edit("cup.toml", "matches = 4", "matches = 6");

    // The two bots sit at a smaller table, and the luck cancels exactly.
    place.ok("run cup.toml");
    assert_eq!(place.table(RUN), ["a 1", "b -1"]);
    let seeds = || BTreeSet::from_iter(in_records(&place, RUN, "/seed")).len();
    assert_eq!(seeds(), 3);
    place.ok("ruling runs/cup replay s1-r1-p1-m4 --reason test");
    place.ok("run runs/cup");
    assert_eq!([place.records(RUN).len(), seeds()], [8, 4]);
    assert_eq!(place.table(RUN), ["a 1", "b -1"]);
    place.ok("verify runs/cup");
}

#[test]
fn each_bot_plays_each_setup_of_a_built_in_game_from_each_seat() {
    needs!();
    let place = Place::new();
    let file = "game = 'turf'\nbots = ['starter:random', 'starter:greedy']\n[[stage]]\n\
                format = 'round-robin'\nrules = { max_ticks = 2 }\n\
                setups = [{ levels = [0] }, { levels = [1], max_ticks = 3 }]";
    place.write("cup.toml", file);
    place.ok("run cup.toml");
    let ticks = in_records(&place, RUN, "/rules/max_ticks");
    assert_eq!(ticks, ["2", "3", "2", "3"]);
    let first_seats = in_records(&place, RUN, "/players/0/name");
    assert_eq!(BTreeSet::from_iter(ticks.iter().zip(first_seats)).len(), 4);
    place.ok("verify runs/cup");

    place.edit("cup.toml", "max_ticks = 3", "max_tics = 3");
    place
        .run("run cup.toml --out other")
        .exits(2)
        .says(&["cup.toml:6", "max_ticks"]);
}

#[test]
fn a_season_ranks_by_score_and_keeps_the_finals_setups_secret() {
    needs!("python3");
    let rest =
        format!("[season]\nmatches = 16\n{BY_SCORE}duplicate = true\nrules = {{ times = 7391 }}");
    let place = chips(&[("a", "9"), ("b", "2"), ("c", "1")], &rest);
    place.ok("season cup.toml").says(&["Mean score"]);
    let ladder = place.ok("standings seasons/cup --json").json();
    assert_eq!(column(&ladder["standings"], "name"), ["a", "b", "c"]);
    let mean = ladder["standings"][0]["score"]["mean"].as_f64().unwrap();
    assert!((7.0..=8.0).contains(&mean), "{mean}");

    place.ok("pack cup.toml --to handed/pack");
    place.ok("report seasons/cup --to handed/site");
    place.ok("feedback seasons/cup --to handed/feedback");
    place.shell("grep -rw 7391 handed seasons").exits(1);

    // The pack tells `compare` to count scores.
    let compared = place.ok("compare bots/a.sh bots/b.sh --game handed/pack --elo1 200 --json");
    let compared = compared.json();
    assert_eq!(
        [&compared["verdict"], &compared["lead"]],
        [&json!("better"), &json!(14.0)]
    );

    place.ok("season cup.toml --final");
    assert_eq!(place.table("seasons/cup/rounds/002-final")[0], "a 55432.5");
    place.ok("verify seasons/cup");
}

#[test]
fn a_setup_that_cannot_start_or_that_students_can_read_is_reported() {
    needs!("python3");
    let stage = "[[stage]]\nformat = 'round-robin'\nsetups = [{}, { times = 'many' }]";
    let place = chips(&[("a", "1"), ("b", "2")], stage);
    place
        .run("run cup.toml")
        .exits(2)
        .says(&["cup.toml:6", "many"]);

    place.edit("cup.toml", "'many'", "'12'");
    place.write("chips/maps/12.txt", "a map");
    place
        .ok("pack cup.toml")
        .says(&["maps/12.txt, which packs"]);
}

#[test]
fn a_bots_simulator_has_the_setup_of_its_own_match() {
    needs!("python3");
    let stages = "[[stage]]\nformat = 'round-robin'\nmatches = 1\n\
                  [[stage]]\nformat = 'round-robin'\nmatches = 3\nsetups = [{ times = 7391 }, {}]";
    let spy = "$(grep -c 'times\":7391' \"${BOTBOUT_SIMULATOR##* }\")";
    let place = chips(&[("a", spy), ("b", spy)], stages);
    let load = "    def load(self, state):\n        self.start()\n        return 0\n\n    def due";
    place.edit("chips/rules.py", "    def due", load);
    place.ok("run cup.toml --jobs 1");
    let bids = in_records(&place, RUN, "/turns/0/move");
    assert_eq!(bids, ["0", "1", "0", "1"]);
}

#[test]
fn the_interval_of_a_rating_counts_duplicate_sets() {
    needs!("python3");
    let width = |duplicate: bool| {
        let stage = "[[stage]]\nformat = 'round-robin'\nmatches = 24";
        let rest = format!("[rules]\nluck = 1000000\n{stage}\nduplicate = {duplicate}");
        let place = chips(&[("a", "1"), ("b", "1")], &rest);
        let standings = place.ok("run cup.toml --json").json();
        let end = |key: &str| standings["standings"][0][key].as_f64().unwrap();
        end("rating_high") - end("rating_low")
    };
    // The first seat always wins, so the luck cancels in every set.
    assert!(width(true) < 0.7 * width(false));
}
