//! Taking the keys that are commands before egui sees them, since it paints a second frame after any input.

use std::collections::BTreeMap;

use eframe::egui::{self, Event, Key, KeyboardShortcut, Modifiers};

use super::keymap::{self, Keymap};
use crate::reader::Action;
use crate::session::{Arrange, Command, LibraryCommand, MendCommand, TextCommand, Write};
use crate::turn::Way;

/// These belong to a control that has the focus.
const FOCUS_KEYS: [Key; 7] =
    [Key::Space, Key::Enter, Key::Escape, Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown];
/// A dialog is measured in its first frame, and has the focus after its second.
const FRAMES_TO_OPEN: u8 = 2;

/// What keys are for just now.
#[derive(Clone, Copy, PartialEq)]
pub enum KeyUse {
    /// A dialog or a menu has them.
    Typing,
    Commands,
    /// The field for finding words has them, but for those that edit no text.
    Finding,
    /// Those that write or edit text go to the home screen's search, and the others are commands.
    Searching {
        is_empty: bool,
    },
}

/// A key that gives a command.
pub struct Pressed {
    pub command: Command,
    pub modifiers: Modifiers,
    pub is_repeat: bool,
}

/// The id of the home screen's search field.
pub fn search_id() -> egui::Id {
    egui::Id::unique("search")
}

/// The id of the field for finding words in a book.
pub fn find_id() -> egui::Id {
    egui::Id::unique("find")
}

/// What a key does in that field, if it does not edit the text.
fn command_while_finding(pressed: KeyboardShortcut, keymap: &Keymap) -> Option<Command> {
    let hit = |way| Some(Command::Text(TextCommand::NextHit(way)));
    match pressed.logical_key {
        Key::Enter if pressed.modifiers.shift => hit(Way::Backward),
        Key::Enter | Key::ArrowDown => hit(Way::Forward),
        Key::ArrowUp => hit(Way::Backward),
        Key::Escape => Some(Command::Text(TextCommand::CloseFind)),
        Key::A | Key::C | Key::V | Key::X | Key::Y | Key::Z | Key::ArrowLeft | Key::ArrowRight => None,
        Key::PageUp | Key::PageDown | Key::F1 | Key::F3 | Key::F11 => Some(keymap.entry(pressed)?.command.clone()),
        // AltGr, which types characters, may come as Ctrl with Alt.
        key if key.name().len() == 1 && pressed.modifiers.command && !pressed.modifiers.alt => {
            Some(keymap.entry(pressed)?.command.clone())
        }
        _ => None,
    }
}

/// Whether a key is for the search field. No search starts with a sign or a space.
fn is_for_search(pressed: KeyboardShortcut, is_empty: bool) -> bool {
    let key = pressed.logical_key;
    let is_letter = key.name().len() == 1;
    let is_sign = key.symbol_or_name().chars().count() == 1 && !FOCUS_KEYS.contains(&key);
    let is_chord = pressed.modifiers.command || pressed.modifiers.alt;
    let edits = key == Key::Backspace || !is_empty && (key == Key::Delete || key == Key::Space || is_sign) && !is_chord;
    edits || is_letter && !is_chord
}

/// The keys that have been pressed and are commands.
pub struct Keyboard {
    keymap: Keymap,
    /// The remappings that the keymap was made from.
    remapped: BTreeMap<String, Vec<String>>,
    /// Given since the last frame.
    commands: Vec<Pressed>,
    /// The key that was pressed last, until any is released. egui marks repeats only after this has seen them.
    held: Option<Key>,
    /// What was typed for a dialog that is not ready for it yet.
    typed_ahead: Vec<Event>,
    frames_to_wait: u8,
}

/// Whether the command may bring up a field. Any that asks for a path does, where the system has no file dialog.
fn takes_typing(command: &Command) -> bool {
    matches!(
        command,
        Command::GoTo
            | Command::Text(TextCommand::Find)
            | Command::Contents
            | Command::Details
            | Command::OpenTyped
            | Command::OpenFile
            | Command::OpenFolder
            | Command::Write(Write::Save | Write::Export | Write::Pack | Write::SavePage)
            | Command::Mend(MendCommand::Number | MendCommand::Replace)
            | Command::Arrange(Arrange::Chapter)
            | Command::Home
            | Command::Library(
                LibraryCommand::AddFolder | LibraryCommand::Import | LibraryCommand::AddToList | LibraryCommand::Rename
            )
    )
}

