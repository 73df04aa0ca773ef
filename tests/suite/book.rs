//! Order, names and pairing.

use proptest::prelude::*;
use riffle::book::Name;
use riffle::book::order::sort_key;
use riffle::book::spread::{Part, Seat, pairs, spread_of};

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
fn an_entry_name_stays_inside_its_archive() {
    for (raw, name) in [
        (&b"a\\b.png"[..], "a/b.png"),
        (b"./a//b.png", "a/b.png"),
        (b"../../etc/x.png", "etc/x.png"),
        (b"/x.png", "x.png"),
    ] {
        assert_eq!(Name::from_entry(raw), name.into());
    }
    // The first character of this Shift JIS name ends in the backslash's byte.
    assert_eq!(Name::from_entry(b"\x95\x5C\x8E\x86\\1.png").href(), "%95%5C%8E%86/1.png");
}

#[test]
fn the_cover_is_alone_and_a_wide_page_has_its_own_spread() {
    let seats = [Seat::Any, Seat::Any, Seat::Any, Seat::Any, Seat::Across, Seat::Any, Seat::Any];
    let pages = |is_shifted| pairs(seats, is_shifted).iter().map(|spread| spread.pages()).collect::<Vec<_>>();
    assert_eq!(pages(false), [0..=0, 1..=2, 3..=3, 4..=4, 5..=6]);
    assert_eq!(pages(true), [0..=1, 2..=3, 4..=4, 5..=5, 6..=6]);
}

proptest! {
    #![proptest_config(crate::cases(256))]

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

    #[test]
    fn any_name_survives_its_href(raw: Vec<u8>, frame in 0..3_u32) {
        let name = Name::from_entry(&raw).with_frame(frame);
        prop_assert_eq!(Name::from_href(&name.href()), Some(name));
    }

    #[test]
    fn pairing_shows_each_page_once_in_its_seat(
        seats in prop::collection::vec(prop::sample::select(&[Seat::Any, Seat::Any, Seat::Verso, Seat::Recto, Seat::Across][..]), 1..40),
        is_shifted: bool,
    ) {
        let spreads = pairs(seats.iter().copied(), is_shifted);
        prop_assert!(spreads.iter().flat_map(|spread| spread.pages()).eq(0..seats.len()));
        for (page, seat) in seats.iter().enumerate() {
            let spread = spreads[spread_of(&spreads, page)];
            let [on_verso, on_recto] = [spread.verso, spread.recto].map(|face| face.is_some_and(|face| face.page == page));
            prop_assert!(match seat {
                Seat::Any => on_verso != on_recto,
                Seat::Verso => on_verso && !on_recto,
                Seat::Recto => on_recto && !on_verso,
                Seat::Across => spread.faces().map(|face| face.part).eq([Part::FirstHalf, Part::SecondHalf]),
            }, "page {} is out of its seat", page);
        }
    }
}
