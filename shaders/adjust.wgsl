// The adjustments of a poor scan. A program that is built without them has none of this code.

override ADJUSTS = false;

// Inverted paper is not quite black, and inverted ink does not glare.
const NIGHT_PAPER = 0.07;
const NIGHT_INK = 0.88;

// An unsharp mask of one pixel's radius. `step_x` and `step_y` lead to the next pixel on the screen.
fn sharpened(ink: vec3f, uv: vec2f, step_x: vec2f, step_y: vec2f) -> vec3f {
    if !ADJUSTS {
        return ink;
    }
    let around = sample_at(uv + step_x) + sample_at(uv - step_x) + sample_at(uv + step_y) + sample_at(uv - step_y);
    return ink + (ink - around.rgb / 4.0) * frame.detail.x;
}

// `levels` has the page's white in xyz, and its black in w.
fn adjusted(ink: vec3f, levels: vec4f) -> vec3f {
    if !ADJUSTS {
        return ink;
    }
    let levelled = saturate((ink - levels.w) / (levels.xyz - levels.w));
    let stretched = (levelled - 0.5) * frame.curve.x + 0.5 + frame.curve.y;
    let colour = pow(clamp(stretched, vec3f(1e-9), vec3f(1.0)), vec3f(frame.curve.z));
    // Moving all channels alike turns the lightness over and keeps the hue.
    let turned = colour + 1.0 - max(colour.r, max(colour.g, colour.b)) - min(colour.r, min(colour.g, colour.b));
    return mix(colour, mix(vec3f(NIGHT_PAPER), vec3f(NIGHT_INK), turned), frame.curve.w);
}
