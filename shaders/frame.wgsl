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

// Mirrors `FrameUniform` in `src/render/mod.rs`.
struct Frame {
    size: vec2f,
    brightness: f32,
    // The reach of the gutter's shade; 0 switches it off.
    gutter_px: f32,
    masks: array<Mask, MOST_MASKS>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var bilinear: sampler;
@group(1) @binding(0) var picture: texture_2d<f32>;

fn clip_from_pixel(position: vec2f) -> vec4f {
    return vec4f((position / frame.size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

// The corners of two triangles that make the unit square.
fn corner_of(vertex: u32) -> vec2f {
    return vec2f(f32((0x32u >> vertex) & 1u), f32((0x2cu >> vertex) & 1u));
}

// The light that is left this far from the spine.
fn gutter_light(distance: f32) -> f32 {
    let depth = max(1.0 - abs(distance) / max(frame.gutter_px, 1e-3), 0.0);
    let deep = depth * depth * depth;
    return 1.0 - 0.14 * depth * depth - 0.2 * deep * deep;
}
