// Clipping by nested rectangles with soft edges. `Mask::coverage` in `src/render/mask.rs` is the CPU twin.

// A position in each mask's own coordinates. It is linear, so the vertex stage computes it.
struct Masked {
    first_two: vec4f,
    third: vec2f,
}

fn masked(position: vec2f) -> Masked {
    let first = position * frame.masks[0].range.zw + frame.masks[0].range.xy;
    let second = position * frame.masks[1].range.zw + frame.masks[1].range.xy;
    return Masked(vec4f(first, second), position * frame.masks[2].range.zw + frame.masks[2].range.xy);
}

fn inside(local: vec2f, sharpness: vec4f) -> f32 {
    let depth = vec4f(1.0 + local, 1.0 - local) * sharpness;
    return min(min(depth.x, depth.y), min(depth.z, depth.w));
}

// 0 outside any mask, rising linearly to 1 over the soft band inside all of them.
fn coverage(at: Masked) -> f32 {
    let first = inside(at.first_two.xy, frame.masks[0].sharpness);
    let second = inside(at.first_two.zw, frame.masks[1].sharpness);
    return saturate(min(min(first, second), inside(at.third, frame.masks[2].sharpness)));
}
