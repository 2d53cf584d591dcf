//! The random number generator that the documentation of `java.util.Random` specifies. GVGAI uses
//! it.

use crate::games::vgdl::geometry::Vector;

const MULTIPLIER: u64 = 0x5_DEEC_E66D;
const INCREMENT: u64 = 11;
const MASK: u64 = (1 << 48) - 1;

#[derive(Debug, Clone)]
pub struct JavaRandom(u64);

impl JavaRandom {
    pub fn new(seed: u64) -> Self {
        Self((seed ^ MULTIPLIER) & MASK)
    }

    fn bits(&mut self, count: u32) -> u64 {
        self.0 = self.0.wrapping_mul(MULTIPLIER).wrapping_add(INCREMENT) & MASK;
        self.0 >> (48 - count)
    }

    /// `nextInt(n)`, for `n` from 1 to 2^31 - 1.
    fn below(&mut self, n: usize) -> usize {
        let n = n as u64;
        if n.is_power_of_two() {
            return ((n * self.bits(31)) >> 31) as usize;
        }
        loop {
            let bits = self.bits(31);
            if bits - bits % n + n <= 1 << 31 {
                return (bits % n) as usize;
            }
        }
    }

    /// A random item. This advances the generator even for a single item, but not for an empty
    /// list.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        (!items.is_empty()).then(|| items[self.below(items.len())])
    }

    pub fn direction(&mut self) -> Vector {
        Vector::DIRECTIONS[self.below(4)]
    }

    /// `nextFloat()`.
    pub fn float(&mut self) -> f64 {
        self.bits(24) as f64 / f64::from(1 << 24)
    }

    /// `nextDouble()`.
    pub fn double(&mut self) -> f64 {
        let high = self.bits(26);
        let low = self.bits(27);
        ((high << 27) + low) as f64 / (1u64 << 53) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seed_42_gives_what_java_gives() {
        let mut random = JavaRandom::new(42);
        assert_eq!([(); 5].map(|()| random.below(10)), [0, 3, 8, 4, 0]);
        assert_eq!(JavaRandom::new(42).double(), 0.7275636800328681);
        assert_eq!(JavaRandom::new(42).float() as f32, 0.7275637);
    }
}
