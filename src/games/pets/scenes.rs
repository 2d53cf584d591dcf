//! Pictures for the replay viewer, whose painter knows no rule.
//!
//! A shop move gives one scene. The move that ends a round gives one for itself, one for each blow of each battle
//! that the viewer may see, and one for the position afterwards. Every scene has every key:
//!
//! | Key | Value |
//! |---|---|
//! | `caption` | a sentence on what just happened |
//! | `round` | from 1 |
//! | `seats` | for each seat, `{name, lives, out}`; `lives` is 0 to 10 |
//! | `teams` | for each seat, five slots from the front, each a PET or `null` |
//! | `shop` | `null`, or `{seat, challenger, coins, moves_left, pets, foods}`; `seat` and `challenger` index `seats` |
//! | `battle` | `null`, or `{defender, challenger}`, which index `seats`; never together with `shop` |
//! | `defenders`, `challengers` | the two lines of PETs, front first; empty outside a battle |
//! | `blow` | `null` outside a battle, or `{kind, actors, changes, winner}` |
//!
//! A PET is `{id, name, attack, health, level}`, with `food`, a name, if it holds one. An `id` lasts within one
//! battle, or within one seat's team and shop. A pet with `health` 0 has fainted, and is gone a scene or two later.
//! The shop's `pets` are PETs with `cost` and `frozen` as well, and its `foods` are `{id, name, cost, frozen}`.
//!
//! A blow's `kind` is `start`, `attack`, `ability` or `end`. `actors` has the ids of the two pets that attacked, or of
//! the one whose ability fired. `changes` has `{id, attack, health, summoned}` for each pet that it changed, with the
//! signed differences. `winner` is `null` until the `end`, and then `defender`, `challenger` or `draw`.

use serde::Serialize;

use super::ability::Stats;
use super::battle::story::{Blow, BlowKind, Change};
use super::battle::{Fighter, Listed, TEAM_SIZE, Winner};
use super::catalogue::{Food, Species};
use super::rules::Bout;
use super::shop::{PRICE, Pet, Team};
use super::view::View;
use crate::error::Result;
use crate::games::Scene;

#[derive(Serialize)]
struct Picture<'a> {
    caption: String,
    round: u32,
    seats: Vec<SeatCard<'a>>,
    teams: Vec<[Option<PetCard>; TEAM_SIZE]>,
    shop: Option<ShopCard>,
    battle: Option<Sides>,
    defenders: Vec<PetCard>,
    challengers: Vec<PetCard>,
    blow: Option<BlowCard>,
}

#[derive(Serialize)]
struct SeatCard<'a> {
    name: &'a str,
    lives: i32,
    out: bool,
}

#[derive(Serialize)]
struct PetCard {
    id: u32,
    name: Species,
    attack: u8,
    health: u8,
    level: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    food: Option<Food>,
}

#[derive(Serialize)]
struct FoodCard {
    id: u32,
    name: Food,
}

#[derive(Serialize)]
struct Offer<T> {
    #[serde(flatten)]
    item: T,
    cost: u32,
    frozen: bool,
}

#[derive(Serialize)]
struct ShopCard {
    seat: usize,
    challenger: usize,
    coins: u32,
    moves_left: u32,
    pets: Vec<Offer<PetCard>>,
    foods: Vec<Offer<FoodCard>>,
}

#[derive(Serialize)]
struct Sides {
    defender: usize,
    challenger: usize,
}

#[derive(Serialize)]
struct BlowCard {
    kind: BlowKind,
    actors: Vec<u16>,
    changes: Vec<ChangeCard>,
    winner: Option<&'static str>,
}

#[derive(Serialize)]
struct ChangeCard {
    id: u16,
    attack: i16,
    health: i16,
    summoned: bool,
}

pub fn all(view: &View<'_>) -> Result<Vec<Scene>> {
    let mut scenes = Vec::new();
    if view.round_just_ended() {
        let mut picture = before_the_battles(view);
        scenes.push(Scene::new(&picture)?);
        for bout in view.bouts() {
            fight(view, bout, &mut picture, &mut scenes)?;
        }
    }
    let caption = view
        .deed()
        .filter(|_| !view.round_just_ended())
        .unwrap_or_else(|| view.heading());
    scenes.push(Scene::new(&Picture {
        shop: view.shop_seat().map(|seat| shop(view, seat)),
        ..now(view, caption)
    })?);
    Ok(scenes)
}

