//! Laying out other people's text, of any length and script.
//!
//! egui shapes a right-to-left word rightly, but sets words from left to right. So text that has any is broken into
//! lines here, and each line's words are put in the order that Unicode's bidirectional algorithm gives.

use std::ops::Range;
use std::sync::Arc;

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{self, Color32, FontId, Galley, Response, TextStyle, Ui};
use unicode_bidi::{BidiClass, BidiInfo, Level, bidi_class};

use crate::display::{shortened, with_number};

fn is_right_to_left(character: char) -> bool {
    matches!(bidi_class(character), BidiClass::R | BidiClass::AL)
}

/// Whether egui by itself would show the text in a wrong order.
pub fn needs_reordering(text: &str) -> bool {
    !text.is_ascii() && text.chars().any(|it| is_right_to_left(it) || bidi_class(it) == BidiClass::AN)
}

/// A run of one direction, as pieces in reading order. A word in a right-to-left script is one piece, so that its
/// letters join. Whatever else the shaper might reverse is a piece for each character.
fn pieces_of(run: &str, is_reversed: bool) -> Vec<String> {
    let mut pieces: Vec<String> = Vec::new();
    let mut joins_last = false;
    for character in run.chars() {
        let class = bidi_class(character);
        let joins = if is_reversed { is_right_to_left(character) } else { class != BidiClass::AN };
        let is_mark = matches!(class, BidiClass::NSM | BidiClass::BN);
        let shown = unicode_bidi_mirroring::get_mirrored(character).filter(|_| is_reversed).unwrap_or(character);
        match pieces.last_mut().filter(|_| is_mark || joins && joins_last) {
            Some(last) => last.push(shown),
            None => pieces.push(shown.into()),
        }
        joins_last = joins || is_mark && joins_last;
    }
    pieces
}

/// The pieces of one line, from left to right.
fn visual_order(line: &str, level: Option<Level>) -> Vec<String> {
    let bidi = BidiInfo::new(line, level);
    let mut ordered = Vec::new();
    for paragraph in &bidi.paragraphs {
        let (levels, runs) = bidi.visual_runs(paragraph, paragraph.range.clone());
        for run in runs {
            let is_reversed = levels[run.start].is_rtl();
            let mut pieces = pieces_of(&line[run], is_reversed);
            if is_reversed {
                pieces.reverse();
            }
            ordered.extend(pieces);
        }
    }
    ordered
}

/// Lays text out in one font and colour.
pub struct Typesetter<'a> {
    pub ui: &'a Ui,
    pub font: FontId,
    pub colour: Color32,
}

impl<'a> Typesetter<'a> {
    /// For ordinary text.
    pub fn body(ui: &'a Ui) -> Self {
        Self { ui, font: TextStyle::Body.resolve(ui.style()), colour: ui.visuals().text_color() }
    }

    /// One line, which ends in an ellipsis if it would be wider than `width`.
    pub fn line(&self, text: &str, width: f32) -> Arc<Galley> {
        let text = shortened(text).replace(char::is_control, " ");
        if !needs_reordering(&text) {
            let mut job = LayoutJob::simple_singleline(text, self.font.clone(), self.colour);
            job.wrap = TextWrapping::truncate_at_width(width);
            return self.ui.painter().layout_job(job);
        }
        let whole = self.reordered(&[&text], None);
        if whole.size().x <= width {
            return whole;
        }
        let kept = self.longest_start(&text, "…", width);
        let mut cut = self.reordered(&[&format!("{}…", text[..kept].trim_end())], None);
        Arc::make_mut(&mut cut).elided = true;
        cut
    }

    /// The same for a name and its number. Only the name is cut.
    pub fn line_ending_in(&self, name: &str, number: &str, width: f32) -> Arc<Galley> {
        let name = shortened(name);
        let whole = self.line(&with_number(&name, number), width);
        if !whole.elided || number.is_empty() {
            return whole;
        }
        let ending = format!("… {number}");
        let mut cut = self
            .line(&format!("{}{ending}", name[..self.longest_start(&name, &ending, width - 1.0)].trim_end()), width);
        Arc::make_mut(&mut cut).elided = true;
        cut
    }

