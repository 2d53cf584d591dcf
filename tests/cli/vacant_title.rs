//! A bracket whose finalists are both disqualified has no champion.

use serde_json::Value;

use crate::common::*;

const CARDS: [(&str, &str); 4] = [("a", "9"), ("b", "7"), ("c", "5"), ("d", "3")];

/// Checks that no output names a champion, or a winner of the series in the round `last_round`.
fn has_no_champion(place: &Place, last_round: &str) {
    let standings = place.ok("standings cup --json").json();
    assert!(!column(&standings["standings"], "status").contains(&"champion".into()));
    let mut bracket = items(&standings["bracket"]).iter();
    let last = bracket.find(|series| series["round"] == last_round);
    assert_eq!(last.unwrap()["winner"], Value::Null);

    place.ok("standings cup").says(&["There is no champion"]);
    place.ok("report cup");
    let front = place.read("cup/site/index.html");
    assert!(front.contains("There is no champion"));
    assert!(!front.contains("podium") && !front.contains("higher seed"));
    assert!(
        place
            .read("cup/site/finals.js")
            .contains("\"champion\":null")
    );
}

#[test]
fn disqualifying_both_finalists_leaves_no_champion() {
    needs!("python3");
    for (format, last_round) in [("knockout", "final"), ("double-elimination", "grand final")] {
        let stages = format!(
            "[[stage]]\nformat = 'round-robin'\nmatches = 1\n\
             [[stage]]\nformat = '{format}'\nmatches = 1\n[marks]\nrank = 10"
        );
        let place = Place::high_card(&CARDS, &stages);
        place.ok("run cup.toml --out cup");
        place.ok("ruling cup disqualify a --reason copied");
        place.ok("ruling cup disqualify b --reason copied");
        has_no_champion(&place, last_round);

        place.ok("run cup");
        has_no_champion(&place, last_round);
        place.ok("verify cup");
        let marks = place.ok("marks cup --json").json();
        let unmarked = items(&marks["teams"])
            .iter()
            .filter(|it| it["mark"].is_null());
        assert_eq!(Vec::from_iter(unmarked.map(|it| &it["name"])), ["a", "b"]);

        place.ok("ruling cup revoke 1 --reason 'it was the original'");
        let standings = place.ok("run cup --json").json();
        assert_eq!(standings["standings"][0]["name"], "a");
        assert_eq!(standings["standings"][0]["status"], "champion");
    }
}
