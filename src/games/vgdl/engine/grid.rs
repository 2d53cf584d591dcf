//! Finds the sprites near a rectangle: a linked list for each cell, of those whose top-left corner is in it.

use super::sprite::Id;
use crate::games::vgdl::geometry::Rect;
use crate::games::vgdl::rules::Kind;

const NONE: u16 = u16::MAX;

#[derive(Debug, Clone, Copy)]
struct Link {
    /// No level has more cells than this can count.
    cell: u16,
    kind: Kind,
    previous: u16,
    next: u16,
}

/// One direction of the grid. Anything beyond the level counts as in its outermost cell.
#[derive(Debug, Clone, Copy)]
struct Axis {
    cells: i32,
    block: i32,
    last_pixel: i32,
    /// 2^32 / `block`, rounded up. Multiplying by it divides exactly, for every pixel that a level can have.
    inverse: u64,
    /// The types that have ever lain across a cell border.
    straddling: u64,
    /// The greatest length of any sprite so far.
    longest: i32,
}

impl Axis {
    fn cell(&self, pixel: i32) -> usize {
        ((pixel.clamp(0, self.last_pixel) as u64 * self.inverse) >> 32) as usize
    }

    fn enter(&mut self, kind: Kind, start: i32, length: i32) -> usize {
        let cell = self.cell(start);
        if start != cell as i32 * self.block || length > self.block {
            self.straddling |= kind.bit();
            self.longest = self.longest.max(length);
        }
        cell
    }

    /// The first and last cell in which a sprite of `kinds` can start if it overlaps this stretch.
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
pub struct Grid {
    across: Axis,
    down: Axis,
    heads: Vec<u16>,
    /// By [`Id`].
    links: Vec<Link>,
}

impl Grid {
    pub fn new(width: i32, height: i32, block: i32) -> Self {
        let inverse = (1u64 << 32).div_ceil(block as u64);
        let axis = |cells| Axis {
            cells,
            block,
            last_pixel: cells * block - 1,
            inverse,
            straddling: 0,
            longest: block,
        };
        let [across, down] = [width, height].map(axis);
        Self {
            across,
            down,
            heads: vec![NONE; (width * height) as usize],
            links: Vec::new(),
        }
    }

    #[inline(always)]
    fn cell(&mut self, kind: Kind, rect: Rect) -> u16 {
        (self.down.enter(kind, rect.y, rect.h) * self.across.cells as usize
            + self.across.enter(kind, rect.x, rect.w)) as u16
    }

    pub fn insert(&mut self, id: Id, kind: Kind, rect: Rect) {
        if self.links.len() <= id.index() {
            self.links.resize(
                id.index() + 1,
                Link {
                    cell: 0,
                    kind,
                    previous: NONE,
                    next: NONE,
                },
            );
        }
        let cell = self.cell(kind, rect);
        self.link(id, kind, cell);
    }

    #[inline(always)]
    pub fn relocate(&mut self, id: Id, kind: Kind, rect: Rect) {
        let cell = self.cell(kind, rect);
        if cell != self.links[id.index()].cell {
            self.remove(id);
            self.link(id, kind, cell);
        }
    }

    fn link(&mut self, id: Id, kind: Kind, cell: u16) {
        let next = std::mem::replace(&mut self.heads[cell as usize], id.0);
        self.links[id.index()] = Link {
            cell,
            kind,
            previous: NONE,
            next,
        };
        if next != NONE {
            self.links[usize::from(next)].previous = id.0;
        }
    }

    pub fn remove(&mut self, id: Id) {
        let Link {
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

    /// Visits every sprite of the types in the mask `kinds` that overlaps `rect`, among others.
    /// Returns the work that it took.
    #[inline(always)]
    pub fn visit_near(&self, rect: Rect, kinds: u64, mut visit: impl FnMut(Id)) -> usize {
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
                        visit(Id(at));
                    }
                    at = link.next;
                    work += 1;
                }
            }
        }
        work
    }
}
