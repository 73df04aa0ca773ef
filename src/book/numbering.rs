//! The ways that pages are numbered in print.

const ROMAN: [(usize, &str); 13] = [
    (1000, "m"),
    (900, "cm"),
    (500, "d"),
    (400, "cd"),
    (100, "c"),
    (90, "xc"),
    (50, "l"),
    (40, "xl"),
    (10, "x"),
    (9, "ix"),
    (5, "v"),
    (4, "iv"),
    (1, "i"),
];
/// Past this, Roman numerals and letters only grow longer.
const LARGEST_SPELT: usize = 3999;

/// A kind of numeral.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Arabic,
    Roman {
        is_capital: bool,
    },
    /// From a to z, and then from aa to zz.
    Letters {
        is_capital: bool,
    },
}

impl Style {
    pub fn spell(self, mut number: usize) -> String {
        let (text, is_capital) = match self {
            Self::Roman { is_capital } if (1..=LARGEST_SPELT).contains(&number) => {
                let mut text = String::new();
                for (value, numeral) in ROMAN {
                    text += &numeral.repeat(number / value);
                    number %= value;
                }
                (text, is_capital)
            }
            Self::Letters { is_capital } if (1..=LARGEST_SPELT).contains(&number) => {
                (char::from(b'a' + ((number - 1) % 26) as u8).to_string().repeat(number.div_ceil(26)), is_capital)
            }
            _ => (number.to_string(), false),
        };
        if is_capital { text.to_uppercase() } else { text }
    }
}

/// The style and the value of a number in Arabic or Roman numerals, as [`Style::spell`] writes it.
pub fn read(text: &str) -> Option<(Style, usize)> {
    let lower = text.to_lowercase();
    let mut rest = lower.as_str();
    let mut roman = 0;
    for (value, numeral) in ROMAN {
        while let Some(after) = rest.strip_prefix(numeral) {
            (rest, roman) = (after, roman + value);
        }
    }
    let (style, number) = text
        .parse::<u32>()
        .map_or((Style::Roman { is_capital: lower != text }, roman), |number| (Style::Arabic, number as usize));
    (number > 0 && style.spell(number) == text).then_some((style, number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_spelt_as_printers_do() {
        let roman = Style::Roman { is_capital: false };
        assert_eq!([4, 12, 49, 1994, 4000].map(|number| roman.spell(number)), ["iv", "xii", "xlix", "mcmxciv", "4000"]);
        assert!((1..4000).all(|number| read(&roman.spell(number)) == Some((roman, number))));
        assert_eq!(["012", "iiii", "Xi", "", "0"].map(read), [None; 5]);
        assert_eq!([1, 26, 28].map(|number| Style::Letters { is_capital: true }.spell(number)), ["A", "Z", "BB"]);
    }
}