/// Whether holding the key gives the command again and again. A switch would flicker, and Delete would empty the shelf.
fn repeats(command: &Command) -> bool {
    use Action::{ChangePace, Down, Left, ReadOn, Retrace, Right, Up, ZoomIn, ZoomOut};
    matches!(
        command,
        Command::Read(ReadOn(_) | Left | Right | Up | Down | Retrace(_) | ZoomIn | ZoomOut | ChangePace(_))
            | Command::Text(TextCommand::NextHit(_))
            | Command::Arrange(Arrange::Move(_) | Arrange::Undo | Arrange::Redo)
    )
}

impl Keyboard {
    pub fn new(remapped: &BTreeMap<String, Vec<String>>) -> Self {
        Self {
            keymap: Keymap::new(remapped),
            remapped: remapped.clone(),
            commands: Vec::new(),
            held: None,
            typed_ahead: Vec::new(),
            frames_to_wait: 0,
        }
    }

    pub fn keymap(&self) -> &Keymap {
        &self.keymap
    }

    pub fn sync_settings(&mut self, remapped: &BTreeMap<String, Vec<String>>) {
        if self.remapped != *remapped {
            self.keymap = Keymap::new(remapped);
            self.remapped.clone_from(remapped);
        }
    }

    pub fn take_commands(&mut self) -> Vec<Pressed> {
        std::mem::take(&mut self.commands)
    }

    pub fn take(&mut self, ctx: &egui::Context, events: &mut Vec<Event>, key_use: KeyUse) {
        let keymap = (key_use != KeyUse::Typing).then_some(&self.keymap);
        let has_focus = ctx.memory(|memory| memory.focused().is_some_and(|id| id != search_id() && id != find_id()));
        let mut key_use = key_use;
        let mut follows_command = false;
        for event in std::mem::take(&mut self.typed_ahead).into_iter().chain(std::mem::take(events)) {
            let is_typing = matches!(event, Event::Text(_) | Event::Key { .. });
            let pressed =
                keymap::pressed(&event).filter(|pressed| !(has_focus && FOCUS_KEYS.contains(&pressed.logical_key)));
            follows_command &= pressed.is_none();
            let is_searched = |&pressed: &KeyboardShortcut| matches!(key_use, KeyUse::Searching { is_empty } if is_for_search(pressed, is_empty));
            let pressed = pressed.filter(|pressed| !is_searched(pressed));
            let command = pressed.and_then(|pressed| match key_use {
                KeyUse::Finding => Some((command_while_finding(pressed, keymap?)?, pressed.modifiers)),
                _ => Some((keymap?.entry(pressed)?.command.clone(), pressed.modifiers)),
            });
            let is_repeat = match event {
                Event::Key { key, pressed: true, .. } => self.held.replace(key) == Some(key),
                Event::Key { .. } | Event::WindowFocused(_) => {
                    self.held = None;
                    false
                }
                _ => false,
            };
            match (&event, command) {
                (Event::Text(_), _) if std::mem::take(&mut follows_command) => {}
                _ if is_typing && self.frames_to_wait > 0 => self.typed_ahead.push(event),
                (_, Some((command, _))) if is_repeat && !repeats(&command) => follows_command = true,
                (_, Some(command)) => {
                    self.frames_to_wait = if takes_typing(&command.0) { FRAMES_TO_OPEN + 1 } else { 0 };
                    let (command, modifiers) = command;
                    self.commands.push(Pressed { command, modifiers, is_repeat });
                    follows_command = true;
                }
                (Event::Key { key, pressed: false, .. }, _)
                    if !ctx.input(|input| input.key_down(*key)) && !has_press(events, *key) => {}
                (Event::Text(_), _) if matches!(key_use, KeyUse::Searching { .. }) => {
                    key_use = KeyUse::Searching { is_empty: false };
                    ctx.memory_mut(|memory| memory.request_focus(search_id()));
                    events.push(event);
                }
                _ => events.push(event),
            }
        }
        self.frames_to_wait = self.frames_to_wait.saturating_sub(1);
    }

    pub fn needs_frame(&self) -> bool {
        self.frames_to_wait > 0 || !self.typed_ahead.is_empty() || !self.commands.is_empty()
    }
}

fn has_press(events: &[Event], key: Key) -> bool {
    events.iter().filter_map(keymap::pressed).any(|pressed| pressed.logical_key == key)
}
