// What every shader shares. Positions are in pixels from the target's top left corner.
// The target is not sRGB, and colours are premultiplied in gamma space, as egui's are.

// Mirrors `MaskUniform` in `src/render/mask.rs`.
struct Mask {
    // Takes a position to coordinates that are within ±1 inside the mask: offset in xy, scale in zw.
    range: vec4f,
    // How fast coverage rises from the left, top, right and bottom edge.
    sharpness: vec4f,
}

const MOST_MASKS = 3;

// Mirrors `FrameUniform` in `src/render/pass.rs`.
struct Frame {
    size: vec2f,
    // Of leaves and sparkles. A quad has its own.
    brightness: f32,
    // The reach of the gutter's shade; 0 switches it off.
    gutter_px: f32,
    // The book's adjustments. x: contrast. y: brightness. z: the inverse of gamma. w: 1 to invert.
    curve: vec4f,
    // x: sharpening.
    detail: vec4f,
    masks: array<Mask, MOST_MASKS>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
// It filters, unless the picture is drawn at its own size.
@group(0) @binding(1) var picture_sampler: sampler;
@group(1) @binding(0) var picture: texture_2d<f32>;

fn clip_from_pixel(position: vec2f) -> vec4f {
    return vec4f((position / frame.size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

// The corners of two triangles that make the unit square.
fn corner_of(vertex: u32) -> vec2f {
    return vec2f(f32((0x32u >> vertex) & 1u), f32((0x2cu >> vertex) & 1u));
}

fn sample_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(picture, picture_sampler, uv, 0.0);
}

// A distance from the spine, in reaches of the gutter's shade.
fn in_gutters(distance_px: f32) -> f32 {
    return distance_px / max(frame.gutter_px, 1e-3);
}

// The light that is left this many reaches from the spine.
fn gutter_light(distance: f32) -> f32 {
    let depth = max(1.0 - abs(distance), 0.0);
    let deep = depth * depth * depth;
    return 1.0 - 0.14 * depth * depth - 0.2 * deep * deep;
}
