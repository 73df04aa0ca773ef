// A leaf in the air, one face at a time, and its shadow.
//
// The mesh's columns run along the straight lines of the bent paper, so a fold's outline is smooth
// with few triangles. The mesh overhangs the sheet, and the fragment stage cuts the edges, smoothly.

// Of vertices in each column. Mirrors `ROWS` in `src/render/mesh.rs`.
const ROWS = 7u;
// The mesh's rim reaches this far beyond the sheet's cut edges, and this far into the sheet.
const OVERHANG_PX = 3.0;
const INSET_PX = 12.0;
const MOST_TAPS = 8.0;

// Mirrors `LeafInstance` in `src/render/leaf.rs`.
struct Leaf {
    @location(0) bend: vec4f,
    // xy: the middle of the spine. zw: the sheet's size.
    @location(1) outline: vec4f,
    // Takes a point of the sheet to the picture: offset in xy, scale in zw.
    @location(2) uv: vec4f,
    // x: 1 if the recto is on the right, else -1. y: 1 for the front, -1 for the back; for a shadow, the side
    // it falls to. z: opacity. w: 1 if the face has a gutter.
    @location(3) style: vec4f,
    @location(4) levels: vec4f,
    // xyz: the colour around the picture. w: how strongly the picture shows on it.
    @location(5) paper: vec4f,
    // x: the number of columns.
    @location(6) mesh: vec4f,
}

// Where a column starts, on the edge that lifts first. Column 0 is the spine, and column 1 is where the bend starts.
// The others crowd towards the free edge, where the paper bends most. The last is the outside of the rim.
fn column_x(column: u32, leaf: Leaf, slope: f32) -> f32 {
    let width = leaf.outline.z;
    let step = f32(max(column, 1u) - 1u) / (leaf.mesh.x - 2.0);
    let inner_x = step * (1.6 - 0.6 * step) * max(width - INSET_PX - (OVERHANG_PX + INSET_PX) * slope - 0.01, 0.0);
    return select(inner_x, width + OVERHANG_PX, f32(column) == leaf.mesh.x);
}

// A vertex's point on the flat sheet. The first and the last row are the outside of the rim.
fn sheet_point(vertex: u32, leaf: Leaf, flips_rows: bool) -> vec2f {
    let size = leaf.outline.zw;
    let tilt = leaf.bend.w;
    let column = vertex / ROWS;
    let row = select(vertex % ROWS, ROWS - 1u - vertex % ROWS, flips_rows == (tilt < 0.0));
    let slope = select(max(abs(tan(tilt)), 1e-6), 1e-6, column == 0u);
    let outer = vec2f(size.x + OVERHANG_PX + 0.01, size.y + 2.0 * OVERHANG_PX);
    let rim = min(OVERHANG_PX + INSET_PX, outer.y / 2.0);

    // A slanting column ends where it meets the free edge.
    let near_x = column_x(column, leaf, slope);
    let height = clamp((outer.x - near_x) / slope, 0.0, outer.y);
    let low = min(rim, height);
    let high = max(min((size.x - INSET_PX - near_x) / slope, outer.y - rim), low);
    let inside = mix(low, high, (f32(row) - 1.0) / f32(ROWS - 3u));
    let rise = select(select(inside, height, row == ROWS - 1u), 0.0, row == 0u);
    // The first that does so ends in the far corner instead, which would otherwise be cut off.
    let last_was_whole = column <= 1u || column_x(column - 1u, leaf, slope) + outer.y * slope <= outer.x;
    let is_corner = row == ROWS - 1u && height < outer.y && last_was_whole;
    let point = select(vec2f(near_x + rise * slope, rise), outer, is_corner);
    return vec2f(point.x, (outer.y / 2.0 - point.y) * select(1.0, -1.0, tilt < 0.0));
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
    // xy: the place in the picture. z: distance from the gutter. w: how far the paper has left the book, up to 1.
    @location(0) uv: vec4f,
    // xyz: `edge_distances`. w: grows in step with the distance from a fold's outline.
    @location(1) edges: vec4f,
    // x: diffuse light. y: sheen. z: opacity.
    @location(2) light: vec3f,
    @location(3) @interpolate(flat, either) paper: vec4f,
    @location(4) @interpolate(flat, either) levels: vec4f,
}

@vertex
fn face_vertex(@builtin(vertex_index) vertex: u32, leaf: Leaf) -> Face {
    let bend = bend_of(leaf);
    let size = leaf.outline.zw;
    let face = leaf.style.y;
    // Flipping the rows reverses the triangles, so one pipeline's culling serves both faces.
    let point = sheet_point(vertex, leaf, face * leaf.style.x < 0.0);
    let bent = place(bend, size, point);
    let seen = project(size, bent.position);
    let along = project(size, bent.position + bent.along) - seen;
    let across = project(size, bent.position + bent.across) - seen;
    let facing = (along.x * across.y - along.y * across.x) * face;

    // All of the light is 1 on flat paper, so neither end of a turn pops.
    let normal = cross(bent.along, bent.across) * face;
    let rightness = normal.x * leaf.style.x;
    let steepness = 1.0 - max(normal.z, 0.0);
    let diffuse = 1.0 - 0.22 * steepness - 0.05 * rightness;
    let overhang = smoothstep(0.9, 2.6, bend.amplitude * face) * smoothstep(0.0, 0.4, bent.share);
    // Raised and slanting paper catches the light, which greys its blacks and sets it off from the page beneath.
    let glance = (rightness + 0.5) / 0.3;
    let raised = smoothstep(0.0, 0.25 * size.x, bent.position.z) * smoothstep(0.03, 0.2, steepness);
    let sheen = (0.11 * raised + 0.16 * steepness + 0.08 * exp(-glance * glance) * raised) * (1.0 - 0.7 * overhang);
    let light = vec2f(min(diffuse, 1.0) * (1.0 - 0.34 * overhang), sheen) * frame.brightness;

    let from_gutter = select(2.0, in_gutters(point.x), leaf.style.w > 0.0);
    let uv = vec4f(leaf.uv.xy + point * leaf.uv.zw, from_gutter, smoothstep(0.0, 12.0, bent.position.z));
    let edges = vec4f(edge_distances(size, point), facing * abs(facing));
    return Face(on_screen(leaf, seen), uv, edges, vec3f(light, leaf.style.z), leaf.paper, leaf.levels);
}

