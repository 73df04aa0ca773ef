// The Gaussian bend. `src/turn/bend.rs` is the CPU twin, and `docs/architecture.md` has the maths.

const PANELS = 8u;
const NODE = 0.28867513;
const EYE_HEIGHT = 7.0;

// Mirrors `Bend` in `src/turn/bend.rs`.
struct Bend {
    hinge: f32,
    amplitude: f32,
    width: f32,
    tilt: f32,
}

struct Bent {
    position: vec3f,
    // The paper's unit tangents along the bend and across it.
    along: vec3f,
    across: vec3f,
    share: f32,
}

fn from_angle(angle: f32) -> vec2f {
    return vec2f(cos(angle), sin(angle));
}

fn bell(bend: Bend, along: f32) -> f32 {
    let distance = (1.0 - along) / bend.width;
    return exp(-distance * distance);
}

fn share(bend: Bend, along: f32) -> f32 {
    return (bell(bend, along) - bell(bend, 0.0)) / (1.0 - bell(bend, 0.0));
}

fn swing(bend: Bend, v: vec3f) -> vec3f {
    let turn = from_angle(bend.hinge);
    return vec3f(turn.x * v.x - turn.y * v.z, v.y, turn.y * v.x + turn.x * v.z);
}

fn place(bend: Bend, size: vec2f, point: vec2f) -> Bent {
    let direction = from_angle(bend.tilt);
    let span = size.x * direction.x;
    let bent = max(dot(point, direction) - size.y / 2.0 * abs(direction.y), 0.0);
    let step = bent / span / f32(PANELS);
    var curve = vec2f(0.0);
    for (var panel = 0u; panel < PANELS; panel++) {
        curve += from_angle(bend.amplitude * share(bend, (f32(panel) + 0.5 - NODE) * step));
        curve += from_angle(bend.amplitude * share(bend, (f32(panel) + 0.5 + NODE) * step));
    }
    curve *= bent / f32(2u * PANELS);
    let flat = point + direction * (curve.x - bent);

    let here = share(bend, bent / span);
    let tangent = from_angle(bend.amplitude * here);
    let along = swing(bend, vec3f(direction * tangent.x, tangent.y));
    return Bent(swing(bend, vec3f(flat, curve.y)), along, swing(bend, vec3f(-direction.y, direction.x, 0.0)), here);
}

fn nearness(size: vec2f, height: f32) -> f32 {
    return 1.0 / (1.0 - height / (EYE_HEIGHT * max(size.x, size.y)));
}

fn project(size: vec2f, placed: vec3f) -> vec2f {
    return vec2f(placed.x, placed.y * nearness(size, placed.z));
}
