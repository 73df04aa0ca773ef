//! The choices that hold for every book.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    System,
    Dark,
    Light,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WindowState {
    /// In points.
    pub size: [f32; 2],
    pub maximised: bool,
    /// With `size`, this lets the first page be decoded before the window exists.
    pub scale: f32,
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
