//! Parses numbers in a gradebook, whose decimal mark and thousands separator depend on the locale.

use unicode_normalization::UnicodeNormalization;

/// Characters that are only ever thousands separators.
const THOUSANDS_SEPARATORS: [char; 3] = [' ', '\'', '’'];
const DECIMAL_MARKS: [char; 3] = ['.', ',', '٫'];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum GradeNumber {
    Certain {
        value: f64,
        decimal_mark: Option<char>,
    },
    /// Such as `1,000`, which is one or a thousand.
    Ambiguous,
}

impl GradeNumber {
    pub fn parse(cell: &str) -> Option<Self> {
        // NFKC turns full-width digits into ASCII digits, and every kind of space into a plain
        // space.
        let cell = String::from_iter(cell.nfkc());
        if cell.contains(['e', 'E']) {
            let value = cell.parse::<f64>().ok().filter(|it| it.is_finite())?;
            return Some(Self::Certain {
                value,
                decimal_mark: None,
            });
        }

        let sign = if cell.starts_with('-') { -1.0 } else { 1.0 };
        let unsigned = cell.strip_prefix('-').unwrap_or(&cell);
        let last_mark = unsigned.chars().rfind(|c| DECIMAL_MARKS.contains(c));
        // A mark that occurs twice separates thousands.
        let decimal_mark = last_mark.filter(|&mark| unsigned.matches(mark).count() == 1);
        let (whole, fraction) = decimal_mark
            .and_then(|mark| unsigned.split_once(mark))
            .unwrap_or((unsigned, ""));
        let groups = Vec::from_iter(
            whole.split(|c| THOUSANDS_SEPARATORS.contains(&c) || DECIMAL_MARKS.contains(&c)),
        );
        let digits = format!("{}.{fraction}", groups.concat());
        let is_grouped_well =
            groups.len() == 1 || groups.last().is_some_and(|group| group.len() == 3);
        let is_numeric = digits
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'.');
        if !is_grouped_well || !is_numeric {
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
    fn a_number_is_read_in_any_unambiguous_format() {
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
                GradeNumber::parse(thousand).unwrap().value(),
                Some(1000.0),
                "{thousand}"
            );
        }
        assert_eq!(GradeNumber::parse("1,000,000").unwrap().value(), Some(1e6));
        assert_eq!(GradeNumber::parse("-0,125").unwrap().value(), Some(-0.125));
        assert_eq!(
            ["1,000", "12.500"].map(GradeNumber::parse),
            [Some(GradeNumber::Ambiguous); 2]
        );
        assert_eq!(
            ["", "-", "EX", "3e", "1\n2\n3", "1,2,3", "inf"].map(GradeNumber::parse),
            [None; 7]
        );
    }
}
