//! A spatial index for collisions. Each cell has a linked list of the sprites whose top-left corner
//! is in it.

use super::sprite::SpriteId;
use crate::games::vgdl::geometry::Rect;
use crate::games::vgdl::rules::SpriteKind;

const NONE: u16 = u16::MAX;

#[derive(Debug, Clone, Copy)]
struct GridLink {
    /// No level has more cells than a `u16` can count.
    cell: u16,
    kind: SpriteKind,
    previous: u16,
    next: u16,
}

/// One axis of the grid. A position outside the level is clamped to the nearest cell.
#[derive(Debug, Clone, Copy)]
struct GridAxis {
    cells: i32,
    cell_size: i32,
    last_pixel: i32,
    /// 2^32 / `cell_size`, rounded up. Multiplying by it is an exact division for every pixel of a
    /// level.
    inverse: u64,
    /// A mask of the types that have ever crossed a cell border.
    straddling: u64,
    /// The greatest length of any sprite so far.
    longest: i32,
}

impl GridAxis {
    fn cell(&self, pixel: i32) -> usize {
        ((pixel.clamp(0, self.last_pixel) as u64 * self.inverse) >> 32) as usize
    }

    /// Returns the cell in which a sprite starts, and records whether it crosses a border.
    fn enter(&mut self, kind: SpriteKind, start: i32, length: i32) -> usize {
        let cell = self.cell(start);
        if start != cell as i32 * self.cell_size || length > self.cell_size {
            self.straddling |= kind.bit();
            self.longest = self.longest.max(length);
        }
        cell
    }

    /// The first and last cell in which a sprite of `kinds` can start if it overlaps this interval.
    fn reach(&self, kinds: u64, start: i32, length: i32) -> (usize, usize) {
        let behind = if self.straddling & kinds == 0 {
            0
        } else {
            self.longest - 1
        };
        (self.cell(start - behind), self.cell(start + length - 1))
    }
}

#[derive(Debug, Clone)]
pub struct SpatialGrid {
    across: GridAxis,
    down: GridAxis,
    heads: Vec<u16>,
    /// By [`SpriteId`].
    links: Vec<GridLink>,
}

impl SpatialGrid {
    pub fn new(width: i32, height: i32, cell_size: i32) -> Self {
        let inverse = (1u64 << 32).div_ceil(cell_size as u64);
        let axis = |cells| GridAxis {
            cells,
            cell_size,
            last_pixel: cells * cell_size - 1,
            inverse,
            straddling: 0,
            longest: cell_size,
        };
        Self {
            across: axis(width),
            down: axis(height),
            heads: vec![NONE; (width * height) as usize],
            links: Vec::new(),
        }
    }

    #[inline(always)]
    fn cell(&mut self, kind: SpriteKind, rect: Rect) -> u16 {
        let row = self.down.enter(kind, rect.y, rect.h);
        let column = self.across.enter(kind, rect.x, rect.w);
        (row * self.across.cells as usize + column) as u16
    }

    pub fn insert(&mut self, id: SpriteId, kind: SpriteKind, rect: Rect) {
        if self.links.len() <= id.index() {
            let unlinked = GridLink {
                cell: 0,
                kind,
                previous: NONE,
                next: NONE,
            };
            self.links.resize(id.index() + 1, unlinked);
        }
        let cell = self.cell(kind, rect);
        self.link(id, kind, cell);
    }

    #[inline(always)]
    pub fn relocate(&mut self, id: SpriteId, kind: SpriteKind, rect: Rect) {
        let cell = self.cell(kind, rect);
        if cell != self.links[id.index()].cell {
            self.remove(id);
            self.link(id, kind, cell);
        }
    }

    fn link(&mut self, id: SpriteId, kind: SpriteKind, cell: u16) {
        let next = std::mem::replace(&mut self.heads[cell as usize], id.0);
        self.links[id.index()] = GridLink {
            cell,
            kind,
            previous: NONE,
            next,
        };
        if next != NONE {
            self.links[usize::from(next)].previous = id.0;
        }
    }

    pub fn remove(&mut self, id: SpriteId) {
        let GridLink {
            cell,
            previous,
            next,
            ..
        } = self.links[id.index()];
        match previous {
            NONE => self.heads[cell as usize] = next,
            _ => self.links[usize::from(previous)].next = next,
        }
        if next != NONE {
            self.links[usize::from(next)].previous = previous;
        }
    }

    /// Visits every sprite that overlaps `rect` and has a type in the mask `kinds`. It may visit
    /// other sprites too. Returns the units of work done.
    #[inline(always)]
    pub fn visit_near(&self, rect: Rect, kinds: u64, mut visit: impl FnMut(SpriteId)) -> usize {
        let (left, right) = self.across.reach(kinds, rect.x, rect.w);
        let (top, bottom) = self.down.reach(kinds, rect.y, rect.h);
        let mut work = (right + 1 - left) * (bottom + 1 - top);
        for row in top..bottom + 1 {
            let start = row * self.across.cells as usize;
            for &head in &self.heads[start + left..start + right + 1] {
                let mut at = head;
                while at != NONE {
                    let link = self.links[usize::from(at)];
                    if link.kind.bit() & kinds != 0 {
                        visit(SpriteId(at));
                    }
                    at = link.next;
                    work += 1;
                }
            }
        }
        work
    }
}
