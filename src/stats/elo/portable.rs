//! `exp`, `ln` and the normal distribution, computed with basic arithmetic only.
//!
//! The standard library's versions come from the platform and differ in their last bits, so two
//! machines could print different tables for the same run.

use std::f64::consts::{LN_2, SQRT_2, TAU};

const MANTISSA_BITS: u32 = 52;
const EXPONENT_BIAS: i64 = 1023;

/// e to the power `x`. The argument is clamped to ±700, so the result is finite and non-zero.
pub fn exp(x: f64) -> f64 {
    let x = x.clamp(-700.0, 700.0);
    let doublings = (x / LN_2).round();
    let rest = x - doublings * LN_2;
    let series = (1..=13)
        .rev()
        .fold(1.0, |sum, n| 1.0 + sum * (rest / f64::from(n)));
    let biased_exponent = (doublings as i64 + EXPONENT_BIAS) as u64;
    series * f64::from_bits(biased_exponent << MANTISSA_BITS)
}

/// The natural logarithm of `x`, which is first clamped to the positive, finite numbers.
pub fn ln(x: f64) -> f64 {
    let bits = x.clamp(f64::MIN_POSITIVE, f64::MAX).to_bits();
    let mut doublings = (bits >> MANTISSA_BITS) as i64 - EXPONENT_BIAS;
    let mantissa = bits & ((1 << MANTISSA_BITS) - 1);
    let mut rest = f64::from_bits(mantissa | 1f64.to_bits());
    if rest > SQRT_2 {
        rest /= 2.0;
        doublings += 1;
    }
    let ratio = (rest - 1.0) / (rest + 1.0);
    let series = (0..11).rev().fold(0.0, |sum, n| {
        sum * (ratio * ratio) + 1.0 / f64::from(2 * n + 1)
    });
    doublings as f64 * LN_2 + 2.0 * ratio * series
}

/// The standard normal cumulative distribution function, by Marsaglia's series.
pub fn normal_cdf(z: f64) -> f64 {
    let z = z.clamp(-9.0, 9.0);
    let series = (1..150)
        .rev()
        .fold(1.0, |sum, n| 1.0 + sum * z * z / f64::from(2 * n + 1));
    (0.5 + z * series * exp(-z * z / 2.0) / TAU.sqrt()).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_and_ln_agree_with_the_platform() {
        for x in (-4000..=4000).map(|step| f64::from(step) * 0.0173) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 1e-13, "exp({x})");
            assert!((ln(x.exp()) - x).abs() < 1e-13, "ln(exp({x}))");
        }
    }

    #[test]
    fn the_normal_distribution_has_its_known_values() {
        for (z, probability) in [
            (0.0, 0.5),
            (1.0, 0.841_344_746),
            (-1.959_963_985, 0.025),
            (50.0, 1.0),
            (-50.0, 0.0),
        ] {
            assert!((normal_cdf(z) - probability).abs() < 1e-9, "{z}");
        }
    }
}
