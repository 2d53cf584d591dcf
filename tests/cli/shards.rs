//! Playing a run in shards.

use crate::common::*;

const STAGES: &str = "[[stage]]\n\
                      format = 'swiss'\n\
                      rounds = 3\n\
                      matches = 4\n\
                      [[stage]]\n\
                      format = 'knockout'\n\
                      top = 4\n\
                      matches = 5";

#[test]
fn shards_are_fixed_and_repeating_or_overlapping_them_counts_nothing_twice() {
    needs!("python3");
    let place = Place::lucky(6, STAGES);
    place.ok("run cup.toml --out local");
    let share = |run: &str, shard: &str| {
        place
            .ok(&format!("work {run} --shard {shard} --json"))
            .json()["played"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(
        place.ok("run cup.toml --out cup --plan-only --json").json()["due"],
        12
    );
    assert!(place.files("cup/matches").is_empty());
    assert_eq!(
        [
            share("cup", "2/3"),
            share("cup", "2/3"),
            share("cup", "1/3")
        ],
        [4, 0, 4]
    );
    while place.ok("run cup --plan-only --json").json()["due"] != 0 {
        let shards = ["1/2", "2/2", "1/1", "2/3"]
            .map(|shard| Running::start(&mut place.command(&format!("work cup --shard {shard}"))));
        for shard in shards {
            shard.finish().exits(0);
        }
    }
    assert_eq!(place.moves("cup"), place.moves("local"));
    assert_eq!(place.table("cup"), place.table("local"));
    place.ok("verify cup");
    place.run("work cup --shard 0/3").exits(2);
}

#[test]
#[cfg(target_os = "linux")]
fn a_machine_that_cannot_play_as_the_run_asks_refuses_the_work() {
    needs!("python3");
    let place = Place::new();
    place.ok("new battleship");
    place.write(
        "cup.toml",
        "game = 'battleship'\n\
         bots = ['my-bot', 'starter:random']\n\
         runtimes.python = 'env/bin/python'",
    );
    place.shell("python3 -m venv --without-pip env").exits(0);
    place.ok("run cup.toml --out cup --plan-only");
    Ran::of(
        place
            .command("work cup")
            .env("BOTBOUT_KERNEL", "no-namespaces,no-landlock"),
    )
    .exits(2)
    .says(&["this run asks for the"]);
    place
        .shell("mv env gone; botbout work cup")
        .exits(3)
        .says(&["env/bin/python", "no bot's fault"]);
    place.shell("mv gone env").exits(0);
    place
        .run("work cup --planned-by 0.0.1")
        .exits(2)
        .says(&["one version on every machine"]);
    Ran::of(place.command("run cup --on slurm").env("PATH", "/nowhere"))
        .exits(2)
        .says(&["login node"]);
    assert!(place.files("cup/matches").is_empty());
}
