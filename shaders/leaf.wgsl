// A leaf in the air, one face at a time, and its shadow.
//
// The mesh's columns run along the straight lines of the bent paper, so a fold's outline is smooth
// with few triangles. The mesh overhangs the sheet, and the fragment stage cuts the edges, smoothly.

// Mirror `COLUMNS` and `ROWS` in `src/render/leaf.rs`.
const COLUMNS = 56u;
const ROWS = 6u;
const OVERHANG_PX = 3.0;
const MOST_TAPS = 8.0;
// Mirrors `PAPER` in `src/render/scene.rs`.
const PAPER = vec3f(252.0, 251.0, 248.0) / 255.0;

// Mirrors `LeafInstance` in `src/render/leaf.rs`.
struct Leaf {
    @location(0) bend: vec4f,
    // xy: the middle of the spine. zw: the sheet's size.
    @location(1) outline: vec4f,
    // Takes a point of the sheet to the picture: offset in xy, scale in zw.
    @location(2) uv: vec4f,
    // x: 1 if the recto is on the right, else -1. y: 1 for the front, -1 for the back; for a shadow, the side
    // it falls to.
    // z: opacity. w: 1 if the face has a gutter.
    @location(3) style: vec4f,
}

// A vertex's point on the flat sheet. Column 0 is the spine, and column 1 is where the bend starts.
fn sheet_point(vertex: u32, size: vec2f, tilt: f32, flips_rows: bool) -> vec2f {
    let column = vertex / (ROWS + 1u);
    var row = f32(vertex % (ROWS + 1u)) / f32(ROWS);
    row = select(row, 1.0 - row, flips_rows != (tilt < 0.0));
    let slope = max(abs(tan(tilt)), 1e-6);
    let half_height = size.y / 2.0 + OVERHANG_PX;
    // Columns crowd towards the free edge, where the paper bends most.
    let step = f32(max(column, 1u) - 1u) / f32(COLUMNS - 1u);
    let near_x = step * (1.6 - 0.6 * step) * (size.x + 4.0 * OVERHANG_PX);
    let height = clamp((size.x * 1.05 + 4.0 * OVERHANG_PX - near_x) / slope, 0.0, 2.0 * half_height);
    let rise = (1.0 - row) * height;
    let x = select(near_x + rise * slope, 0.0, column == 0u);
    let y = half_height - select(rise, (1.0 - row) * 2.0 * half_height, column == 0u);
    return vec2f(x, select(y, -y, tilt < 0.0));
}

fn bend_of(leaf: Leaf) -> Bend {
    return Bend(leaf.bend.x, leaf.bend.y, leaf.bend.z, leaf.bend.w);
}

fn on_screen(leaf: Leaf, seen: vec2f) -> vec4f {
    return clip_from_pixel(leaf.outline.xy + seen * vec2f(leaf.style.x, 1.0));
}

// From the outer, top and bottom edge.
fn edge_distances(size: vec2f, point: vec2f) -> vec3f {
    return vec3f(size.x - point.x, size.y / 2.0 + point.y, size.y / 2.0 - point.y);
}

struct Face {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    // xyz: `edge_distances`. w: grows in step with the distance from a fold's outline.
    @location(1) edges: vec4f,
    // x: diffuse light. y: sheen. z: distance from the gutter. w: opacity.
    @location(2) light: vec4f,
    // How dark a line the paper's cut edge draws. Without it, white paper over white paper has no outline.
    @location(3) rim: f32,
}

@vertex
fn face_vertex(@builtin(vertex_index) vertex: u32, leaf: Leaf) -> Face {
    let bend = bend_of(leaf);
    let size = leaf.outline.zw;
    let face = leaf.style.y;
    // Flipping the rows reverses the triangles, so one pipeline's culling serves both faces.
    let point = sheet_point(vertex, size, bend.tilt, face * leaf.style.x < 0.0);
    let bent = place(bend, size, point);
    let seen = project(size, bent.position);
    let along = project(size, bent.position + bent.along) - seen;
    let across = project(size, bent.position + bent.across) - seen;
    let facing = (along.x * across.y - along.y * across.x) * face;

    // All of the light is 1 on flat paper, so neither end of a turn pops.
    let normal = cross(bent.along, bent.across) * face;
    let rightness = normal.x * leaf.style.x;
    let diffuse = 1.0 - 0.36 * (1.0 - max(normal.z, 0.0)) - 0.07 * rightness;
    let overhang = smoothstep(0.9, 2.6, bend.amplitude * face) * smoothstep(0.0, 0.4, bent.share);
    let glance = (rightness + 0.5) / 0.19;
    let light = vec2f(min(diffuse, 1.0) * (1.0 - 0.42 * overhang), 0.09 * exp(-glance * glance) * (1.0 - overhang));

    let from_gutter = select(1e6, point.x, leaf.style.w > 0.0);
    let edges = vec4f(edge_distances(size, point), facing * abs(facing));
    let lit = vec4f(light * frame.brightness, from_gutter, leaf.style.z);
    let rim = 0.3 * smoothstep(0.0, 12.0, bent.position.z);
    return Face(on_screen(leaf, seen), leaf.uv.xy + point * leaf.uv.zw, edges, lit, rim);
}

