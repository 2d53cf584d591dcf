//! The paper's worked battles, its rules one by one, and small pools. `tests/pets_commands.rs` has
//! the whole solve.

use std::path::Path;

use super::*;

fn pool(source: &str) -> Result<PetPool> {
    PetPool::parse(Path::new("pool.toml"), source)
}

fn tree(a: &str, b: &str) -> BattleTree {
    let pool = PetPool::load(None).unwrap();
    pool.tree([a, b].map(|team| pool.team(team).unwrap()))
}

#[test]
fn the_papers_worked_battles_have_its_values() {
    for (a, b, score) in [
        ("pig1 cricket2 pig3", "duck1 fish2 beaver3", "1/2"),
        ("pig1 pig2 mosquito3", "duck1 beaver2 ant3", "7/12"),
        ("cricket1 beaver3 otter2", "pig1 duck2 otter3", "3/4"),
        ("duck duck duck", "mosquito mosquito mosquito", "8/9"),
    ] {
        assert_eq!(tree(a, b).score.to_string(), score, "{a} against {b}");
    }
}

#[test]
fn horses_and_otters_act_in_the_order_of_purchase() {
    assert_eq!(
        tree("pig3 horse2 horse1", "pig pig pig").steps[0].a,
        ["pig 6/1", "horse 3/1", "horse 2/1"]
    );
    assert_eq!(
        tree("otter1 horse3 pig2", "pig pig pig").steps[0].a,
        ["otter 1/2", "horse 2/1", "pig 4/1"]
    );
    let forked = tree("pig1 duck2 otter3", "pig pig pig");
    let starts: Vec<String> = forked
        .branches
        .iter()
        .map(|branch| branch.steps[0].a.join(", "))
        .collect();
    assert_eq!(
        starts,
        [
            "pig 5/2, duck 2/3, otter 1/2",
            "pig 4/1, duck 3/4, otter 1/2"
        ]
    );
}

#[test]
fn a_zombie_goes_to_the_front_and_a_living_horse_strengthens_it() {
    // Both stings hit the cricket, which stands at the back.
    let stung = &tree("cricket1 horse3 duck2", "pig1 mosquito2 mosquito3").branches[2].branches[2];
    assert_eq!(stung.steps[1].a, ["horse 2/1", "duck 2/3", "zombie 2/1"]);
}

#[test]
fn every_team_reads_back_from_its_name() {
    let pool = PetPool::load(None).unwrap();
    assert_eq!(pool.team_count(), 4374);
    for team in (0..pool.team_count()).map(TeamIndex) {
        assert_eq!(pool.team(&pool.name(team)).unwrap(), team);
    }
}

#[test]
fn the_table_agrees_with_the_tree_of_every_pair_and_the_battle_is_symmetric() {
    let pool = pool(
        "a = { attack = 50, health = 1, give_on_faint = { attack = 20, health = 20 } }
         b = { attack = 1, health = 50, give_on_buy = { attack = 20, health = 20 } }
         c = { attack = 50, health = 2, sting = 20 }
         d = { attack = 3, health = 9, summon_on_faint = { attack = 50, health = 50 } }
         e = { attack = 9, health = 30, boost_newcomers = 20 }",
    )
    .unwrap();
    let table = PayoffTable::new(&pool).unwrap();
    let teams = |step| (0..pool.team_count()).step_by(step).map(TeamIndex);
    for (a, b) in teams(13).flat_map(|a| teams(17).map(move |b| (a, b))) {
        let cell = table.payoffs.row(table.class(a))[table.class(b)];
        assert_eq!(
            pool.tree([a, b]).score,
            Fraction::mean(cell.into(), 1),
            "{} against {}",
            pool.name(a),
            pool.name(b)
        );
    }
}

#[test]
fn a_pet_that_is_too_strong_makes_a_pure_equilibrium() {
    let pool = pool(
        "cat = { attack = 1, health = 1 }\nTiger = { attack = 9, health = 1 }\n\
         wall = { attack = 1, health = 50 }",
    );
    let pool = pool.unwrap();
    let solution = RoundOne::new(&pool).unwrap().solve().unwrap();
    assert_eq!(solution.pure_equilibria, ["wall1 wall2 wall3"]);
    assert_eq!(
        solution.equilibrium,
        BTreeMap::from([("wall1 wall2 wall3".into(), 1.0)])
    );
}

#[test]
fn a_mistake_in_a_pool_is_shown_on_its_line() {
    let thirteen: String = ('a'..='m')
        .map(|name| format!("{name} = {{ attack = 1, health = 1 }}\n"))
        .collect();
    for (source, place, words) in [
        (
            "[ant]\nattack = 2\nhelth = 1",
            ":3:",
            "did you mean `health`?",
        ),
        (
            "[ant]\nattack = 2\nhealth = 0",
            ":3:",
            "choose from 1 to 50",
        ),
        ("[ant]\nattack = 2.5\nhealth = 1", ":2:", "a whole number"),
        ("\n[ant]\nattack = 2", ":2:", "missing key `health`"),
        ("[ant2]\nattack = 2\nhealth = 1", ":1:", "cannot name a pet"),
        (
            "[ant]\nattack = 2\nhealth = 1\nsting = 1\nboost_newcomers = 1",
            ":1:",
            "more than one ability",
        ),
        (
            "Ant = { attack = 1, health = 1 }\nant = { attack = 1, health = 1 }",
            ":2:",
            "two pets",
        ),
        (&thirteen, ":13:", "at most 12"),
        ("# nothing", "", "no pets"),
    ] {
        let message = pool(source).unwrap_err().to_string();
        assert!(
            message.contains(&format!("pool.toml{place}")) && message.contains(words),
            "{message}"
        );
    }
}
