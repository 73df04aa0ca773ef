// Flat rectangles: pages at rest, which are opaque, and thumbnails, which are masked.

// Mirrors `QuadInstance` in `src/render/quad.rs`.
struct Quad {
    @location(0) rect: vec4f,
    @location(1) uv: vec4f,
    @location(2) colour: vec4f,
    // x: the spine's position. y: 1 if the quad has a gutter there. z: brightness.
    @location(3) light: vec4f,
    @location(4) levels: vec4f,
}

struct Copy {
    @builtin(position) position: vec4f,
    // The place in the picture, twice.
    @location(0) uv: vec4f,
}

@vertex
fn copy_vertex(@builtin(vertex_index) vertex: u32, quad: Quad) -> Copy {
    let corner = corner_of(vertex);
    return Copy(clip_from_pixel(mix(quad.rect.xy, quad.rect.zw, corner)), mix(quad.uv.xy, quad.uv.zw, corner).xyxy);
}

// Mesa's software renderer runs this as a copy of memory, in a seventh of the time. It does so only for a shader
// that does nothing else, has no flat input, and takes its coordinates from a part of an input other than the start.
@fragment
fn copy_fragment(copy: Copy) -> @location(0) vec4f {
    return textureSample(picture, picture_sampler, copy.uv.zw);
}

struct Page {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) from_spine: f32,
    // xyz: the quad's colour. w: brightness. With a flat input, the copies around this quad would be slow too.
    @location(2) colour: vec4f,
    @location(3) levels: vec4f,
}

@vertex
fn page_vertex(@builtin(vertex_index) vertex: u32, quad: Quad) -> Page {
    let corner = corner_of(vertex);
    let position = mix(quad.rect.xy, quad.rect.zw, corner);
    let from_spine = select(2.0, in_gutters(position.x - quad.light.x), quad.light.y > 0.0);
    let colour = vec4f(quad.colour.rgb, quad.light.z);
    return Page(clip_from_pixel(position), mix(quad.uv.xy, quad.uv.zw, corner), from_spine, colour, quad.levels);
}

fn lit(page: Page, ink: vec3f) -> vec4f {
    return vec4f(adjusted(ink, page.levels) * (page.colour.w * gutter_light(page.from_spine)), 1.0);
}

@fragment
fn page_fragment(page: Page) -> @location(0) vec4f {
    return lit(page, sharpened(sample_at(page.uv).rgb, page.uv, dpdx(page.uv), dpdy(page.uv)) * page.colour.rgb);
}

@fragment
fn solid_fragment(page: Page) -> @location(0) vec4f {
    return lit(page, page.colour.rgb);
}

struct Card {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) first_two: vec4f,
    @location(2) third: vec2f,
    @location(3) @interpolate(flat, either) colour: vec4f,
    @location(4) @interpolate(flat, either) levels: vec4f,
}

@vertex
fn card_vertex(@builtin(vertex_index) vertex: u32, quad: Quad) -> Card {
    let corner = corner_of(vertex);
    let position = mix(quad.rect.xy, quad.rect.zw, corner);
    let at = masked(position);
    let colour = vec4f(quad.colour.rgb * quad.light.z, quad.colour.a);
    let uv = mix(quad.uv.xy, quad.uv.zw, corner);
    return Card(clip_from_pixel(position), uv, at.first_two, at.third, colour, quad.levels);
}

@fragment
fn card_fragment(card: Card) -> @location(0) vec4f {
    let ink = adjusted(sample_at(card.uv).rgb, card.levels);
    return vec4f(ink, 1.0) * card.colour * coverage(Masked(card.first_two, card.third));
}
