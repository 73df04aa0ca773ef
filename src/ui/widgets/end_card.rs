//! The card that lies past a book's last page, and offers the next volume.

use eframe::egui::{self, Align, Align2, Layout, Rect, vec2};

use super::canvas::egui_image;
use super::controls::{Controls, named, primary_button};
use super::text::{self, Typesetter};
use super::theme::{self, Palette};
use crate::reader::Action;
use crate::session::Command;
use crate::turn::Way;

const WIDTH: f32 = 264.0;
const COVER_PT: egui::Vec2 = vec2(220.0, 308.0);
/// The height of all but the cover.
const TEXT_PT: f32 = 200.0;

/// The cover's texture, while the card shows.
#[derive(Default)]
pub struct EndCard(Option<egui::TextureHandle>);

impl EndCard {
    pub fn show(&mut self, ctx: &egui::Context, stage: Rect, controls: &mut Controls<'_>) {
        let Some((next, cover)) = controls.session().offered_volume() else {
            self.0 = None;
            return;
        };
        let area = egui::Area::new(egui::Id::unique("end card")).pivot(Align2::CENTER_CENTER).fixed_pos(stage.center());
        let frame = egui::Frame::window(&ctx.global_style()).inner_margin(20);
        let contents = |ui: &mut egui::Ui| {
            ui.set_width(WIDTH);
            let palette = Palette::of(ui.visuals());
            ui.weak("Next volume");
            let room = COVER_PT.min(vec2(WIDTH, (stage.height() - TEXT_PT).max(1.0)));
            let (rect, response) = ui.allocate_exact_size(room, egui::Sense::CLICK);
            if let Some(cover) = cover {
                let texture = self
                    .0
                    .get_or_insert_with(|| ctx.load_texture("next", egui_image(cover), egui::TextureOptions::LINEAR));
                let size = texture.resolution_vec2() * (room / texture.resolution_vec2()).min_elem();
                egui::Image::new(&*texture).corner_radius(3).paint_at(ui, Rect::from_center_size(rect.center(), size));
            }
            let naming = &next.naming;
            let name = Typesetter { ui, font: theme::strong_font(17.0), colour: palette.text };
            let name = name.line_ending_in(&naming.series, &naming.numbering(), WIDTH);
            text::label(ui, name, &naming.label());
            if !naming.subtitle.is_empty() {
                let subtitle =
                    Typesetter { colour: palette.quiet_text, ..Typesetter::body(ui) }.line(&naming.subtitle, WIDTH);
                text::label(ui, subtitle, &naming.subtitle);
            }
            ui.add_space(4.0);
            let key = controls.key_of(&Command::Read(Action::ReadOn(Way::Forward)));
            let words = key.map_or("Read on".into(), |key| format!("Read on  ·  {key}"));
            let button = named(primary_button(ui, &words), "Next volume", None);
            controls.give((button.clicked() || response.clicked()).then_some(Command::Volume(Way::Forward)));
        };
        area.show(ctx, |ui| frame.show(ui, |ui| ui.with_layout(Layout::top_down(Align::Center), contents)));
    }
}
