//! Perfect schedules for 9, 16 and 25 bots at tables of 3, 4 and 5, which no cyclic pattern
//! reaches.
//!
//! The bots are the points of an affine plane and the tables its lines, so every pair meets exactly
//! once.

use super::Tables;

/// Whether `field` bots at tables of `size` form such a plane.
pub fn exists(field: usize, size: usize) -> bool {
    (3..=5).contains(&size) && field == size * size
}

/// One round for each direction of the lines. Seats shift with the slope, so every bot has each of
/// them.
pub fn rounds(size: usize) -> Vec<Tables> {
    let line = |slope: usize, height: usize| {
        let columns = (0..size).map(|seat| (seat + slope) % size);
        columns
            .map(|x| x * size + height_at(size, slope, x, height))
            .collect()
    };
    let vertical = (0..size)
        .map(|x| (x * size..(x + 1) * size).collect())
        .collect();
    (0..size)
        .map(|slope| (0..size).map(|height| line(slope, height)).collect())
        .chain([vertical])
        .collect()
}

/// `slope * x + height` in the finite field of `size` elements. The field of four elements is not
/// arithmetic modulo 4.
fn height_at(size: usize, slope: usize, x: usize, height: usize) -> usize {
    const PRODUCTS_OF_FOUR: [[usize; 4]; 4] =
        [[0, 0, 0, 0], [0, 1, 2, 3], [0, 2, 3, 1], [0, 3, 1, 2]];
    if size == 4 {
        PRODUCTS_OF_FOUR[slope][x] ^ height
    } else {
        (slope * x + height) % size
    }
}
