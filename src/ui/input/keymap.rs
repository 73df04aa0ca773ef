//! Which keys give which commands: the table's own, with the user's remappings over them.

use std::collections::BTreeMap;

use eframe::egui::{Event, Key, KeyboardShortcut, Modifiers};

use super::commands::{self, Entry};

/// `Ctrl` stands for the Command key on macOS.
const MODIFIERS: [(&str, Modifiers); 3] =
    [("Ctrl+", Modifiers::COMMAND), ("Alt+", Modifiers::ALT), ("Shift+", Modifiers::SHIFT)];

/// Every key that is bound, with the command that it gives.
pub struct Keymap(Vec<(KeyboardShortcut, &'static Entry)>);

fn parse(mut text: &str) -> Option<KeyboardShortcut> {
    let mut modifiers = Modifiers::NONE;
    while let Some((rest, modifier)) =
        MODIFIERS.iter().find_map(|(name, modifier)| Some((text.strip_prefix(name)?, *modifier)))
    {
        text = rest;
        modifiers |= modifier;
    }
    Some(KeyboardShortcut::new(modifiers, Key::from_name(text)?))
}

fn with_modifiers(shortcut: KeyboardShortcut, key: &str) -> String {
    let held = MODIFIERS.iter().filter(|(_, modifier)| shortcut.modifiers.contains(*modifier));
    held.map(|(name, _)| *name).chain([key]).collect()
}

/// As `settings.json` spells it.
pub fn spell(shortcut: KeyboardShortcut) -> String {
    with_modifiers(shortcut, shortcut.logical_key.name())
}

/// The key that an event presses. The platform turns Ctrl+C into a copy before Riffle sees it.
pub fn pressed(event: &Event) -> Option<KeyboardShortcut> {
    match *event {
        Event::Key { key, modifiers, pressed: true, .. } => Some(KeyboardShortcut::new(modifiers, key)),
        Event::Copy => Some(KeyboardShortcut::new(Modifiers::COMMAND, Key::C)),
        _ => None,
    }
}

impl Keymap {
    pub fn new(remapped: &BTreeMap<String, Vec<String>>) -> Self {
        let bind = |entry: &'static Entry, key: &str| Some((parse(key)?, entry));
        let chosen = commands::entries()
            .flat_map(|entry| remapped.get(entry.name).into_iter().flatten().filter_map(move |key| bind(entry, key)));
        let mut bindings: Vec<_> = chosen.collect();
        let taken: Vec<_> = bindings.iter().map(|&(shortcut, _)| shortcut).collect();
        let standard = commands::entries().filter(|entry| !remapped.contains_key(entry.name));
        let standard = standard.flat_map(|entry| entry.keys.iter().filter_map(move |key| bind(entry, key)));
        bindings.extend(standard.filter(|(shortcut, _)| !taken.contains(shortcut)));
        Self(bindings)
    }

    /// Shift and Alt are ignored unless a binding asks for them, since many layouts need them to type `+`, `?` or a digit.
    pub fn entry(&self, pressed: KeyboardShortcut) -> Option<&'static Entry> {
        let same_key = || self.0.iter().filter(|(bound, _)| bound.logical_key == pressed.logical_key);
        let exact = same_key().find(|(bound, _)| pressed.modifiers.matches_exact(bound.modifiers));
        exact
            .or_else(|| same_key().find(|(bound, _)| pressed.modifiers.matches_logically(bound.modifiers)))
            .map(|it| it.1)
    }

    /// A command's keys, as a person reads them.
    pub fn keys(&self, entry: &Entry) -> impl Iterator<Item = String> {
        self.0.iter().filter(move |(_, bound)| bound.name == entry.name).map(|&(shortcut, _)| {
            let key = match shortcut.logical_key {
                Key::ArrowLeft => "←",
                Key::ArrowRight => "→",
                Key::ArrowUp => "↑",
                Key::ArrowDown => "↓",
                key => key.symbol_or_name(),
            };
            let text = with_modifiers(shortcut, key);
            if cfg!(target_os = "macos") { text.replace("Ctrl+", "⌘") } else { text }
        })
    }
}