@fragment
fn face_fragment(face: Face) -> @location(0) vec4f {
    let rate_x = dpdx(face.edges);
    let rate_y = dpdy(face.edges);
    let pixels_in = face.edges * inverseSqrt(rate_x * rate_x + rate_y * rate_y + 1e-20) + vec4f(0.5, 0.5, 0.5, 0.0);
    let from_cut = min(pixels_in.x, min(pixels_in.y, pixels_in.z));
    let cover = saturate(min(from_cut, pixels_in.w)) * face.light.w;

    // Pictures are made at the size shown, so a bend only ever squeezes them one way. Taps along
    // that way are an anisotropic filter that needs no mipmaps and is the same on every driver.
    let texels = vec2f(textureDimensions(picture));
    let step_x = dpdx(face.uv);
    let step_y = dpdy(face.uv);
    let squeeze = vec2f(length(step_x * texels), length(step_y * texels));
    let major = select(step_y, step_x, squeeze.x > squeeze.y);
    let most = max(squeeze.x, squeeze.y);
    let taps = clamp(ceil(most - 0.25), 1.0, MOST_TAPS);
    let stride = major * (1.0 - 1.0 / max(most, 1.0)) / max(taps - 1.0, 1.0);
    var ink = vec3f(0.0);
    for (var tap = 0.0; tap < taps; tap += 1.0) {
        ink += textureSampleLevel(picture, bilinear, face.uv + stride * (tap - (taps - 1.0) / 2.0), 0.0).rgb;
    }
    // A picture smaller than its sheet has paper around it; it is never stretched.
    let is_on_picture = all(abs(face.uv - 0.5) <= 0.5 + abs(step_x) + abs(step_y));
    let light = face.light.x * gutter_light(face.light.z) * (1.0 - face.rim * saturate(2.0 - from_cut));
    let colour = select(PAPER, ink / taps, is_on_picture) * light;
    return vec4f(colour + face.light.y * (1.0 - colour), 1.0) * cover;
}

struct Shadow {
    @builtin(position) position: vec4f,
    @location(0) edges: vec3f,
    // x: the penumbra's width. y: how squarely the light meets the paper. z: darkness.
    @location(1) shade: vec3f,
}

// The leaf as a slanting light casts it on the book. Its penumbra widens with height.
@vertex
fn shadow_vertex(@builtin(vertex_index) vertex: u32, leaf: Leaf) -> Shadow {
    let size = leaf.outline.zw;
    let point = sheet_point(vertex, size, leaf.bend.w, false);
    let bent = place(bend_of(leaf), size, point);
    let height = max(bent.position.z, 0.0);
    let slant = vec2f(0.6 * leaf.style.y, 0.06);
    let squareness = dot(cross(bent.along, bent.across), normalize(vec3f(-slant, 1.0)));
    let darkness = leaf.style.z * smoothstep(0.0, 0.015 * size.x, height) * exp(-2.2 * height / size.x);
    let shade = vec3f(2.0 + 1.1 * height, squareness, darkness);
    return Shadow(on_screen(leaf, bent.position.xy + slant * height), edge_distances(size, point), shade);
}

@fragment
fn shadow_fragment(shadow: Shadow) -> @location(0) vec4f {
    let from_fold = shadow.shade.y * shadow.shade.y * 2.0;
    let inside = saturate(vec4f(shadow.edges / (shadow.shade.x * vec3f(1.0, 0.3, 0.3)), from_fold));
    let soft = inside * inside * (3.0 - 2.0 * inside);
    return vec4f(0.0, 0.0, 0.0, soft.x * soft.y * soft.z * soft.w * shadow.shade.z);
}
