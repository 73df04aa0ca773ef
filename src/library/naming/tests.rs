//! Names as people write them.

use proptest::prelude::*;

use super::*;

fn of(path: &str) -> Naming {
    Naming::of_path(
        &Path::new("/books").join(path),
        Surroundings { root: Some(Path::new("/books")), is_among_titles: false },
    )
}

#[test]
fn names_give_their_series_volume_and_number() {
    let cases = [
        ("Herons v03 (2019) (Digital) (Mill-Empire).cbz", "Herons", "3", ""),
        ("Herons.part1.rar", "Herons", "", ""),
        ("Herons v03.part01.rar", "Herons", "3", ""),
        ("Herons Vol-2.cbz", "Herons", "2", ""),
        ("Herons S02 031.cbz", "Herons", "2", "31"),
        ("Herons_143_MS.zip", "Herons", "", "143"),
        ("Herons เล่มที่ 4.cbz", "Herons", "4", ""),
        ("Herons #012.cbr", "Herons", "", "12"),
        ("[Reeds] Herons of the Mill - c012.5 [web].zip", "Herons of the Mill", "", "12.5"),
        ("Grey_Herons_Vol.01_Ch.003.cbz", "Grey Herons", "1", "3"),
        ("Grey.Herons.v02.c010.cbz", "Grey Herons", "2", "10"),
        ("Herons-v01c003.cbz", "Herons", "1", "3"),
        ("鳥の眼 第3巻.zip", "鳥の眼", "3", ""),
        ("(一般コミック) [ムライ] 鳥の眼　第０４巻.zip", "鳥の眼", "4", ""),
        ("鳥の眼12.zip", "鳥の眼", "", "12"),
        ("苍鹭 第2卷 第15话.zip", "苍鹭", "2", "15"),
        ("왜가리 3권.zip", "왜가리", "3", ""),
        ("Цапли Том 2 Глава 5.cbz", "Цапли", "2", "5"),
        ("Les Hérons Tome 2.cbz", "Les Hérons", "2", ""),
        ("Les Hérons - T07 - Le Moulin.cbz", "Les Hérons", "7", ""),
        ("Herons 01 (of 06) (2020).cbz", "Herons", "", "1"),
        ("Herons 2 of 6.cbz", "Herons", "", "2"),
        ("04 - Herons.cbz", "Herons", "", "4"),
        ("Herons v01-v03.cbz", "Herons", "1-3", ""),
        ("Herons 001-006 (2011).cbz", "Herons", "", "1-6"),
        ("Herons (2016) 000.cbz", "Herons", "", "0"),
        ("Herons v2 013 (1987).cbz", "Herons", "2", "13"),
        ("Herons - c007 (v02) [v2].cbz", "Herons", "2", "7"),
        ("Herons 12b - The 39 Reeds.cbz", "Herons", "", "12b"),
        ("Herons Annual 2 (1990).cbz", "Herons", "", "2"),
        ("Herons - Special.cbz", "Herons", "", ""),
        ("Special Herons v01.cbz", "Special Herons", "1", ""),
        ("21st Century Herons v22.cbz", "21st Century Herons", "22", ""),
        ("Heron No. 8 v01.cbz", "Heron No. 8", "1", ""),
        ("Heron No. 8 012.cbz", "Heron No. 8", "", "12"),
        ("100 Herons 042.cbz", "100 Herons", "", "42"),
        ("Heron-Man 2099 001.cbz", "Heron-Man 2099", "", "1"),
        ("Mill Heron 100 v02.cbz", "Mill Heron 100", "2", ""),
        ("H.E.R.O.N. - The Mill 03.cbz", "H.E.R.O.N. - The Mill", "", "3"),
        ("1984.pdf", "1984", "", ""),
        ("A Year by the Mill (2004).pdf", "A Year by the Mill", "", ""),
        ("Celsius 232/Celsius 232.cbz", "Celsius 232", "", ""),
        ("Area 12/Area 12 3.cbz", "Area 12", "", "3"),
        ("Herons/Vol 02", "Herons", "2", ""),
        ("Herons/Vol 02/Ch 004.cbz", "Herons", "2", "4"),
        ("Herons v01-20 (Digital)/Chapter 7 - The Mill.cbz", "Herons", "", "7"),
        ("Herons/Specials/The Long Winter.cbz", "Herons", "", ""),
    ];
    let found = |path| {
        let naming = of(path);
        (path, naming.series, naming.volume, naming.number)
    };
    let wrong: Vec<_> =
        cases.iter().filter(|case| found(case.0) != (case.0, case.1.into(), case.2.into(), case.3.into())).collect();
    assert!(wrong.is_empty(), "{:#?}", wrong.iter().map(|case| found(case.0)).collect::<Vec<_>>());
}

#[test]
fn labels_keep_the_number_and_two_runs_of_one_name_are_two_series() {
    let labels = ["Herons v01.cbz", "Herons v2 #13.cbz", "Herons Annual 2.cbz"].map(|path| of(path).label());
    assert_eq!(labels, ["Herons 1", "Herons v2 #13", "Herons Annual 2"]);
    let [old, new] = ["Herons (1987)/Herons 01 (1988).cbz", "Herons (2016)/Herons 01.cbz"].map(of);
    assert!(old.series == new.series && old.series_key() != new.series_key() && old.year == Some(1988));
}

#[test]
fn numbered_titles_take_their_series_from_the_folder() {
    assert!(are_titles(["01 - The Mill", "02 - The Weir"]) && !are_titles(["01 - Herons", "02 - Herons"]));
    let naming =
        Naming::of_path(Path::new("/Herons/02 - The Weir.cbz"), Surroundings { root: None, is_among_titles: true });
    assert_eq!((&*naming.label(), &*naming.subtitle), ("Herons 2", "The Weir"));
}

#[test]
fn a_series_is_read_by_volume_and_number_with_its_specials_last() {
    let names = ["H v01", "H v2 c9", "H v2 c10", "H v10", "H c99", "H c99.5", "H c100", "H Annual 1"];
    assert!(names.map(of).is_sorted_by(|a, b| a.cmp_in_series(b).is_lt()));
    assert!(["Area 9", "Area 51", "Area 100"].map(|name| of(&format!("{name} v1")).series_key()).is_sorted());
}

proptest! {
    #![proptest_config(crate::testing::cases(3000))]

    #[test]
    fn any_name_has_a_series(folder in "[a-c0-2 .v#(第巻)-]{1,8}", name in "([a-c0-2 ._v#()\\[\\]第巻話é'-]|ch|Annual| - |2019){1,10}") {
        let naming = of(&format!("x{folder}/x{name}.cbz"));
        prop_assert!(!naming.series_key().is_empty());
        of(&format!("{folder}/{name}.cbz"));
    }
}
