//! `botbout pets solve`: solves the one-round game, or finds the best replies to a team.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use crate::cli::output;
use crate::error::Result;
use crate::games::pets::round_one::{
    BattleTree, Extremes, PetPool, RoundOne, ScoredTeam, Solution,
};
use crate::text;

const REPLIES_SHOWN: usize = 5;

const EXAMPLES: &str = "\
A team is three pets, back to front, each with its purchase rank. In `cricket2 ant1 duck3`, the
duck fights first and the ant was bought first. A win scores 1 and a draw a half.

Examples:
  botbout pets solve
  botbout pets solve --against \"mosquito1 mosquito2 mosquito3\"
  botbout pets solve --against \"duck duck duck=3\" --against \"duck2 ant1 duck3=1\"
  botbout pets solve --tree \"pig1 pig2 mosquito3\" \"duck1 beaver2 ant3\"
  botbout pets solve --pool my-pool.toml --json";

/// Solve the one-round game of Rohan Rao's paper on Super Auto Pets
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct SolveArgs {
    /// A TOML file of up to 12 pets to use in place of the paper's, like games/pets/round-one.toml
    #[arg(long, value_name = "FILE")]
    pool: Option<PathBuf>,
    /// Find the best replies to a team; repeat the option for a mixed strategy
    #[arg(long, value_name = "TEAM[=WEIGHT]", conflicts_with = "tree")]
    against: Vec<String>,
    /// Print the game tree of two teams
    #[arg(long, num_args = 2, value_names = ["A", "B"], action = clap::ArgAction::Set)]
    tree: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Replies {
    against: BTreeMap<String, f64>,
    best_replies: Vec<ScoredTeam>,
    exploitability: f64,
}

pub fn run(args: &SolveArgs) -> Result<()> {
    let pool = PetPool::load(args.pool.as_deref())?;
    if let [a, b] = args.tree.as_slice() {
        let teams = [pool.team(a)?, pool.team(b)?];
        let [a, b] = teams.map(|team| pool.name(team));
        return print(args, &pool.tree(teams), |tree| {
            let mut lines = vec![format!(
                "A: {a}\nB: {b}\nThe two front pets stand next to the `v`.\n"
            )];
            add_tree_lines(tree, "", "", &mut lines);
            format!(
                "{}\n\nA scores {} ({:.4})",
                lines.join("\n"),
                tree.score,
                tree.score.value()
            )
        });
    }
    let mixture = pool.mixture(&args.against)?;
    let game = RoundOne::new(&pool)?;
    if mixture.is_empty() {
        return print(args, &game.solve()?, summary);
    }
    let mut against = BTreeMap::new();
    for &(team, weight) in &mixture {
        *against.entry(pool.name(team)).or_default() += weight;
    }
    let best_replies = game.replies(&mixture, REPLIES_SHOWN);
    let exploitability = best_replies
        .first()
        .map_or(0.0, |best| (best.score - 0.5).max(0.0));
    let replies = Replies {
        against,
        best_replies,
        exploitability,
    };
    print(args, &replies, describe_replies)
}

fn describe_replies(replies: &Replies) -> String {
    let against = describe_mixture(&replies.against, None);
    let mut lines = vec![format!("Against\n{against}\nthe best replies are")];
    for reply in &replies.best_replies {
        lines.push(format!("  {}", scored_team_line(reply)));
    }
    lines.push(format!("Exploitability: {:.6}", replies.exploitability));
    lines.join("\n")
}

fn print<T: Serialize>(args: &SolveArgs, result: &T, as_text: impl Fn(&T) -> String) -> Result<()> {
    if args.json {
        output::json(result)
    } else {
        output::say(as_text(result))
    }
}

fn summary(solution: &Solution) -> String {
    let Solution {
        teams,
        distinct,
        hardest_to_beat: hardest,
        exploitability,
        ..
    } = solution;
    let undominated = solution.undominated.len();
    let pure = match solution.pure_equilibria.as_slice() {
        [] => format!(
            "No pure equilibrium: every team has a reply that scores at least {:.2}%. \
             The hardest to beat is {}.",
            100.0 * hardest.score,
            hardest.team
        ),
        unbeaten => format!(
            "A pure equilibrium: no team beats {}.",
            text::list(unbeaten, 5)
        ),
    };
    let proof = if solution.equilibrium_exact.is_some() {
        " (proved in exact arithmetic)"
    } else {
        ""
    };
    [
        format!("{teams} teams, {distinct} with different payoffs, {undominated} undominated."),
        format!(
            "Against a uniform choice of all teams\n{}",
            describe_extremes(&solution.among_all)
        ),
        format!(
            "Among the undominated teams\n{}",
            describe_extremes(&solution.among_undominated)
        ),
        pure,
        format!(
            "An equilibrium of {}\n{}\nExploitability: {exploitability:.6}{proof}",
            text::count(solution.equilibrium.len(), "team"),
            describe_mixture(&solution.equilibrium, solution.equilibrium_exact.as_ref())
        ),
    ]
    .join("\n\n")
}

fn describe_extremes(extremes: &Extremes) -> String {
    let Extremes {
        best,
        worst,
        equilibrium,
    } = extremes;
    format!(
        "  best   {}\n  worst  {}\n  the equilibrium scores {:.2}%",
        scored_team_line(best),
        scored_team_line(worst),
        100.0 * equilibrium
    )
}

fn scored_team_line(ScoredTeam { team, score, exact }: &ScoredTeam) -> String {
    team_line(team, *score, exact.map(|exact| exact.to_string()).as_ref())
}

fn team_line(team: &str, value: f64, exact: Option<&String>) -> String {
    let line = format!(
        "{:>6.2}%  {}  {}",
        100.0 * value,
        text::pad(team, 29),
        exact.map_or("", |it| it)
    );
    line.trim_end().into()
}

fn describe_mixture(
    mixture: &BTreeMap<String, f64>,
    exact: Option<&BTreeMap<String, String>>,
) -> String {
    let mut teams: Vec<_> = mixture.iter().collect();
    teams.sort_by(|a, b| b.1.total_cmp(a.1));
    let line = |(team, &weight): (&String, &f64)| {
        format!(
            "  {}",
            team_line(team, weight, exact.and_then(|it| it.get(team)))
        )
    };
    teams.into_iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Appends the lines of `tree`. The first is prefixed with `lead`, and the others with `indent`.
fn add_tree_lines(tree: &BattleTree, lead: &str, indent: &str, lines: &mut Vec<String>) {
    for (nth, step) in tree.steps.iter().enumerate() {
        let b: Vec<&str> = step.b.iter().rev().map(String::as_str).collect();
        let margin = if nth == 0 { lead } else { indent };
        let line = format!(
            "{margin}{:<6}  {}  v  {}",
            step.event,
            step.a.join(", "),
            b.join(", ")
        );
        lines.push(line.trim_end().into());
    }
    for child in &tree.branches {
        add_tree_lines(
            child,
            &format!("{indent}1/{} ", tree.branches.len()),
            &format!("{indent}    "),
            lines,
        );
    }
    lines.push(format!("{indent}= {}", tree.score));
}