// Pictures are made at the size shown, so a bend only ever squeezes them one way. Taps along
// that way are an anisotropic filter that needs no mipmaps and is the same on every driver.
// This gives the step from the first tap to the last in xy, and the texels to a pixel in z.
fn squeeze(step_x: vec2f, step_y: vec2f) -> vec3f {
    let texels = vec2f(textureDimensions(picture));
    let squares = vec2f(dot(step_x * texels, step_x * texels), dot(step_y * texels, step_y * texels));
    let most = sqrt(max(max(squares.x, squares.y), 1.0));
    return vec3f(select(step_y, step_x, squares.x > squares.y) * (1.0 - 1.0 / most), most);
}

fn filtered(uv: vec2f, squeezed: vec3f) -> vec3f {
    let taps = min(ceil(squeezed.z - 0.5), MOST_TAPS);
    let stride = squeezed.xy / max(taps - 1.0, 1.0);
    var at = uv - stride * (taps - 1.0) / 2.0;
    var ink = vec3f(0.0);
    var left = taps;
    // The test comes last, since a software renderer runs all of a loop's body in the round that leaves it.
    loop {
        ink += sample_at(at).rgb;
        continuing {
            at += stride;
            left -= 1.0;
            break if left < 0.5;
        }
    }
    return ink / taps;
}

// `strength` is how much of the ink shows on the paper, and `sheen` how much light the paper reflects.
fn lit(face: Face, ink: vec3f, strength: f32, sheen: f32) -> vec3f {
    let uv = face.uv.xy;
    let printed = mix(face.paper.rgb, sharpened(ink, uv, dpdx(uv), dpdy(uv)), strength);
    let diffuse = adjusted(printed, face.levels) * (face.light.x * gutter_light(face.uv.z));
    return diffuse + sheen * (frame.brightness - diffuse);
}

// For paper inside the rim that is all picture, and is hardly squeezed.
@fragment
fn flat_face_fragment(face: Face) -> @location(0) vec4f {
    return vec4f(lit(face, sample_at(face.uv.xy).rgb, face.paper.w, face.light.y), 1.0) * face.light.z;
}

// The same, where it is squeezed up to three times.
@fragment
fn slanted_face_fragment(face: Face) -> @location(0) vec4f {
    let half_step = squeeze(dpdx(face.uv.xy), dpdy(face.uv.xy)).xy / 2.0;
    let ink = (sample_at(face.uv.xy - half_step).rgb + sample_at(face.uv.xy + half_step).rgb) / 2.0;
    return vec4f(lit(face, ink, face.paper.w, face.light.y), 1.0) * face.light.z;
}

// For any part of a face.
@fragment
fn face_fragment(face: Face) -> @location(0) vec4f {
    let rate_x = dpdx(face.edges);
    let rate_y = dpdy(face.edges);
    let pixels_in = face.edges * inverseSqrt(rate_x * rate_x + rate_y * rate_y + 1e-20) + vec4f(0.5, 0.5, 0.5, 0.0);
    let from_cut = min(pixels_in.x, min(pixels_in.y, pixels_in.z));
    let from_outline = min(from_cut, pixels_in.w);

    let uv = face.uv.xy;
    let step_x = dpdx(uv);
    let step_y = dpdy(uv);
    // A picture smaller than its sheet has paper around it; it is never stretched.
    let is_on_picture = all(abs(uv - 0.5) <= 0.5 + abs(step_x) + abs(step_y));
    // The paper's edge is a light line inside a dark one, so one of them shows against any art.
    let lift = face.uv.w;
    let sheen = max(face.light.y, 0.85 * lift * saturate(3.5 - from_cut));
    let colour = lit(face, filtered(uv, squeeze(step_x, step_y)), select(0.0, face.paper.w, is_on_picture), sheen);
    let outlined = colour * (1.0 - 0.55 * lift * saturate(2.0 - from_outline));
    return vec4f(outlined, 1.0) * (saturate(from_outline) * face.light.z);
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
    let point = sheet_point(vertex, leaf, false);
    let bent = place(bend_of(leaf), size, point);
    let height = max(bent.position.z, 0.0);
    let slant = vec2f(0.5 * leaf.style.y, 0.06);
    let squareness = dot(cross(bent.along, bent.across), normalize(vec3f(-slant, 1.0)));
    let darkness = leaf.style.z * smoothstep(0.0, 0.015 * size.x, height) * exp(-0.9 * height / size.x);
    let shade = vec3f(2.0 + 0.75 * height, squareness, darkness);
    return Shadow(on_screen(leaf, bent.position.xy + slant * height), edge_distances(size, point), shade);
}

@fragment
fn shadow_fragment(shadow: Shadow) -> @location(0) vec4f {
    let from_fold = shadow.shade.y * shadow.shade.y * 2.6;
    let inside = saturate(vec4f(shadow.edges * vec3f(1.0, 4.0, 4.0) * (1.0 / shadow.shade.x), from_fold));
    let soft = inside * inside * (3.0 - 2.0 * inside);
    return vec4f(0.0, 0.0, 0.0, soft.x * soft.y * soft.z * soft.w * shadow.shade.z);
}
