//! Teams, the shop and battles as text.

use super::battle::Fighter;
use super::battle::story::Story;
use super::rules::MOVES_A_ROUND;
use super::shop::PRICE;
use super::view::{View, lives};
use crate::text;

pub fn position(view: &View<'_>) -> String {
    let pets_match = view.pets_match;
    let mut lines: Vec<String> = view.deed().into_iter().collect();
    // A person at the keyboard may have been shown nothing since their last move, so their battle waits for them.
    let first_move = pets_match.shopper == view.viewer.map(|viewer| viewer.0)
        && pets_match.moves_left == MOVES_A_ROUND;
    for bout in view
        .bouts()
        .filter(|_| view.round_just_ended() || first_move)
    {
        let story = pets_match.story(bout, view.names);
        lines.push(format!(
            "\nRound {}: {}",
            bout.round,
            battle(&story, bout.seats.map(|it| view.names[it].as_str()))
        ));
        lines.push(format!("  {}", view.verdict(bout, story.ending.winner)));
    }
    lines.push(format!(
        "{}{}",
        if lines.is_empty() { "" } else { "\n" },
        view.heading()
    ));
    let width = view
        .names
        .iter()
        .map(|name| name.chars().count())
        .max()
        .unwrap_or(0)
        .min(24);
    for (seat, player) in pets_match.players.iter().enumerate() {
        let name = text::pad(&text::clip(&view.names[seat], 24), width);
        let slots = view
            .team(seat)
            .iter()
            .map(|slot| slot.map_or("-".into(), |pet| pet.fighter().to_string()));
        lines.push(match player.out_in {
            Some(round) => format!("  {name}  out in round {round}"),
            None => format!("  {name}  {:>8}  {}", lives(player.lives), numbered(slots)),
        });
    }
    lines.extend(view.shop_seat().map(|seat| shop(view, seat)));
    lines.join("\n")
}

fn shop(view: &View<'_>, seat: usize) -> String {
    let player = &view.pets_match.players[seat];
    let offer = |item: String, cost: u32, frozen: bool| {
        let cost = if cost == PRICE {
            String::new()
        } else {
            format!(" (costs {cost})")
        };
        format!("{item}{cost}{}", if frozen { " (frozen)" } else { "" })
    };
    format!(
        "{}'s shop: {}, {} left, {} at stake against {}\n  pets   {}\n  foods  {}",
        view.names[seat],
        text::count(player.shop.coins as usize, "coin"),
        text::count(view.moves_left(seat) as usize, "move"),
        lives(player.shop.terms.lives_at_stake),
        view.names[player.challenger()],
        numbered(
            player
                .shop
                .pets
                .iter()
                .map(|it| offer(it.pet.own.to_string(), PRICE, it.frozen))
        ),
        numbered(
            player
                .shop
                .foods
                .iter()
                .map(|it| offer(it.food.to_string(), it.cost, it.frozen))
        ),
    )
}

fn numbered(items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items
        .enumerate()
        .map(|(index, item)| format!("[{index}] {item}"))
        .collect();
    if items.is_empty() {
        "none left".into()
    } else {
        items.join("  ")
    }
}

/// A battle from its line-ups to its last blow.
pub fn battle(story: &Story, names: [&str; 2]) -> String {
    let mut lines = Vec::new();
    if let Some((start, blows)) = story.blows.split_first() {
        lines.push(start.caption.clone());
        for (name, line) in names.iter().zip(&start.lines) {
            lines.push(format!(
                "  {name}: {}",
                pets(line.iter().map(|listed| &listed.pet))
            ));
        }
        lines.extend(blows.iter().map(|blow| format!("    {}", blow.caption)));
    }
    lines.join("\n")
}

/// Pets as they are typed, front first.
pub fn pets<'a>(pets: impl IntoIterator<Item = &'a Fighter>) -> String {
    let pets: Vec<String> = pets.into_iter().map(ToString::to_string).collect();
    if pets.is_empty() {
        "no pets".into()
    } else {
        pets.join(", ")
    }
}
