// Sparkles around a thumbnail. Each is a quad whose whole life is a function of its seed and the time.

// Mirrors `Sparkles` in `src/render/scene.rs`.
struct Emitter {
    @location(0) rect: vec4f,
    // x: seconds since it began. y: seconds for which it emits. z: seed. w: pixels per point.
    @location(1) clock: vec4f,
}

// Mirrors `Sparkles::LIFE_S`.
const LONGEST_LIFE_S = 0.9;

struct Sparkle {
    @builtin(position) position: vec4f,
    @location(0) local: vec2f,
    @location(1) first_two: vec4f,
    @location(2) third: vec2f,
    @location(3) @interpolate(flat, either) colour: vec3f,
}

// Four numbers from 0 to 1.
fn random(seed: u32) -> vec4f {
    var bits = (seed ^ (seed >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 12u)) * 0x297a2d39u;
    return vec4f((vec4u(bits ^ (bits >> 15u)) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;
}

@vertex
fn sparkle_vertex(@builtin(vertex_index) vertex: u32, emitter: Emitter) -> Sparkle {
    let seed = u32(emitter.clock.z) * 7919u + (vertex / 6u) * 104729u + 1u;
    let nature = random(seed);
    let life_s = LONGEST_LIFE_S * mix(0.6, 1.0, nature.x);
    let lives = emitter.clock.x / life_s - nature.y * nature.y;
    let age = fract(lives);
    let is_alive = lives >= 0.0 && emitter.clock.x - age * life_s <= emitter.clock.y;

    // Each life starts somewhere on the thumbnail's rim and drifts outwards and up.
    let luck = random(seed + u32(max(lives, 0.0)) * 31337u + 17u);
    let heading = vec2f(cos(luck.x * 6.2832), sin(luck.x * 6.2832));
    let half_size = (emitter.rect.zw - emitter.rect.xy) / 2.0;
    let rim = heading / max(abs(heading.x), abs(heading.y)) * half_size * mix(0.8, 1.0, luck.w);
    let drift = heading * mix(6.0, 30.0, luck.y) * age * (2.0 - age) - vec2f(0.0, 12.0 * age * age);
    let glow = select(0.0, smoothstep(0.0, 0.15, age) * (1.0 - age * age), is_alive);
    let twinkle = 0.8 + 0.2 * sin(emitter.clock.x * mix(14.0, 26.0, nature.z) + nature.w * 6.2832);
    let radius = mix(3.5, 10.0, luck.z * luck.z) * glow * twinkle;

    let local = corner_of(vertex % 6u) * 2.0 - 1.0;
    let position = emitter.rect.xy + half_size + rim + (drift + local * radius) * emitter.clock.w;
    let at = masked(position);
    let colour = mix(vec3f(1.0, 0.72, 0.3), vec3f(1.0, 0.95, 0.8), nature.w) * frame.brightness;
    return Sparkle(clip_from_pixel(position), local, at.first_two, at.third, colour);
}

@fragment
fn sparkle_fragment(sparkle: Sparkle) -> @location(0) vec4f {
    let reach = sqrt(abs(sparkle.local));
    let star = saturate((1.05 - reach.x - reach.y) * 3.5);
    let halo = saturate(1.0 - length(sparkle.local));
    let light = saturate(star + 0.5 * halo * halo * halo) * coverage(Masked(sparkle.first_two, sparkle.third));
    // Partly covering, not only adding, so that it also shows on white paper.
    return vec4f(sparkle.colour, 0.8) * light;
}
