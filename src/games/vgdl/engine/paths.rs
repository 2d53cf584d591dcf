//! Shortest paths round the obstacles that a level starts with, with ties broken as in GVGAI.

use std::collections::BTreeMap;

use super::world::World;
use crate::games::vgdl::geometry::{Rect, Vector};

/// In the order that the search tries them.
const STEPS: [(i32, i32); 4] = [(0, -1), (0, 1), (-1, 0), (1, 0)];
/// The most cells to remember a first step for, over all starts.
const REMEMBERED: usize = 1 << 20;

#[derive(Debug, Clone, Default)]
pub struct Paths {
    width: i32,
    height: i32,
    /// Empty if the game has no `obs`, and so no paths.
    blocked: Vec<bool>,
    level_only: bool,
    /// For a start, the index into [`STEPS`] of the first step to each cell.
    searched: BTreeMap<usize, Vec<Option<u8>>>,
}

impl Paths {
    pub fn of(world: &World) -> Self {
        let rules = &world.rules;
        if rules.obstacles.is_empty() || world.avatars.is_empty() {
            return Self::default();
        }
        let width = world.bounds.w / world.block;
        let height = world.bounds.h / world.block;
        let mut blocked = vec![false; (width * height) as usize];
        for kind in rules
            .kinds()
            .filter(|kind| rules.obstacles.contains(kind) && !rules[*kind].hidden[0])
        {
            for (_, sprite) in world.living(kind) {
                blocked[(sprite.rect.y / world.block * width + sprite.rect.x / world.block)
                    as usize] = true;
            }
        }
        // GVGAI takes three actions besides NIL to mean that nothing moves up or down.
        Self {
            width,
            height,
            blocked,
            level_only: world.actions(0).len() == 4,
            searched: BTreeMap::new(),
        }
    }

    /// A digit for each cell, 1 if it is blocked, and whether paths keep to their row.
    pub fn outline(&self) -> Option<(String, bool)> {
        let digits = self
            .blocked
            .iter()
            .map(|&blocked| if blocked { '1' } else { '0' });
        (!self.blocked.is_empty()).then(|| (digits.collect(), self.level_only))
    }

    /// The paths of which [`Paths::outline`] gave this.
    pub fn from_outline(
        width: i32,
        height: i32,
        (digits, level_only): &(String, bool),
    ) -> Option<Self> {
        let blocked = Vec::from_iter(digits.bytes().map(|digit| digit == b'1'));
        let is_whole = blocked.len() == (width * height) as usize;
        is_whole.then(|| Self {
            width,
            height,
            blocked,
            level_only: *level_only,
            searched: BTreeMap::new(),
        })
    }

    fn open_cell(&self, x: i32, y: i32) -> Option<usize> {
        let inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        inside
            .then(|| (y * self.width + x) as usize)
            .filter(|&cell| !self.blocked[cell])
    }

    fn search(&self, start: usize) -> Vec<Option<u8>> {
        let mut first = vec![None; self.blocked.len()];
        let mut frontier = Heap(vec![(0, start)]);
        while let Some((cost, cell)) = frontier.pop() {
            let x = cell as i32 % self.width;
            let y = cell as i32 / self.width;
            for (index, (right, down)) in
                STEPS
                    .into_iter()
                    .enumerate()
                    .skip(if self.level_only { 2 } else { 0 })
            {
                let unseen = |&next: &usize| next != start && first[next].is_none();
                if let Some(next) = self.open_cell(x + right, y + down).filter(unseen) {
                    first[next] = first[cell].or(Some(index as u8));
                    frontier.push((cost + 1, next));
                }
            }
        }
        first
    }
}

impl World {
    /// The first step of the stored path between two places, if there is one.
    pub(super) fn first_step(&mut self, from: Rect, to: Rect) -> Option<Vector> {
        // Multiplying by the inverse, as GVGAI does, puts some borders in the cell before.
        let along = |pixels: i32| (f64::from(pixels) * (1.0 / f64::from(self.block))) as i32;
        let paths = &mut self.paths;
        let start = paths.open_cell(along(from.x), along(from.y))?;
        let goal = paths.open_cell(along(to.x), along(to.y))?;
        if !paths.searched.contains_key(&start) {
            if paths.searched.len() * paths.blocked.len() > REMEMBERED {
                paths.searched.clear();
            }
            self.work += paths.blocked.len() * STEPS.len();
            paths.searched.insert(start, paths.search(start));
        }
        let (right, down) = STEPS[usize::from(paths.searched[&start][goal]?)];
        Some(Vector::new(right.into(), down.into()))
    }
}

/// A binary heap of costs and cells. The standard one orders equal costs differently from Java's.
struct Heap(Vec<(u32, usize)>);

impl Heap {
    fn push(&mut self, entry: (u32, usize)) {
        let mut at = self.0.len();
        self.0.push(entry);
        while at > 0 && self.0[(at - 1) / 2].0 > entry.0 {
            self.0.swap(at, (at - 1) / 2);
            at = (at - 1) / 2;
        }
    }

    fn pop(&mut self) -> Option<(u32, usize)> {
        let least = (!self.0.is_empty()).then(|| self.0.swap_remove(0))?;
        let mut at = 0;
        loop {
            let children = (2 * at + 1..self.0.len()).take(2);
            match children
                .min_by_key(|&child| self.0[child].0)
                .filter(|&child| self.0[child].0 < self.0[at].0)
            {
                Some(child) => self.0.swap(std::mem::replace(&mut at, child), child),
                None => return Some(least),
            }
        }
    }
}
