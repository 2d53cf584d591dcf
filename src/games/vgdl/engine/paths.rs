//! Finds shortest paths around the obstacles that a level starts with, breaking ties as GVGAI does.

use std::collections::BTreeMap;

use super::world::SpriteWorld;
use crate::games::vgdl::geometry::{Rect, Vector};

/// Up, down, left and right: the order in which the search tries them.
const STEPS: [(i32, i32); 4] = [(0, -1), (0, 1), (-1, 0), (1, 0)];
/// The search cache is cleared when it holds more cells than this, over all start cells.
const MAX_CACHED_CELLS: usize = 1 << 20;

#[derive(Debug, Clone, Default)]
pub struct PathFinder {
    width: i32,
    height: i32,
    /// Empty if the game has no `obs`, and so no paths.
    blocked: Vec<bool>,
    horizontal_only: bool,
    /// A cache. For each start cell, the index into [`STEPS`] of the first step towards each cell.
    searched: BTreeMap<usize, Vec<Option<u8>>>,
}

impl PathFinder {
    pub fn of(world: &SpriteWorld) -> Self {
        let rules = &world.rules;
        if rules.obstacles.is_empty() || world.avatars.is_empty() {
            return Self::default();
        }

        let width = world.bounds.w / world.cell_size;
        let height = world.bounds.h / world.cell_size;
        let mut blocked = vec![false; (width * height) as usize];
        for kind in rules.kinds() {
            if !rules.obstacles.contains(&kind) || rules[kind].hidden[0] {
                continue;
            }
            for (_, sprite) in world.living(kind) {
                let row = sprite.rect.y / world.cell_size;
                let column = sprite.rect.x / world.cell_size;
                blocked[(row * width + column) as usize] = true;
            }
        }

        // If the avatar has three actions besides NIL, GVGAI assumes that nothing moves vertically.
        Self {
            width,
            height,
            blocked,
            horizontal_only: world.actions(0).len() == 4,
            searched: BTreeMap::new(),
        }
    }

    /// The serialised form: a digit per cell, 1 if it is blocked, and whether paths are horizontal
    /// only.
    pub fn outline(&self) -> Option<(String, bool)> {
        let digits = self
            .blocked
            .iter()
            .map(|&blocked| if blocked { '1' } else { '0' });
        (!self.blocked.is_empty()).then(|| (digits.collect(), self.horizontal_only))
    }

    /// The inverse of [`PathFinder::outline`]. Returns `None` if the number of cells is wrong.
    pub fn from_outline(
        width: i32,
        height: i32,
        (digits, horizontal_only): &(String, bool),
    ) -> Option<Self> {
        let blocked = Vec::from_iter(digits.bytes().map(|digit| digit == b'1'));
        let has_every_cell = blocked.len() == (width * height) as usize;
        has_every_cell.then(|| Self {
            width,
            height,
            blocked,
            horizontal_only: *horizontal_only,
            searched: BTreeMap::new(),
        })
    }

    fn open_cell(&self, x: i32, y: i32) -> Option<usize> {
        let inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        inside
            .then(|| (y * self.width + x) as usize)
            .filter(|&cell| !self.blocked[cell])
    }

    /// The first step from `start` towards each cell, as an index into [`STEPS`].
    fn search(&self, start: usize) -> Vec<Option<u8>> {
        let skipped_steps = if self.horizontal_only { 2 } else { 0 };
        let mut first = vec![None; self.blocked.len()];
        let mut frontier = JavaHeap(vec![(0, start)]);
        while let Some((cost, cell)) = frontier.pop() {
            let x = cell as i32 % self.width;
            let y = cell as i32 / self.width;
            for (index, (right, down)) in STEPS.into_iter().enumerate().skip(skipped_steps) {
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

impl SpriteWorld {
    /// The first step of the shortest path between two positions, if there is a path.
    pub(super) fn first_step(&mut self, from: Rect, to: Rect) -> Option<Vector> {
        // GVGAI multiplies by the inverse, and rounding then puts some borders in the previous
        // cell.
        let along = |pixels: i32| (f64::from(pixels) * (1.0 / f64::from(self.cell_size))) as i32;
        let paths = &mut self.paths;
        let start = paths.open_cell(along(from.x), along(from.y))?;
        let goal = paths.open_cell(along(to.x), along(to.y))?;
        if !paths.searched.contains_key(&start) {
            if paths.searched.len() * paths.blocked.len() > MAX_CACHED_CELLS {
                paths.searched.clear();
            }
            self.work += paths.blocked.len() * STEPS.len();
            paths.searched.insert(start, paths.search(start));
        }
        let (right, down) = STEPS[usize::from(paths.searched[&start][goal]?)];
        Some(Vector::new(right.into(), down.into()))
    }
}

/// A min-heap of `(cost, cell)`. The standard library's heap orders equal costs differently from
/// Java's.
struct JavaHeap(Vec<(u32, usize)>);

impl JavaHeap {
    fn push(&mut self, entry: (u32, usize)) {
        let mut at = self.0.len();
        self.0.push(entry);
        while at > 0 && self.0[(at - 1) / 2].0 > entry.0 {
            self.0.swap(at, (at - 1) / 2);
            at = (at - 1) / 2;
        }
    }

    fn pop(&mut self) -> Option<(u32, usize)> {
        if self.0.is_empty() {
            return None;
        }
        let least = self.0.swap_remove(0);
        let cost = |heap: &Self, index: usize| heap.0[index].0;
        let mut at = 0;
        loop {
            let children = (2 * at + 1..self.0.len()).take(2);
            match children.min_by_key(|&child| cost(self, child)) {
                Some(child) if cost(self, child) < cost(self, at) => {
                    self.0.swap(at, child);
                    at = child;
                }
                _ => return Some(least),
            }
        }
    }
}
