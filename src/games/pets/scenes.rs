//! Builds the scenes for the replay viewer, which knows no rules.
//!
//! A shop move gives one scene. The move that ends a round gives one for itself, one for each blow
//! of each battle that the viewer may see, and one for the position afterwards.
//! Every scene has every key:
//!
//! | Key | Value |
//! |---|---|
//! | `caption` | a sentence on what just happened |
//! | `round` | from 1 |
//! | `seats` | for each seat, `{name, lives, out}`; `lives` is 0 to 10 |
//! | `teams` | for each seat, five slots from the front, each a PET or `null` |
//! | `shop` | `null`, or `{seat, challenger, coins, moves_left, pets, foods}` |
//! | `battle` | `null`, or `{defender, challenger}`; never together with `shop` |
//! | `defenders`, `challengers` | the two lines of PETs, front first; empty outside a battle |
//! | `blow` | `null` outside a battle, or `{kind, actors, changes, winner}` |
//!
//! In `shop` and `battle`, the values `seat`, `defender` and `challenger` are indices into `seats`.
//!
//! A PET is `{id, name, attack, health, level}`, plus the name of its `food` if it holds one. An
//! `id` is stable within one battle, or within one seat's team and shop.
//! A pet with `health` 0 has fainted, and disappears a scene or two later. The shop's `pets` are
//! PETs that also have `cost` and `frozen`, and its `foods` are `{id, name, cost, frozen}`.
//!
//! A blow's `kind` is `start`, `attack`, `ability` or `end`. `actors` has the ids of the two pets
//! that attacked, or of the one whose ability fired. `changes` has `{id, attack, health, summoned}`
//! for each pet that changed, with the signed differences. `winner` is `null` until the `end`, and
//! then `defender`, `challenger` or `draw`.

use serde::Serialize;

use super::battle::story::{Blow, BlowKind, PetChange};
use super::battle::{Fighter, LinePet, TEAM_SIZE, Winner};
use super::catalogue::{Food, Species};
use super::rules::Bout;
use super::shop::{PRICE, Pet, TeamSlots};
use super::view::PetsView;
use crate::error::Result;
use crate::games::Scene;

#[derive(Serialize)]
struct PetsPicture<'a> {
    caption: String,
    round: u32,
    seats: Vec<SeatCard<'a>>,
    teams: Vec<[Option<PetCard>; TEAM_SIZE]>,
    shop: Option<ShopCard>,
    battle: Option<BattleSeats>,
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
struct OfferCard<T> {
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
    pets: Vec<OfferCard<PetCard>>,
    foods: Vec<OfferCard<FoodCard>>,
}

#[derive(Serialize)]
struct BattleSeats {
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

pub fn all(view: &PetsView<'_>) -> Result<Vec<Scene>> {
    let mut scenes = Vec::new();
    if view.round_just_ended() {
        let mut picture = before_the_battles(view);
        scenes.push(Scene::new(&picture)?);
        for bout in view.bouts() {
            fight(view, bout, &mut picture, &mut scenes)?;
        }
    }
    let caption = match view.last_move() {
        Some(last_move) if !view.round_just_ended() => last_move,
        _ => view.heading(),
    };
    scenes.push(Scene::new(&PetsPicture {
        shop: view.shop_seat().map(|seat| shop(view, seat)),
        ..now(view, caption)
    })?);
    Ok(scenes)
}

fn now<'a>(view: &PetsView<'a>, caption: String) -> PetsPicture<'a> {
    let players = &view.pets_match.players;
    let seats = players.iter().zip(view.names);
    PetsPicture {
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

/// The position without the last round's results, so that the replay does not reveal them early.
fn before_the_battles<'a>(view: &PetsView<'a>) -> PetsPicture<'a> {
    let mut picture = now(view, view.last_move().unwrap_or_default());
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
    view: &PetsView<'_>,
    bout: &Bout,
    picture: &mut PetsPicture<'_>,
    scenes: &mut Vec<Scene>,
) -> Result<()> {
    let story = view.pets_match.story(bout, view.names);
    let [defender, challenger] = bout.seats;
    let mut caption = view.verdict(bout, story.ending.winner);
    if story.ending.winner != Winner::B {
        caption += " its battle";
    }
    let end = Blow {
        kind: BlowKind::End,
        caption,
        actors: Vec::new(),
        changes: Vec::new(),
        lines: story.last,
    };
    let card = |listed: LinePet| pet(listed.id.into(), listed.pet);
    picture.battle = Some(BattleSeats {
        defender,
        challenger,
    });

    for blow in story.blows.into_iter().chain([end]) {
        let mut winner = None;
        if blow.kind == BlowKind::End {
            winner = Some(match story.ending.winner {
                Winner::A => "defender",
                Winner::Draw => "draw",
                Winner::B => "challenger",
            });
            let lives = view.pets_match.players[defender].lives;
            picture.seats[defender].lives = lives.max(0);
            picture.seats[defender].out = lives <= 0;
        }
        picture.caption = blow.caption;
        let [defenders, challengers] = blow.lines;
        picture.defenders = defenders.into_iter().map(card).collect();
        picture.challengers = challengers.into_iter().map(card).collect();
        picture.blow = Some(BlowCard {
            kind: blow.kind,
            actors: blow.actors,
            changes: blow.changes.iter().map(change).collect(),
            winner,
        });
        scenes.push(Scene::new(picture)?);
    }
    Ok(())
}

fn change(change: &PetChange) -> ChangeCard {
    let before = change.before.unwrap_or_default();
    let after = change.after.pet.stats;
    ChangeCard {
        id: change.after.id,
        attack: i16::from(after.attack) - i16::from(before.attack),
        health: i16::from(after.health) - i16::from(before.health),
        summoned: change.before.is_none(),
    }
}

fn pet(id: u32, fighter: Fighter) -> PetCard {
    PetCard {
        id,
        name: fighter.species,
        attack: fighter.stats.attack,
        health: fighter.stats.health,
        level: fighter.sub_level.level(),
        food: fighter.food,
    }
}

fn team(team: &TeamSlots, own_ids: bool) -> [Option<PetCard>; TEAM_SIZE] {
    let card = |it: Pet| {
        let id = if own_ids {
            it.id
        } else {
            it.public_id.unwrap_or_default()
        };
        pet(id, it.fighter())
    };
    team.map(|slot| slot.map(card))
}

fn shop(view: &PetsView<'_>, seat: usize) -> ShopCard {
    let player = &view.pets_match.players[seat];
    let pets = player.shop.pets.iter();
    let foods = player.shop.foods.iter();
    ShopCard {
        seat,
        challenger: player.challenger(),
        coins: player.shop.coins,
        moves_left: view.moves_left(seat),
        pets: pets
            .map(|it| OfferCard {
                item: pet(it.pet.id, it.pet.own),
                cost: PRICE,
                frozen: it.frozen,
            })
            .collect(),
        foods: foods
            .map(|it| OfferCard {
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
