//! The order in which a person expects names: folder by folder, numbers by value, in any letter case.

use super::Name;

// What follows in a key. A folder's own files come before its subfolders, which keeps each chapter in one piece.
const END: u8 = 0;
const FILE: u8 = 1;
const FOLDER: u8 = 2;
const SYMBOL: u8 = 1;
const NUMBER: u8 = 2;
const LETTER: u8 = 3;
/// The first, middle and last parts of a Chinese or Japanese work, in that order.
const PART_WORDS: [char; 6] = ['上', '前', '中', '下', '後', '后'];

/// Bytes that compare as the names should. Distinct names have distinct keys.
pub fn sort_key(name: &Name) -> Vec<u8> {
    let mut key = Vec::new();
    let mut push = |kind, text: &str, spelling: &[u8]| {
        key.push(kind);
        push_text(&mut key, text);
        // The spelling breaks ties, so that `Ch1` and `ch01` never interleave.
        key.push(END);
        key.extend(spelling);
        key.push(END);
    };
    for folder in name.folders() {
        push(FOLDER, &String::from_utf8_lossy(folder), folder);
    }
    push(FILE, &name.stem_and_extension().0, name.file_name());
    key.extend(name.frame.to_be_bytes());
    key
}

fn push_text(key: &mut Vec<u8>, text: &str) {
    let mut characters = text.chars().flat_map(char::to_lowercase).peekable();
    while let Some(character) = characters.next() {
        if let Some(first) = digit(character) {
            let rest = std::iter::from_fn(|| characters.next_if(|&next| digit(next).is_some()).and_then(digit));
            push_number(key, std::iter::once(first).chain(rest));
        } else if let Some(first) = han_numeral(character) {
            let rest =
                std::iter::from_fn(|| characters.next_if(|&next| han_numeral(next).is_some()).and_then(han_numeral));
            let value = han_value(std::iter::once(first).chain(rest));
            push_number(key, value.to_string().bytes().map(|digit| digit - b'0'));
        } else if let Some(rank) = PART_WORDS.iter().position(|&word| word == character) {
            key.extend([LETTER, 0xFF, rank as u8]);
        } else {
            key.push(if character.is_alphabetic() { LETTER } else { SYMBOL });
            key.extend(character.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }
}

fn push_number(key: &mut Vec<u8>, digits: impl Iterator<Item = u8>) {
    let digits: Vec<u8> = digits.skip_while(|&digit| digit == 0).collect();
    key.push(NUMBER);
    key.extend((digits.len() as u32).to_be_bytes());
    key.extend(digits);
}

/// The value of a Chinese or Japanese numeral, everyday or formal.
fn han_numeral(character: char) -> Option<u64> {
    Some(match character {
        '〇' | '零' => 0,
        '一' | '壱' | '壹' => 1,
        '二' | '弐' | '貳' | '贰' | '两' | '兩' => 2,
        '三' | '参' | '參' | '叁' => 3,
        '四' | '肆' => 4,
        '五' | '伍' => 5,
        '六' | '陸' | '陆' => 6,
        '七' | '柒' | '漆' => 7,
        '八' | '捌' => 8,
        '九' | '玖' => 9,
        '十' | '拾' => 10,
        '廿' => 20,
        '卅' => 30,
        '百' | '佰' => 100,
        '千' | '仟' => 1000,
        '万' | '萬' => 10_000,
        _ => return None,
    })
}

/// Numerals count with units, as in 百二十三, or by their places, as in 一二三.
fn han_value(numerals: impl Iterator<Item = u64>) -> u64 {
    let mut total = 0_u64;
    let mut digits = 0_u64;
    for numeral in numerals {
        match numeral {
            0..10 => digits = digits.saturating_mul(10).saturating_add(numeral),
            10_000 => total = total.saturating_add(std::mem::take(&mut digits)).max(1).saturating_mul(numeral),
            _ => total = total.saturating_add(std::mem::take(&mut digits).max(1).saturating_mul(numeral)),
        }
    }
    total.saturating_add(digits)
}

fn digit(character: char) -> Option<u8> {
    let zero = match character {
        '0'..='9' => '0',
        '０'..='９' => '０',
        _ => return None,
    };
    Some((character as u32 - zero as u32) as u8)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn names_sort_as_a_person_expects() {
        let expected = [
            "_cover.png",
            "1.png",
            "1.5.png",
            "1a.png",
            "２.png",
            "10.png",
            "99999999999999999999999.png",
            "100000000000000000000000.png",
            "page.png",
            "page 1.png",
            "Page 2.JPG",
            "page 010.png",
            "zz.png",
            "ch/9.png",
            "ch 2/1.png",
            "Ch 10/1.png",
            "Ch 10/extra/0.png",
        ];
        let mut names = expected;
        fastrand::Rng::with_seed(1).shuffle(&mut names);
        names.sort_by_key(|&name| sort_key(&name.into()));
        assert_eq!(names, expected);
    }

    #[test]
    fn chinese_and_japanese_numerals_count_by_value() {
        let numbers = [
            "一",
            "弐",
            "3",
            "九",
            "十",
            "十一",
            "二〇",
            "二十一",
            "廿二",
            "九十九",
            "百",
            "一百零二",
            "一一〇",
            "千二百",
            "二万",
        ];
        assert!(numbers.map(|number| sort_key(&format!("第{number}話").as_str().into())).is_sorted());
        assert!(["上巻", "中巻", "下巻"].map(|name| sort_key(&name.into())).is_sorted());
    }

    proptest! {
        #![proptest_config(crate::testing::cases(256))]

        #[test]
        fn numbers_sort_by_value(prefix in "[a-z ]{0,4}", a: u128, b: u128, zeros in 0..4_usize) {
            prop_assume!(a != b);
            let [left, right] = [format!("{prefix}{}{a}.png", "0".repeat(zeros)), format!("{}{b}.jpg", prefix.to_uppercase())];
            prop_assert_eq!(sort_key(&left.as_str().into()).cmp(&sort_key(&right.as_str().into())), a.cmp(&b));
        }

        #[test]
        fn each_folder_stays_in_one_piece(names in prop::collection::vec("([aA]0?1? ?/){0,2}[ab1]{1,2}\\.png", 1..30)) {
            let mut names: Vec<Name> = names.iter().map(|name| name.as_str().into()).collect();
            names.sort_by_key(sort_key);
            let mut runs: Vec<_> = names.iter().map(Name::folder).collect();
            runs.dedup();
            prop_assert_eq!(runs.iter().collect::<std::collections::HashSet<_>>().len(), runs.len());
        }
    }
}
