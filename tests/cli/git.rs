//! Clones that are entered at a revision.

use crate::common::*;
use crate::containers::{assert_refused, refusals};

const POINTER: &str = "version https://git-lfs.github.com/spec/v1\n\
    oid sha256:aabb000000000000000000000000000000000000000000000000000000000000\nsize 2\n";

/// A solo tournament of the bot `plain` and of `word`.
fn entering(word: &str) -> Place {
    let place = crate::intake::solo();
    place.edit("cup.toml", "bots = [", &format!("bots = ['{word}', "));
    place
}

fn git(place: &Place, repository: &str, arguments: &str) -> String {
    let line =
        format!("git -C '{repository}' -c user.name=A -c user.email=a@example.org {arguments}");
    place.shell(&line).exits(0).stdout.trim().into()
}

/// Commits a `file` that prints `card`, and returns the commit's id.
fn commit(place: &Place, repository: &str, file: &str, card: &str) -> String {
    place.write(
        &format!("{repository}/{file}"),
        format!("#!/bin/sh\necho {card}\n"),
    );
    if !place.path(repository).join(".git").exists() {
        git(place, repository, "init -q -b main");
    }
    git(place, repository, "add -A");
    git(place, repository, "commit -qm Work");
    git(place, repository, "rev-parse HEAD")
}

/// "name card" for each bot of a solo run.
fn cards(place: &Place, run: &str) -> Vec<String> {
    let mut cards = Vec::from_iter(
        place
            .moves(run)
            .into_values()
            .map(|(bots, moves)| format!("{} {}", bots[0], moves[0])),
    );
    cards.sort();
    cards
}

fn commits(place: &Place, run: &str) -> Vec<String> {
    column(&place.json(&format!("{run}/run.json"))["bots"], "commit")
}

#[test]
fn each_clone_plays_its_tagged_commit_under_either_hash_and_one_without_the_tag_is_listed() {
    needs!("python3", "git");
    let place = entering("repos/*@final");
    place
        .shell("git init -q --object-format=sha256 repos/bob; mkdir repos/empty")
        .exits(0);
    let tagged = [
        commit(&place, "repos/ann", "bot.sh", "3"),
        commit(&place, "repos/bob", "bot.sh", "4"),
    ];
    git(&place, "repos/ann", "tag -am Done final");
    git(&place, "repos/bob", "branch final");
    commit(&place, "repos/ann", "bot.sh", "9");
    commit(&place, "repos/late", "bot.sh", "9");
    place
        .shell("git clone -q --bare repos/ann repos/cy.git; git clone -q repos/bob repos/di")
        .exits(0);
    place.write("repos/report.pdf", "");

    let expected = [
        ("empty", "git cannot read its repository"),
        ("late", "no tag, branch or commit `final`"),
    ];
    assert_refused(&refusals(&place), &expected);
    place
        .shell("GIT_DEFAULT_HASH=sha256 GIT_DIR=repos/late/.git botbout run cup.toml")
        .exits(0);
    assert_eq!(
        cards(&place, "runs/cup"),
        ["ann 3", "bob 4", "cy 3", "di 4", "plain 1"]
    );
    assert_eq!(commits(&place, "runs/cup")[..2], tagged);
    place.ok("verify runs/cup");
    place
        .shell("GIT_DEFAULT_HASH=sha256 botbout check repos/ann@final --tournament cup.toml")
        .exits(0);

    place.ok("ruling runs/cup replace ann repos/ann@main --reason Extension");
    assert!(place.read("runs/cup/rulings.jsonl").contains(&git(
        &place,
        "repos/ann",
        "rev-parse main"
    )));
}

#[test]
fn a_clones_hooks_attributes_and_replacements_have_no_effect() {
    needs!("python3", "git");
    let place = entering("repos/*@final");
    place.write(
        "repos/ann/.gitattributes",
        "* filter=x diff=x export-ignore\n",
    );
    let early = commit(&place, "repos/ann", "bot.sh", "3");
    git(&place, "repos/ann", "tag final");
    git(&place, "repos/ann", "config uploadpack.allowFilter true");
    place
        .shell(
            "git clone -q --no-checkout --filter=blob:none \"file://$PWD/repos/ann\" repos/partial",
        )
        .exits(0);
    let late = commit(&place, "repos/ann", "bot.sh", "9");
    git(&place, "repos/ann", &format!("replace {early} {late}"));
    place.write(
        "tell",
        format!("#!/bin/sh\ntouch {:?}\n", place.path("ran")),
    );
    let arm = "chmod +x tell; for clone in repos/*; do
        for key in filter.x.smudge filter.x.process diff.x.textconv core.fsmonitor core.pager remote.origin.uploadpack; do
            git -C $clone config $key $PWD/tell
        done
        git -C $clone config protocol.allow always
        for hook in post-checkout reference-transaction post-index-change; do cp tell $clone/.git/hooks/$hook; done
    done";
    place.shell(arm).exits(0);

    place.ok("run cup.toml").says(&["partial is not playing"]);
    assert_eq!(cards(&place, "runs/cup"), ["ann 3", "plain 1"]);
    assert!(!place.path("ran").exists());
}

