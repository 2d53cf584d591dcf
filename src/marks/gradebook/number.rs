//! Numbers in a gradebook, which have the decimal mark and the thousands separator of their author's language.

use unicode_normalization::UnicodeNormalization;

/// Marks that only ever separate thousands.
const SPACERS: [char; 3] = [' ', '\'', '’'];
const DECIMAL_MARKS: [char; 3] = ['.', ',', '٫'];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Number {
    Certain {
        value: f64,
        decimal_mark: Option<char>,
    },
    /// Such as `1,000`, which is one or a thousand.
    Ambiguous,
}

impl Number {
    pub fn parse(cell: &str) -> Option<Self> {
        // This makes plain digits of wide ones, and a plain space of every other.
        let cell = String::from_iter(cell.nfkc());
        if cell.contains(['e', 'E']) {
            let value = cell.parse::<f64>().ok().filter(|it| it.is_finite())?;
            return Some(Self::Certain {
                value,
                decimal_mark: None,
            });
        }
        let (sign, unsigned) = cell
            .strip_prefix('-')
            .map_or((1.0, &*cell), |rest| (-1.0, rest));
        let last_mark = unsigned.chars().rfind(|c| DECIMAL_MARKS.contains(c));
        // A mark that comes twice separates thousands.
        let decimal_mark = last_mark.filter(|&mark| unsigned.matches(mark).count() == 1);
        let (whole, fraction) = decimal_mark
            .and_then(|mark| unsigned.split_once(mark))
            .unwrap_or((unsigned, ""));
        let groups =
            Vec::from_iter(whole.split(|c| SPACERS.contains(&c) || DECIMAL_MARKS.contains(&c)));
        let digits = format!("{}.{fraction}", groups.concat());
        let is_grouped_well =
            groups.len() == 1 || groups.last().is_some_and(|group| group.len() == 3);
        if !is_grouped_well
            || !digits
                .bytes()
                .all(|byte| byte.is_ascii_digit() || byte == b'.')
        {
            return None;
        }
        let value = sign * digits.parse::<f64>().ok().filter(|it| it.is_finite())?;
        let could_be_thousands =
            (1..=3).contains(&whole.len()) && !whole.starts_with('0') && fraction.len() == 3;
        Some(if could_be_thousands {
            Self::Ambiguous
        } else {
            Self::Certain {
                value,
                decimal_mark,
            }
        })
    }

    pub fn value(self) -> Option<f64> {
        match self {
            Self::Certain { value, .. } => Some(value),
            Self::Ambiguous => None,
        }
    }

    pub fn decimal_mark(self) -> Option<char> {
        match self {
            Self::Certain { decimal_mark, .. } => decimal_mark,
            Self::Ambiguous => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_in_any_spelling_that_leaves_no_doubt() {
        for thousand in [
            "1000",
            "1,000.00",
            "1.000,00",
            "1\u{202f}000,00",
            "1'000",
            "1000,000",
            "1.0E+03",
        ] {
            assert_eq!(
                Number::parse(thousand).unwrap().value(),
                Some(1000.0),
                "{thousand}"
            );
        }
        assert_eq!(Number::parse("1,000,000").unwrap().value(), Some(1e6));
        assert_eq!(Number::parse("-0,125").unwrap().value(), Some(-0.125));
        assert_eq!(
            ["1,000", "12.500"].map(Number::parse),
            [Some(Number::Ambiguous); 2]
        );
        assert_eq!(
            ["", "-", "EX", "3e", "1\n2\n3", "1,2,3", "inf"].map(Number::parse),
            [None; 7]
        );
    }
}