fn now<'a>(view: &View<'a>, caption: String) -> Picture<'a> {
    let players = &view.pets_match.players;
    let seats = players.iter().zip(view.names);
    Picture {
        caption,
        round: view.pets_match.round,
        seats: seats
            .map(|(it, name)| SeatCard {
                name,
                lives: it.lives.max(0),
                out: it.out_in.is_some(),
            })
            .collect(),
        teams: (0..players.len())
            .map(|seat| team(view.team(seat), view.knows(seat)))
            .collect(),
        shop: None,
        battle: None,
        defenders: Vec::new(),
        challengers: Vec::new(),
        blow: None,
    }
}

/// The position with the last round's results taken back, so that none is given away early.
fn before_the_battles<'a>(view: &View<'a>) -> Picture<'a> {
    let mut picture = now(view, view.deed().unwrap_or_default());
    for bout in view.bouts() {
        let seat = bout.seats[0];
        let player = &view.pets_match.players[seat];
        picture.round = bout.round;
        picture.teams[seat] = team(&player.shown, true);
        picture.seats[seat].lives = player.lives + bout.lives_lost;
        picture.seats[seat].out = false;
    }
    picture
}

fn fight(
    view: &View<'_>,
    bout: &Bout,
    picture: &mut Picture<'_>,
    scenes: &mut Vec<Scene>,
) -> Result<()> {
    let story = view.pets_match.story(bout, view.names);
    let [defender, challenger] = bout.seats;
    let caption = view.verdict(bout, story.ending.winner)
        + if story.ending.winner == Winner::B {
            ""
        } else {
            " its battle"
        };
    let end = Blow {
        kind: BlowKind::End,
        caption,
        actors: Vec::new(),
        changes: Vec::new(),
        lines: story.last,
    };
    let card = |listed: Listed| pet(listed.id.into(), listed.pet);
    picture.battle = Some(Sides {
        defender,
        challenger,
    });
    for Blow {
        kind,
        caption,
        actors,
        changes,
        lines,
    } in story.blows.into_iter().chain([end])
    {
        let winner = (kind == BlowKind::End).then_some(match story.ending.winner {
            Winner::A => "defender",
            Winner::Draw => "draw",
            Winner::B => "challenger",
        });
        if winner.is_some() {
            let lives = view.pets_match.players[defender].lives;
            (picture.seats[defender].lives, picture.seats[defender].out) =
                (lives.max(0), lives <= 0);
        }
        picture.caption = caption;
        [picture.defenders, picture.challengers] =
            lines.map(|line| line.into_iter().map(card).collect());
        picture.blow = Some(BlowCard {
            kind,
            actors,
            changes: changes.iter().map(change).collect(),
            winner,
        });
        scenes.push(Scene::new(picture)?);
    }
    Ok(())
}

fn change(change: &Change) -> ChangeCard {
    let before = change.before.unwrap_or_default();
    let after = change.after.pet.stats;
    ChangeCard {
        id: change.after.id,
        attack: i16::from(after.attack) - i16::from(before.attack),
        health: i16::from(after.health) - i16::from(before.health),
        summoned: change.before.is_none(),
    }
}

fn pet(
    id: u32,
    Fighter {
        species,
        stats: Stats { attack, health },
        sub_level,
        food,
    }: Fighter,
) -> PetCard {
    PetCard {
        id,
        name: species,
        attack,
        health,
        level: sub_level.level(),
        food,
    }
}

fn team(team: &Team, own_ids: bool) -> [Option<PetCard>; TEAM_SIZE] {
    let card = |it: Pet| {
        pet(
            if own_ids {
                it.id
            } else {
                it.public_id.unwrap_or_default()
            },
            it.fighter(),
        )
    };
    team.map(|slot| slot.map(card))
}

fn shop(view: &View<'_>, seat: usize) -> ShopCard {
    let player = &view.pets_match.players[seat];
    let pets = player.shop.pets.iter();
    let foods = player.shop.foods.iter();
    ShopCard {
        seat,
        challenger: player.challenger(),
        coins: player.shop.coins,
        moves_left: view.moves_left(seat),
        pets: pets
            .map(|it| Offer {
                item: pet(it.pet.id, it.pet.own),
                cost: PRICE,
                frozen: it.frozen,
            })
            .collect(),
        foods: foods
            .map(|it| Offer {
                item: FoodCard {
                    id: it.id,
                    name: it.food,
                },
                cost: it.cost,
                frozen: it.frozen,
            })
            .collect(),
    }
}