#[test]
fn a_folder_within_each_clone_is_looked_up_in_the_commit_and_an_at_sign_in_a_name_is_no_revision() {
    needs!("python3", "git");
    let place = entering("repos/*/my bot@origin/main', 'mail/*@example.edu");
    place.write("mail/jo@example.edu/bot.sh", "#!/bin/sh\necho 7\n");
    commit(&place, "origin", "bot.sh", "9");
    place
        .shell("git clone -q origin repos/ann; git clone -q origin repos/bob")
        .exits(0);
    commit(&place, "origin", "my bot/bot.sh", "3");
    git(&place, "repos/ann", "fetch -q");
    place
        .ok("run cup.toml")
        .says(&["bob is not playing", "has no files at `my bot`"]);
    assert_eq!(
        cards(&place, "runs/cup"),
        ["ann 3", "jo@example.edu 7", "plain 1"]
    );
}

#[test]
fn lfs_objects_and_submodules_are_taken_if_the_clone_has_them_and_named_if_not() {
    needs!("python3", "git");
    let place = entering("repos/*@main");
    commit(&place, "engine", "card.sh", "6");
    for name in ["fetched", "pointer", "unused"] {
        place.write(&format!("repos/{name}/weights.bin"), POINTER);
        commit(
            &place,
            &format!("repos/{name}"),
            "bot.sh",
            if name == "unused" {
                "2"
            } else {
                "$(cat weights.bin)"
            },
        );
    }
    place.write(
        &format!(
            "repos/fetched/.git/lfs/objects/aa/bb/aabb{}",
            "0".repeat(60)
        ),
        "5\n",
    );
    place.write("bots/packed.zip", POINTER);
    commit(&place, "repos/whole", "bot.sh", "0");
    git(
        &place,
        "repos/whole",
        &format!(
            "-c protocol.file.allow=always submodule -q add {:?}",
            place.path("engine")
        ),
    );
    commit(
        &place,
        "repos/whole",
        "bot.sh",
        "$(sh engine/card.sh || echo 0)",
    );
    place
        .shell("git clone -q repos/whole repos/hollow")
        .exits(0);

    let expected = [
        ("packed", "`packed.zip` is a Git LFS pointer"),
        ("pointer", "`weights.bin` is a Git LFS pointer"),
    ];
    assert_refused(&refusals(&place), &expected);
    place.ok("run cup.toml").says(&[
        "weights.bin of unused",
        "do not have them: engine of hollow\n",
    ]);
    assert_eq!(
        cards(&place, "runs/cup"),
        ["fetched 5", "hollow 0", "plain 1", "unused 2", "whole 6"]
    );
}

#[test]
fn a_season_records_the_commit_that_played_and_not_the_one_that_was_refused() {
    needs!("python3", "git");
    let place = Place::high_card(&[("plain", "1")], "[season]\nmatches = 1");
    place.edit("cup.toml", "bots = [", "bots = ['repos/*@main', ");
    let working = commit(&place, "repos/ann", "bot.sh", "3");
    commit(&place, "repos/bob", "bot.sh", "4");
    place.ok("season cup.toml");
    commit(&place, "repos/ann", "bot.sh", "oops");
    let newer = commit(&place, "repos/bob", "bot.sh", "5");
    place
        .ok("season cup.toml")
        .says(&["New versions: bob", "Refused: ann"]);
    assert_eq!(
        commits(&place, "seasons/cup/rounds/002")[..2],
        [working, newer]
    );
}

#[test]
fn a_clone_that_loses_its_tag_misses_a_round_and_then_joins_again() {
    needs!("python3", "git");
    let place = Place::high_card(&[("a", "1"), ("b", "2")], "[season]\nmatches = 1");
    place.edit("cup.toml", "bots = [", "bots = ['repos/*@final', ");
    commit(&place, "repos/ann", "bot.sh", "3");
    git(&place, "repos/ann", "tag final");
    place.ok("season cup.toml");
    git(&place, "repos/ann", "tag -d final");
    let table = place.ok("season cup.toml --json").json();
    assert_eq!(column(&table["not_playing"], "name"), ["ann"]);
    assert_eq!(column(&table["standings"], "name"), ["b", "a"]);
    git(&place, "repos/ann", "tag final");
    place.ok("season cup.toml").says(&["Joining: ann"]);
}

#[test]
fn the_guide_tags_what_was_pushed_by_the_deadline() {
    needs!("python3", "git");
    let place = entering("repos/*@final");
    std::fs::rename(place.path("cup.toml"), place.path("course.toml")).unwrap();
    commit(&place, "origin", "bot.sh", "2");
    git(&place, "origin", "tag final");
    place.shell("git clone -q origin repos/ann").exits(0);
    let in_time = commit(&place, "origin", "bot.sh", "3");
    place
        .shell(&blocks("docs/git.md", "sh").concat())
        .exits(0)
        .says(&[&in_time[..12]]);
}
