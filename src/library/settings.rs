//! The choices that hold for every book.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Choices;
use crate::book::WholePage;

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
    pub strip_place: StripPlace,
    /// The size of a grid's cells; 1 is normal.
    pub grid_scale: f32,
    /// How many times the loupe enlarges.
    pub loupe_power: f32,
    /// The loupe's size; 1 is normal.
    pub loupe_scale: f32,
    pub night: bool,
    pub theme: Theme,
    /// In guided view.
    pub whole_page: WholePage,
    /// For a book of which neither the user, the book nor its series says otherwise.
    pub defaults: Choices,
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

/// The edge of the window that the strip runs along.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StripPlace {
    #[default]
    Bottom,
    Left,
    Right,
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
    StripPlace(StripPlace),
    GridScale(f32),
    LoupePower(f32),
    LoupeScale(f32),
    Night(bool),
    Theme(Theme),
    WholePage(WholePage),
    Defaults(Choices),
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
            Self::StripPlace(place) => settings.strip_place = *place,
            Self::GridScale(scale) => settings.grid_scale = within(*scale, Settings::GRID_SCALES),
            Self::LoupePower(power) => settings.loupe_power = within(*power, Settings::LOUPE_POWERS),
            Self::LoupeScale(scale) => settings.loupe_scale = within(*scale, Settings::LOUPE_SCALES),
            Self::Night(is_on) => settings.night = *is_on,
            Self::Theme(theme) => settings.theme = *theme,
            Self::WholePage(when) => settings.whole_page = *when,
            Self::Defaults(choices) => settings.defaults = *choices,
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

fn within(value: f32, range: RangeInclusive<f32>) -> f32 {
    value.clamp(*range.start(), *range.end())
}

/// The getters keep each number in its range, whatever the file said.
impl Settings {
    pub const TURN_SPEEDS: RangeInclusive<f32> = 0.5..=2.0;
    const GRID_SCALES: RangeInclusive<f32> = 0.5..=2.5;
    const LOUPE_POWERS: RangeInclusive<f32> = 1.5..=8.0;
    const LOUPE_SCALES: RangeInclusive<f32> = 0.5..=2.5;

    pub fn turn_speed(&self) -> f32 {
        within(self.turn_speed, Self::TURN_SPEEDS)
    }

    pub fn grid_scale(&self) -> f32 {
        within(self.grid_scale, Self::GRID_SCALES)
    }

    pub fn loupe_power(&self) -> f32 {
        within(self.loupe_power, Self::LOUPE_POWERS)
    }

    pub fn loupe_scale(&self) -> f32 {
        within(self.loupe_scale, Self::LOUPE_SCALES)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            animation: true,
            turn_speed: 1.0,
            sparkles: true,
            gutter_shade: true,
            strip: true,
            strip_place: StripPlace::Bottom,
            grid_scale: 1.0,
            loupe_power: 2.5,
            loupe_scale: 1.0,
            night: false,
            theme: Theme::System,
            whole_page: WholePage::default(),
            defaults: Choices::default(),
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
