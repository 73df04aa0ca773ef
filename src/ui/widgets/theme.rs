//! Colours, type and spacing.

use std::sync::Arc;

use eframe::egui::{self, Color32, CornerRadius, FontData, FontFamily, FontId, RichText, Stroke, TextStyle, vec2};
use lucide_icons::Icon;

use crate::library::Theme;

/// The colours of one theme.
#[derive(Clone, Copy)]
pub struct Palette {
    pub desk: Color32,
    /// Menus and dialogs.
    pub surface: Color32,
    /// Buttons, fields, and pages that have not arrived.
    pub raised: Color32,
    pub hover: Color32,
    /// Of a scroll bar.
    pub handle: Color32,
    /// The line around a small picture, which sets it off from the desk.
    pub edge: Color32,
    pub text: Color32,
    pub quiet_text: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    pub warning: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const DARK: Palette = Palette {
    desk: rgb(0x1B1B20),
    surface: rgb(0x27272E),
    raised: rgb(0x33333C),
    hover: rgb(0x40404B),
    handle: rgb(0x55555F),
    edge: rgb(0x35353E),
    text: rgb(0xE6E4DF),
    quiet_text: rgb(0x9D9CA6),
    accent: rgb(0xE9B872),
    on_accent: rgb(0x241C0F),
    warning: rgb(0xF29C8C),
};

const LIGHT: Palette = Palette {
    desk: rgb(0xF2F3F6),
    surface: rgb(0xFFFFFF),
    raised: rgb(0xEBECF1),
    hover: rgb(0xDCDEE6),
    handle: rgb(0xB9BCC8),
    edge: rgb(0xCFD1DA),
    text: rgb(0x1D1E24),
    quiet_text: rgb(0x5F6270),
    accent: rgb(0xC2560C),
    on_accent: rgb(0xFFFFFF),
    warning: rgb(0xB3261E),
};

/// A bookmark's colour, in both themes.
pub const RIBBON: Color32 = rgb(0xD93A3A);

impl Palette {
    pub fn of(visuals: &egui::Visuals) -> Self {
        if visuals.dark_mode { DARK } else { LIGHT }
    }
}

fn family(name: &str) -> FontFamily {
    FontFamily::Name(name.into())
}

pub fn strong_font(size: f32) -> FontId {
    FontId::new(size, family("strong"))
}

pub fn icon_font(size: f32) -> FontId {
    FontId::new(size, family("icons"))
}

pub fn icon(icon: Icon, size: f32) -> RichText {
    RichText::new(icon.unicode()).font(icon_font(size))
}

pub fn install(ctx: &egui::Context) {
    let mut fonts = egui::FontDefinitions::empty();
    let faces: [(&str, &'static [u8], &[FontFamily]); 3] = [
        (
            "text",
            include_bytes!("../../../assets/fonts/Inter-Regular.ttf"),
            &[FontFamily::Proportional, FontFamily::Monospace],
        ),
        ("strong", include_bytes!("../../../assets/fonts/Inter-SemiBold.ttf"), &[family("strong")]),
        ("icons", lucide_icons::LUCIDE_FONT_BYTES, &[family("icons")]),
    ];
    for (name, bytes, families) in faces {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
        fonts.families.extend(families.iter().map(|family| (family.clone(), vec![name.into()])));
    }
    ctx.set_fonts(fonts);
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    ctx.all_styles_mut(style);
}

pub fn choose(ctx: &egui::Context, theme: Theme) {
    ctx.set_theme(match theme {
        Theme::System => egui::ThemePreference::System,
        Theme::Dark => egui::ThemePreference::Dark,
        Theme::Light => egui::ThemePreference::Light,
    });
}

fn style(style: &mut egui::Style) {
    let palette = Palette::of(&style.visuals);
    for (role, size) in [(TextStyle::Small, 11.0), (TextStyle::Body, 13.5), (TextStyle::Button, 13.5)] {
        style.text_styles.insert(role, FontId::proportional(size));
    }
    style.text_styles.insert(TextStyle::Heading, strong_font(17.0));
    style.interaction.selectable_labels = false;
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 8.0);
    spacing.button_padding = vec2(12.0, 5.0);
    spacing.interact_size.y = 26.0;
    spacing.menu_margin = 6.into();
    spacing.icon_width = 16.0;
    spacing.slider_width = 170.0;

    let visuals = &mut style.visuals;
    visuals.panel_fill = palette.desk;
    visuals.window_fill = palette.surface;
    visuals.extreme_bg_color = palette.raised;
    visuals.window_corner_radius = CornerRadius::same(12);
    visuals.menu_corner_radius = CornerRadius::same(9);
    visuals.window_stroke = Stroke::new(1.0, palette.edge);
    visuals.weak_text_color = Some(palette.quiet_text);
    visuals.selection.bg_fill = palette.accent;
    visuals.selection.stroke = Stroke::new(1.0, palette.on_accent);
    visuals.text_cursor.stroke.color = palette.accent;
    // A blinking cursor would keep the window painting.
    visuals.text_cursor.blink = false;
    visuals.slider_trailing_fill = true;
    let widgets = &mut visuals.widgets;
    let states = [
        (&mut widgets.noninteractive, palette.surface, palette.raised),
        (&mut widgets.inactive, palette.raised, Color32::TRANSPARENT),
        (&mut widgets.hovered, palette.hover, Color32::TRANSPARENT),
        (&mut widgets.active, palette.hover, palette.accent),
        (&mut widgets.open, palette.hover, Color32::TRANSPARENT),
    ];
    for (widget, fill, outline) in states {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::new(1.0, outline);
        widget.fg_stroke = Stroke::new(1.4, palette.text);
        widget.corner_radius = CornerRadius::same(6);
        widget.expansion = 0.0;
    }
    // This is the box of a switch and the rail of a slider, which have no text to be known by.
    widgets.inactive.bg_fill = palette.hover;
}
