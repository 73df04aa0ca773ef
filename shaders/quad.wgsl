// Flat rectangles: pages at rest, which are opaque, and thumbnails, which are masked.

// Mirrors `QuadInstance` in `src/render/quad.rs`.
struct Quad {
    @location(0) rect: vec4f,
    @location(1) uv: vec4f,
    @location(2) colour: vec4f,
    // x: the spine's position. y: 1 if the quad has a gutter there.
    @location(3) gutter: vec4f,
}

struct Page {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) from_spine: f32,
    @location(2) @interpolate(flat, either) colour: vec3f,
}

@vertex
fn page_vertex(@builtin(vertex_index) vertex: u32, quad: Quad) -> Page {
    let corner = corner_of(vertex);
    let position = mix(quad.rect.xy, quad.rect.zw, corner);
    let from_spine = select(1e6, position.x - quad.gutter.x, quad.gutter.y > 0.0);
    let colour = quad.colour.rgb * frame.brightness;
    return Page(clip_from_pixel(position), mix(quad.uv.xy, quad.uv.zw, corner), from_spine, colour);
}

fn lit(page: Page, ink: vec4f) -> vec4f {
    return vec4f(ink.rgb * page.colour * gutter_light(page.from_spine), 1.0);
}

// For a picture at its own size, where `uv` is in texels: no filter can then change a pixel.
@fragment
fn exact_fragment(page: Page) -> @location(0) vec4f {
    return lit(page, textureLoad(picture, vec2i(page.uv), 0));
}

@fragment
fn scaled_fragment(page: Page) -> @location(0) vec4f {
    return lit(page, textureSampleLevel(picture, bilinear, page.uv, 0.0));
}

struct Card {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) first_two: vec4f,
    @location(2) third: vec2f,
    @location(3) @interpolate(flat, either) colour: vec4f,
}

@vertex
fn card_vertex(@builtin(vertex_index) vertex: u32, quad: Quad) -> Card {
    let corner = corner_of(vertex);
    let position = mix(quad.rect.xy, quad.rect.zw, corner);
    let at = masked(position);
    let colour = vec4f(quad.colour.rgb * frame.brightness, quad.colour.a);
    return Card(clip_from_pixel(position), mix(quad.uv.xy, quad.uv.zw, corner), at.first_two, at.third, colour);
}

@fragment
fn card_fragment(card: Card) -> @location(0) vec4f {
    let ink = textureSampleLevel(picture, bilinear, card.uv, 0.0);
    return ink * card.colour * coverage(Masked(card.first_two, card.third));
}
