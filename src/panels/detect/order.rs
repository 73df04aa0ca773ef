//! The order in which panels are read: row by row, unless a panel reaches across rows.

use crate::geometry::Rect;

/// Two groups lie apart if they overlap by less than this share of the smaller of the panels that do.
const MOST_OVERLAP: f32 = 0.3;

/// Sorts panels along an axis. Returns the places at which they could be parted, each with the room that is there and the
/// share that overlaps.
fn partings(panels: &mut [Rect], axis: usize) -> Vec<(usize, f32, f32)> {
    panels.sort_by(|a, b| a.centre()[axis].total_cmp(&b.centre()[axis]));
    let parting = |place: usize| {
        let before = panels[..place].iter().max_by(|a, b| a.max[axis].total_cmp(&b.max[axis]))?;
        let after = panels[place..].iter().min_by(|a, b| a.min[axis].total_cmp(&b.min[axis]))?;
        let room = after.min[axis] - before.max[axis];
        Some((place, room, (-room).max(0.0) / before.size()[axis].min(after.size()[axis])))
    };
    (1..panels.len()).filter_map(parting).collect()
}

/// `fold_x` is the middle of a picture that may be of two pages.
pub fn sort(panels: &mut [Rect], is_right_to_left: bool, fold_x: Option<f32>) {
    let [down, across] = [0, 1].map(|axis| partings(panels, axis));
    let widest_gutter = across.iter().map(|&(_, room, _)| room).fold(0.0, f32::max);
    let on_left = fold_x.map(|x| panels.iter().filter(|panel| panel.centre().x < x).count());
    // Two pages have their margins between them, which are wider than a gutter.
    let at_fold = down.iter().find(|&&(place, room, _)| Some(place) == on_left && room > 1.4 * widest_gutter);
    let row = || across.iter().find(|&&(.., overlap)| overlap < MOST_OVERLAP);
    let least = [(1, &across), (0, &down)].into_iter().flat_map(|(axis, all)| all.iter().map(move |it| (axis, it)));
    let least = least.min_by(|(_, a), (_, b)| a.2.total_cmp(&b.2));
    let Some((axis, &(place, ..))) = at_fold.map(|it| (0, it)).or_else(|| row().map(|it| (1, it))).or(least) else {
        return;
    };
    panels.sort_by(|a, b| a.centre()[axis].total_cmp(&b.centre()[axis]));
    let (first, second) = panels.split_at_mut(place);
    sort(first, is_right_to_left, None);
    sort(second, is_right_to_left, None);
    if axis == 0 && is_right_to_left {
        panels.rotate_left(place);
    }
}
