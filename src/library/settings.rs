//! The choices that hold for every book.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The contents of `settings.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub animation: bool,
    /// 1 is normal; more is quicker.
    pub turn_speed: f32,
    pub sparkles: bool,
    pub gutter_shade: bool,
    pub strip: bool,
    pub night: bool,
    pub theme: Theme,
    pub window: WindowState,
    /// Keys by the name of their command, for those commands that were remapped.
    pub keys: BTreeMap<String, Vec<String>>,
}

/// The colours of the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    System,
    Dark,
    Light,
}

/// The window as it last was.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WindowState {
    /// In points.
    pub size: [f32; 2],
    pub maximised: bool,
    /// With `size`, this lets the first page be decoded before the window exists.
    pub scale: f32,
}

/// A change to one setting, so that another window's changes to the others stand.
#[derive(Clone, Debug, PartialEq)]
pub enum SettingChange {
    Animation(bool),
    TurnSpeed(f32),
    Sparkles(bool),
    GutterShade(bool),
    Strip(bool),
    Night(bool),
    Theme(Theme),
    Window(WindowState),
    /// Makes this the one key of the command with this name, and no other command's.
    Remap {
        command: &'static str,
        key: String,
    },
    RestoreKeys,
}

impl SettingChange {
    pub fn apply(&self, settings: &mut Settings) {
        match self {
            Self::Animation(is_on) => settings.animation = *is_on,
            Self::TurnSpeed(speed) => settings.turn_speed = *speed,
            Self::Sparkles(is_on) => settings.sparkles = *is_on,
            Self::GutterShade(is_on) => settings.gutter_shade = *is_on,
            Self::Strip(is_on) => settings.strip = *is_on,
            Self::Night(is_on) => settings.night = *is_on,
            Self::Theme(theme) => settings.theme = *theme,
            Self::Window(window) => settings.window = *window,
            Self::Remap { command, key } => {
                for keys in settings.keys.values_mut() {
                    keys.retain(|other| other != key);
                }
                settings.keys.insert((*command).into(), vec![key.clone()]);
            }
            Self::RestoreKeys => settings.keys.clear(),
        }
    }
}

impl Settings {
    pub const TURN_SPEEDS: std::ops::RangeInclusive<f32> = 0.5..=2.0;
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            animation: true,
            turn_speed: 1.0,
            sparkles: true,
            gutter_shade: true,
            strip: true,
            night: false,
            theme: Theme::System,
            window: WindowState::default(),
            keys: BTreeMap::new(),
        }
    }
}

impl Default for WindowState {
    fn default() -> Self {
        Self { size: [1280.0, 900.0], maximised: false, scale: 1.0 }
    }
}
