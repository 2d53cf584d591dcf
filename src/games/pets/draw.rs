//! Renders teams, the shop and battles as text.

use super::battle::Fighter;
use super::battle::story::Story;
use super::rules::MOVES_PER_ROUND;
use super::shop::PRICE;
use super::view::{PetsView, lives};
use crate::text;

const MAX_NAME_WIDTH: usize = 24;

pub fn position(view: &PetsView<'_>) -> String {
    let mut lines = Vec::new();
    if let Some(last_move) = view.last_move() {
        lines.push(last_move);
    }
    lines.extend(battles(view));
    if !lines.is_empty() {
        lines.push(String::new());
    }
    lines.push(view.heading());
    lines.extend(teams(view));
    if let Some(seat) = view.shop_seat() {
        lines.push(shop(view, seat));
    }
    lines.join("\n")
}

/// The last round's battles, if the viewer has not seen them yet.
fn battles(view: &PetsView<'_>) -> Vec<String> {
    let pets_match = view.pets_match;
    // A human player may have been shown nothing since their last move, so their battle is also
    // shown before their first move of the round.
    let is_viewers_turn = pets_match.shopper == view.viewer.map(|viewer| viewer.0);
    let is_first_move = is_viewers_turn && pets_match.moves_left == MOVES_PER_ROUND;
    if !view.round_just_ended() && !is_first_move {
        return Vec::new();
    }

    let mut lines = Vec::new();
    for bout in view.bouts() {
        let story = pets_match.story(bout, view.names);
        let names = bout.seats.map(|seat| view.names[seat].as_str());
        lines.push(format!("\nRound {}: {}", bout.round, battle(&story, names)));
        lines.push(format!("  {}", view.verdict(bout, story.ending.winner)));
    }
    lines
}

/// One line for each seat, with its lives and its team.
fn teams(view: &PetsView<'_>) -> Vec<String> {
    let longest_name = view.names.iter().map(|name| name.chars().count()).max();
    let width = longest_name.unwrap_or(0).min(MAX_NAME_WIDTH);
    let mut lines = Vec::new();
    for (seat, player) in view.pets_match.players.iter().enumerate() {
        let name = text::pad(&text::clip(&view.names[seat], MAX_NAME_WIDTH), width);
        let slots = view
            .team(seat)
            .iter()
            .map(|slot| slot.map_or("-".into(), |pet| pet.fighter().to_string()));
        lines.push(match player.out_in {
            Some(round) => format!("  {name}  out in round {round}"),
            None => format!("  {name}  {:>8}  {}", lives(player.lives), numbered(slots)),
        });
    }
    lines
}

fn shop(view: &PetsView<'_>, seat: usize) -> String {
    let player = &view.pets_match.players[seat];
    let offer = |item: String, cost: u32, frozen: bool| {
        let cost = if cost == PRICE {
            String::new()
        } else {
            format!(" (costs {cost})")
        };
        format!("{item}{cost}{}", if frozen { " (frozen)" } else { "" })
    };
    let pets = player
        .shop
        .pets
        .iter()
        .map(|it| offer(it.pet.own.to_string(), PRICE, it.frozen));
    let foods = player
        .shop
        .foods
        .iter()
        .map(|it| offer(it.food.to_string(), it.cost, it.frozen));
    format!(
        "{}'s shop: {}, {} left, {} at stake against {}\n  pets   {}\n  foods  {}",
        view.names[seat],
        text::count(player.shop.coins as usize, "coin"),
        text::count(view.moves_left(seat) as usize, "move"),
        lives(player.shop.terms.lives_at_stake),
        view.names[player.challenger()],
        numbered(pets),
        numbered(foods),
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
