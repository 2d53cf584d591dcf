//! Fills in what a state hides, in agreement with the seat's [clues](super::clues) and
//! [tally](super::tally).

use std::collections::BTreeSet;

use super::memory::RivalTally;
use super::sprite::SpriteId;
use super::world::SpriteWorld;
use crate::chance::Rng;
use crate::games::vgdl::geometry::Rect;
use crate::games::vgdl::limits;
use crate::games::vgdl::rules::{Resource, SpriteKind};

/// A reason why a hidden sprite would not be on a cell. A later variant is a stronger reason.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CellObjection {
    None,
    /// It would collide with a sprite there, or share the cell with one of its own type.
    Occupied,
    /// The rival's avatar would have met it.
    RivalVisited,
    /// The seat's own avatar would have met it.
    Visited,
    Wall,
    Avatar,
}

impl SpriteWorld {
    /// Creates the hidden sprites that the seat has found, and scatters the others. `opening` has
    /// the number of each type that the level began with.
    pub(super) fn guess_hidden_sprites(
        &mut self,
        seat: usize,
        opening: &[(u16, usize)],
        rng: &mut Rng,
    ) -> Option<()> {
        self.place_found_sprites(seat, rng)?;
        for &(number, mut count) in opening {
            let kind = self.checked_kind(number)?;
            // Otherwise the seat cannot tell whether the removed ones were replaced.
            if !self.rules.can_create(kind) {
                let removed = self.clues[seat].removed.get(&number);
                count = count.saturating_sub(removed.copied().unwrap_or(0));
            }
            let missing = count.saturating_sub(self.members(kind).len());
            let cells = self.plausible_cells(kind, seat, rng);
            for &cell in cells.iter().cycle().take(missing.min(limits::SPRITES)) {
                self.force_create(kind, self.cell_rect(cell));
            }
        }
        Some(())
    }

    /// Creates a sprite for each touch that the seat has noticed, unless an earlier one explains it.
    fn place_found_sprites(&mut self, seat: usize, rng: &mut Rng) -> Option<()> {
        let clues = self.clues[seat].clone();
        let level_cells = self.cells_under(self.bounds).count();
        let mut placed = BTreeSet::new();
        for (number, touched) in clues.found.iter().take(limits::SPRITES) {
            if touched.iter().any(|&cell| placed.contains(&(number, cell))) {
                continue;
            }
            let touches_explained = |cell: &usize| {
                let explains =
                    |(other, cells): &&(u16, Vec<usize>)| other == number && cells.contains(cell);
                clues.found.iter().filter(explains).count()
            };
            let mut candidates = touched.clone();
            candidates.retain(|&cell| cell < level_cells);
            rng.shuffle(&mut candidates);
            let likeliest = candidates.into_iter().max_by_key(|cell| {
                (
                    !clues.visited.contains(cell),
                    !clues.rival_visited.contains(cell),
                    touches_explained(cell),
                )
            });
            if let Some(cell) = likeliest {
                placed.insert((number, cell));
                self.force_create(self.checked_kind(*number)?, self.cell_rect(cell));
            }
        }
        Some(())
    }

    /// Seats the rival, creating its avatar unless the state `listed` one, and gives it the
    /// amounts of `tally`.
    pub(super) fn guess_rival(
        &mut self,
        seat: usize,
        listed: Option<SpriteId>,
        tally: &RivalTally,
        rng: &mut Rng,
    ) -> Option<()> {
        let rival = match listed {
            Some(rival) => rival,
            None => self.create_hidden_avatar(seat, rng)?,
        };
        self.avatars[1 - seat] = rival;
        self[rival].seat = (1 - seat) as u8;
        if let Some(health) = tally.health {
            self[rival].health = health;
        }
        for (&resource, &amount) in &tally.holds {
            if resource >= self.rules.resources.len() {
                return None;
            }
            self.set_held(rival, Resource(resource), amount);
        }
        Some(())
    }

    fn create_hidden_avatar(&mut self, seat: usize, rng: &mut Rng) -> Option<SpriteId> {
        let rules = &self.rules;
        let is_hidden_avatar =
            |&kind: &SpriteKind| rules[kind].hidden[seat] && rules[kind].avatar().is_some();
        let mut kinds = Vec::from_iter(rules.kinds().filter(is_hidden_avatar));
        rng.shuffle(&mut kinds);
        // A type with children only groups them, and the seats usually have different types.
        let own = self[self.avatars[seat]].kind;
        let kind = kinds
            .into_iter()
            .max_by_key(|&kind| (rules[kind].ordered, kind != own))?;
        let &cell = self.plausible_cells(kind, seat, rng).first()?;
        self.force_create(kind, self.cell_rect(cell))
    }

    fn cell_rect(&self, cell: usize) -> Rect {
        let size = self.cell_size;
        let width = (self.bounds.w / size) as usize;
        Rect {
            x: (cell % width) as i32 * size,
            y: (cell / width) as i32 * size,
            w: size,
            h: size,
        }
    }

    /// The cells with the weakest objection to a hidden sprite of type `kind`, in a random order.
    fn plausible_cells(&self, kind: SpriteKind, seat: usize, rng: &mut Rng) -> Vec<usize> {
        let cells = self.cells_under(self.bounds).count();
        let mut objections = vec![CellObjection::None; cells];
        let mut object = |rect: Rect, objection: CellObjection| {
            for cell in self.cells_under(self.corners_touching(kind, rect)) {
                objections[cell] = objection.max(objections[cell]);
            }
        };
        // A sprite that moves could have arrived later.
        if self.rules[kind].idle {
            let clues = &self.clues[seat];
            let touched = clues.found.iter().flat_map(|(_, touched)| touched);
            let met = clues.visited.iter().chain(touched);
            for &cell in met.filter(|&&cell| cell < cells) {
                object(self.cell_rect(cell), CellObjection::Visited);
            }
            for &cell in clues.rival_visited.range(..cells) {
                object(self.cell_rect(cell), CellObjection::RivalVisited);
            }
        }
        for other in self.rules.kinds() {
            if let Some(objection) = self.objection_from(other, kind) {
                for (_, sprite) in self.living(other) {
                    object(sprite.rect, objection);
                }
            }
        }

        let weakest = objections.iter().min();
        let plausible = (0..cells).filter(|&cell| Some(&objections[cell]) == weakest);
        let mut plausible = Vec::from_iter(plausible);
        rng.shuffle(&mut plausible);
        plausible
    }

    /// Why a hidden sprite of type `kind` would not overlap one of type `other`.
    fn objection_from(&self, other: SpriteKind, kind: SpriteKind) -> Option<CellObjection> {
        let rules = &self.rules;
        if rules[other].avatar().is_some() {
            Some(CellObjection::Avatar)
        } else if rules[SpriteKind::WALL].match_set.contains(other) {
            Some(CellObjection::Wall)
        } else if other == kind || rules.rules_between(kind, other).next().is_some() {
            Some(CellObjection::Occupied)
        } else {
            None
        }
    }

    /// `rect`, extended up and to the left by as much as a sprite of type `kind` exceeds a cell.
    fn corners_touching(&self, kind: SpriteKind, rect: Rect) -> Rect {
        let (width, height) = self.rules[kind].size;
        let excess = |cells: f64| ((cells - 1.0).max(0.0) * f64::from(self.cell_size)) as i32;
        Rect {
            x: rect.x.saturating_sub(excess(width)),
            y: rect.y.saturating_sub(excess(height)),
            w: rect.w.saturating_add(excess(width)),
            h: rect.h.saturating_add(excess(height)),
        }
    }
}
