//! One page that no longer matches its recorded hash, shown as it now is.

use eframe::egui::{self, Ui};

use super::parts::{buttons, heading, show_complaint};
use crate::display::shortened;
use crate::session::{Answer, Review};
use crate::ui::widgets::canvas::egui_image;
use crate::ui::widgets::text;

/// The height of the dialog's own text.
const TEXT_PT: f32 = 60.0;
const TALLEST_PT: f32 = 520.0;

pub fn show(
    ui: &mut Ui,
    most_height: f32,
    review: &Review,
    texture: &mut Option<egui::TextureHandle>,
) -> Option<Answer> {
    let (number, count) = review.progress();
    heading(ui, &if count == 1 { "A page has changed".into() } else { format!("Changed page {number} of {count}") });
    text::wrapped(ui, &review.change().to_string());
    ui.weak("Accept it if you replaced or edited it. If you did not, its file may be damaged.");

    let room = egui::vec2(ui.available_width(), (most_height - TEXT_PT).clamp(1.0, TALLEST_PT));
    ui.allocate_ui_with_layout(room, egui::Layout::centered_and_justified(egui::Direction::TopDown), |ui| {
        ui.set_min_size(room);
        match review.picture() {
            Some(Ok(picture)) => {
                let texture = texture.get_or_insert_with(|| {
                    ui.ctx().load_texture("changed page", egui_image(picture), egui::TextureOptions::LINEAR)
                });
                ui.add(egui::Image::new(&*texture).fit_to_exact_size(room).alt_text("The page as it now is"));
            }
            Some(Err(error)) => show_complaint(ui, Some(&shortened(&error.to_string()))),
            None => {}
        }
    });
    buttons(ui, &[("Keep the old hash", Answer::No), ("Accept this page", Answer::Yes)])
}
