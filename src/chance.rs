//! Seeds and the random number generator.
//!
//! Records store moves, not states, so every derivation and every way of drawing a number here is
//! part of the record format. That is why this module does not use the `rand` crate: an upgrade
//! must not change a draw.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::error::{Error, Result};

/// 256 bits from which other seeds and generators are derived. A derived seed does not reveal its
/// parent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Seed([u8; 32]);

impl Seed {
    /// Converts what a user typed to a seed. 64 hex digits are used as they are, and any other text
    /// is hashed.
    pub fn from_text(text: &str) -> Self {
        let hash = blake3::Hash::from_hex(text).unwrap_or_else(|_| blake3::hash(text.as_bytes()));
        Self(*hash.as_bytes())
    }

    /// A seed from the operating system.
    pub fn random() -> Result<Self> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes)
            .map_err(|error| Error::host(format!("cannot draw a random seed: {error}")))?;
        Ok(Self(bytes))
    }

    /// The seed of the stream called `label`.
    #[must_use]
    pub fn derive(&self, label: &str) -> Self {
        Self(*blake3::keyed_hash(&self.0, label.as_bytes()).as_bytes())
    }

    /// The seed of stream number `n`.
    #[must_use]
    pub fn nth(&self, n: u64) -> Self {
        Self(*blake3::keyed_hash(&self.0, &n.to_le_bytes()).as_bytes())
    }

    /// A generator that starts from this seed.
    pub fn rng(&self) -> Rng {
        let (words, _) = self.0.as_chunks::<8>();
        let state = std::array::from_fn(|i| u64::from_le_bytes(words[i]));
        // Xoshiro never leaves the all-zero state.
        if state == [0; 4] {
            self.nth(0).rng()
        } else {
            Rng(state)
        }
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        blake3::Hash::from_bytes(self.0).fmt(f)
    }
}

impl Serialize for Seed {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Seed {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let hash = blake3::Hash::from_hex(String::deserialize(from)?);
        hash.map(|hash| Self(*hash.as_bytes()))
            .map_err(|_| de::Error::custom("a seed is 64 hex digits"))
    }
}

/// The xoshiro256** generator of Blackman and Vigna.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rng([u64; 4]);

impl Rng {
    /// The next 64 random bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        let [a, b, c, d] = self.0;
        let c = c ^ a;
        let d = d ^ b;
        self.0 = [a ^ d, b ^ c, c ^ (b << 17), d.rotate_left(45)];
        b.wrapping_mul(5).rotate_left(7).wrapping_mul(9)
    }

    /// A number in `0..n`, or 0 if `n` is 0. It takes one draw, and the bias is under n / 2^64.
    #[inline]
    pub fn below(&mut self, n: usize) -> usize {
        ((u128::from(self.next_u64()) * n as u128) >> 64) as usize
    }

    /// A number from 0 up to but excluding 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A seed drawn from this generator.
    pub(crate) fn seed(&mut self) -> Seed {
        let words = [(); 4].map(|()| self.next_u64().to_le_bytes());
        Seed(std::array::from_fn(|at| words[at / 8][at % 8]))
    }

    /// Another generator, drawn from this one.
    pub(crate) fn split(&mut self) -> Self {
        self.seed().rng()
    }

    /// One of `items`, or `None` if there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generator_is_xoshiro256_star_star() {
        let mut rng = Rng([1, 2, 3, 4]);
        assert_eq!(
            [(); 4].map(|()| rng.next_u64()),
            [11520, 0, 1_509_978_240, 1_215_971_899_390_074_240]
        );
    }

    #[test]
    fn zero_is_a_seed_like_any_other() {
        for text in ["0".into(), "0".repeat(64)] {
            let mut rng = Seed::from_text(&text).rng();
            assert_ne!(rng.next_u64(), rng.next_u64());
        }
    }

    #[test]
    fn a_printed_seed_reads_back_as_itself() {
        let seed = Seed::from_text("2026").derive("match");
        assert_eq!(Seed::from_text(&seed.to_string()), seed);
    }
}