    /// As many lines as it takes, none wider than `width`.
    pub fn paragraph(&self, text: &str, width: f32) -> Arc<Galley> {
        let text = shortened(text);
        if !needs_reordering(&text) {
            return self.ui.painter().layout(text.into(), self.font.clone(), self.colour, width);
        }
        let level = BidiInfo::new(&text, None).paragraphs.first().map(|paragraph| paragraph.level);
        let mut lines = Vec::new();
        for mut rest in text.lines() {
            loop {
                let line = self.first_line(rest, width);
                lines.push(&rest[line.clone()]);
                rest = rest[line.end..].trim_start();
                if rest.is_empty() {
                    break;
                }
            }
        }
        self.reordered(&lines, level)
    }

    /// It ends at a space if it can.
    fn first_line(&self, text: &str, width: f32) -> Range<usize> {
        let end = self.longest_start(text, "", width);
        0..text[..end].rfind(' ').filter(|&space| end < text.len() && space > 0).unwrap_or(end)
    }

    /// The length of the longest start of `text` that fits with `ending`. It has at least one character.
    fn longest_start(&self, text: &str, ending: &str, width: f32) -> usize {
        let ends: Vec<_> = text.char_indices().map(|(start, character)| start + character.len_utf8()).collect();
        let fits = |&end: &usize| self.reordered(&[&format!("{}{ending}", &text[..end])], None).size().x <= width;
        ends.get(ends.partition_point(fits).saturating_sub(1)).copied().unwrap_or(0)
    }

    fn reordered(&self, lines: &[&str], level: Option<Level>) -> Arc<Galley> {
        let mut job = LayoutJob::default();
        for (number, line) in lines.iter().enumerate() {
            let line_break = (number > 0).then(|| "\n".to_owned());
            for piece in line_break.into_iter().chain(visual_order(line, level)) {
                // Each piece is a section of its own, since those are shaped apart. `append` would merge them.
                let mut own = LayoutJob::simple_singleline(piece, self.font.clone(), self.colour);
                for section in &mut own.sections {
                    section.byte_range.start += job.text.len();
                    section.byte_range.end += job.text.len();
                }
                job.text += &own.text;
                job.sections.append(&mut own.sections);
            }
        }
        self.ui.painter().layout_job(job)
    }
}

/// Shows a galley that was made from `text`, which is what a screen reader gets.
pub fn label(ui: &mut Ui, galley: Arc<Galley>, text: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(galley.size(), egui::Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, shortened(text)));
    let is_cut = galley.elided;
    ui.painter().galley(rect.min, galley, Color32::PLACEHOLDER);
    if is_cut { with_tooltip(response, text) } else { response }
}

/// Ordinary text, wrapped to the room that there is.
pub fn wrapped(ui: &mut Ui, text: &str) -> Response {
    let galley = Typesetter::body(ui).paragraph(text, ui.available_width());
    label(ui, galley, text)
}

pub fn with_tooltip(response: Response, text: &str) -> Response {
    response.on_hover_ui(|ui| {
        let galley = Typesetter::body(ui).paragraph(text, ui.spacing().tooltip_width);
        label(ui, galley, text);
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn right_to_left_words_are_set_from_the_right_and_stay_whole() {
        assert_eq!(visual_order("ספר טוב 12", None), ["12", " ", "טוב", " ", "ספר"]);
        assert_eq!(visual_order("Vol 2: كتاب جميل", None), ["Vol 2: ", "جميل", " ", "كتاب"]);
        assert_eq!(visual_order("שָׁלוֹם", None), ["שָׁלוֹם"]);
    }

    #[test]
    fn brackets_are_mirrored_and_digits_keep_their_order() {
        assert_eq!(visual_order("א (ב)", None), ["(", "ב", ")", " ", "א"]);
        assert_eq!(visual_order("فصل ١٢", None), ["١", "٢", " ", "فصل"]);
    }
}
