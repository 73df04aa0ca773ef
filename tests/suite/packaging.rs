//! The packaging and the manual keep up with the program. `RIFFLE_REGENERATE=1` writes the generated files anew.

use std::fs;
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use clap_complete::Shell;
use riffle::cli::Arguments;
use riffle::picture::Format;
use riffle::ui::input::commands;

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn assert_is_current(path: &str, generated: &[u8]) {
    if std::env::var_os("RIFFLE_REGENERATE").is_some() {
        fs::write(project(path), generated).unwrap();
    }
    assert!(fs::read(project(path)).unwrap() == generated, "{path} is stale; run the tests with RIFFLE_REGENERATE=1");
}

#[test]
fn the_manual_pages_and_completions_follow_the_arguments() {
    let mut command = Arguments::command().disable_help_subcommand(true);
    for (shell, name) in [(Shell::Bash, "riffle.bash"), (Shell::Zsh, "_riffle"), (Shell::Fish, "riffle.fish")] {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut command, "riffle", &mut script);
        assert_is_current(&format!("packaging/completions/{name}"), &script);
    }
    for command in [&command].into_iter().chain(command.get_subcommands()) {
        let manual = clap_mangen::Man::new(command.clone());
        let mut page = Vec::new();
        manual.render(&mut page).unwrap();
        assert_is_current(&format!("packaging/man/{}", manual.get_filename()), &page);
    }
}

#[test]
fn the_desktop_entry_offers_every_picture_format_and_the_thumbnailer_only_comics() {
    let [entry, thumbnailer] = ["packaging/riffle.desktop", "packaging/riffle.thumbnailer"]
        .map(|path| fs::read_to_string(project(path)).unwrap());
    assert!(Format::ALL.iter().all(|format| entry.contains(&format!("{};", format.media_type()))));
    let comics = thumbnailer.lines().find_map(|line| line.strip_prefix("MimeType=")).unwrap();
    assert!(
        comics
            .split_terminator(';')
            .all(|kind| entry.contains(kind) && ["comic", "-cb", "divina"].iter().any(|word| kind.contains(word)))
    );
}

#[test]
fn every_key_has_one_command_and_is_in_the_manual() {
    let manual = fs::read_to_string(project("docs/reading.md")).unwrap();
    let mut seen = std::collections::HashSet::new();
    for key in commands::entries().flat_map(|entry| entry.keys) {
        assert!(seen.insert(key) && eframe::egui::Key::from_name(key.rsplit('+').next().unwrap()).is_some(), "{key}");
        assert!(
            manual.contains(&format!(
                "`{}`",
                key.replace("Plus", "+").replace("Minus", "-").replace("Equals", "=").replace("Comma", ",")
            )),
            "{key}"
        );
    }
}

#[test]
fn every_platforms_metadata_and_the_changelog_have_this_version() {
    for path in
        ["packaging/Info.plist", "packaging/riffle.exe.manifest", "packaging/riffle.metainfo.xml", "docs/changelog.md"]
    {
        assert!(fs::read_to_string(project(path)).unwrap().contains(env!("CARGO_PKG_VERSION")), "{path}");
    }
}
