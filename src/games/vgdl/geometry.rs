//! Rectangles in whole pixels, and directions. Y grows downwards.

use std::ops::Neg;

/// Coordinates are clamped to this, so that adding or subtracting a few cannot overflow.
const MAX_COORDINATE: i32 = 1 << 28;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Vector {
    pub x: f64,
    pub y: f64,
}

impl Vector {
    pub const ZERO: Self = Self::new(0.0, 0.0);
    pub const UP: Self = Self::new(0.0, -1.0);
    pub const LEFT: Self = Self::new(-1.0, 0.0);
    pub const DOWN: Self = Self::new(0.0, 1.0);
    pub const RIGHT: Self = Self::new(1.0, 0.0);
    /// Random directions index into this array, so its order must not change.
    pub const DIRECTIONS: [Self; 4] = [Self::UP, Self::LEFT, Self::DOWN, Self::RIGHT];
    /// The orientation of a `RandomMissile` that has not yet chosen a direction.
    pub const UNDECIDED: Self = Self::new(-1.0, -1.0);

    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub fn length(self) -> f64 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    /// Scaled to length 1; zero stays zero.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length == 0.0 {
            Self::ZERO
        } else {
            Self::new(self.x / length, self.y / length)
        }
    }

    pub fn times(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }

    /// Both components, rounded towards zero.
    pub fn whole(self) -> (i32, i32) {
        (
            (self.x as i32).clamp(-2 * MAX_COORDINATE, 2 * MAX_COORDINATE),
            (self.y as i32).clamp(-2 * MAX_COORDINATE, 2 * MAX_COORDINATE),
        )
    }

    pub fn minus(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Vector {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub w: i32,
    pub h: i32,
}

impl Rect {
    pub fn right(self) -> i32 {
        self.x + self.w
    }

    pub fn bottom(self) -> i32 {
        self.y + self.h
    }

    pub fn centre(self) -> Vector {
        Vector::new(
            f64::from(self.x) + f64::from(self.w) / 2.0,
            f64::from(self.y) + f64::from(self.h) / 2.0,
        )
    }

    /// Whether the two share area; touching edges do not count.
    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }

    pub fn contains(self, other: Self) -> bool {
        self.x <= other.x
            && self.y <= other.y
            && other.right() <= self.right()
            && other.bottom() <= self.bottom()
    }

    pub fn at(self, x: i32, y: i32) -> Self {
        Self {
            x: x.clamp(-MAX_COORDINATE, MAX_COORDINATE),
            y: y.clamp(-MAX_COORDINATE, MAX_COORDINATE),
            ..self
        }
    }

    /// Moved by `by`, rounded towards zero.
    pub fn shifted(self, by: Vector) -> Self {
        self.offset(by.whole())
    }

    /// Moved by a whole number of pixels.
    pub fn offset(self, (right, down): (i32, i32)) -> Self {
        self.at(self.x + right, self.y + down)
    }

    /// Moved in `direction` by its own width or height.
    pub fn beside(self, direction: Vector) -> Self {
        let along =
            |start: i32, share: f64, size: i32| (f64::from(start) + share * f64::from(size)) as i32;
        self.at(
            along(self.x, direction.x, self.w),
            along(self.y, direction.y, self.h),
        )
    }

    /// The Manhattan distance between the top-left corners.
    pub fn distance(self, other: Self) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }
}
