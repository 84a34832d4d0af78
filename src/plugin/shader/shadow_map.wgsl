// Tests a point against a light's shadow maps. It is the twin of `optics/shadow_map.rs`, which says why each step is so.

@group(2) @binding(4) var host_depths: texture_2d_array<u32>;

struct HostLookup {
    place: vec2f,
    layer: u32,
    depth: f32,
    texel_width: f32,
    slope: vec2f,
    bias: f32,
    is_parallel: bool,
}

fn host_cube_forward(away: vec3f) -> vec3f {
    let size = abs(away);
    let on_x = size.x >= size.y && size.x >= size.z;
    let on_y = !on_x && size.y >= size.z;
    return select(vec3f(), sign(away), vec3(on_x, on_y, !on_x && !on_y));
}

// The depth of what hides the light at a texel nearby, or 0.
fn host_blocker(it: HostLookup, offset: vec2f) -> f32 {
    let texel = vec2i(clamp(it.place + offset, vec2f(), vec2f(host_view.map_side - 0.5)));
    let stored = bitcast<f32>(textureLoad(host_depths, texel, it.layer, 0).r);
    let nearer = min(dot(it.slope, offset) * it.texel_width, 0.0);
    let own = select(it.depth / (1.0 - nearer / it.depth), it.depth + nearer, it.is_parallel);
    return select(0.0, stored, stored < own - it.bias);
}

fn host_hides(it: HostLookup, offset: vec2f) -> f32 {
    return f32(host_blocker(it, offset) > 0.0);
}

fn host_hides_row(it: HostLookup, y: f32) -> f32 {
    let x = fract(it.place.x);
    return (1.0 - x) * host_hides(it, vec2f(-1.0, y)) + host_hides(it, vec2f(0.0, y)) + x * host_hides(it, vec2f(1.0, y));
}

fn host_penumbra(it: HostLookup, blocker: f32, light_size: f32) -> f32 {
    let width = light_size * (it.depth - blocker) / select(blocker, 10.0, it.is_parallel);
    return max(min(0.5 * width / it.texel_width, host_view.map_side / 16.0), 1.0);
}

fn host_spiral(tap: f32, taps: f32) -> vec2f {
    return vec2f(cos(tap * 2.399963), sin(tap * 2.399963)) * sqrt(tap / taps);
}

fn host_hides_softly(it: HostLookup, light_size: f32) -> f32 {
    let reach = host_penumbra(it, it.depth / 3.0, light_size);
    var found = vec2f();
    for (var tap = 0.0; tap < 16.0; tap += 1.0) {
        let depth = host_blocker(it, host_spiral(tap, 16.0) * reach);
        found += vec2f(depth, f32(depth > 0.0));
    }
    var hidden = 0.0;
    for (var tap = 0.0; tap < 48.0 && found.y > 0.0; tap += 1.0) {
        hidden += host_hides(it, host_spiral(tap, 48.0) * min(host_penumbra(it, found.x / found.y, light_size), reach));
    }
    return hidden / 48.0;
}

// The share of a light that arrives. `normal` is that of the surface's own plane.
fn host_passed(index: u32, has_cube: bool, is_parallel: bool, position: vec3f, normal: vec3f) -> f32 {
    let maps = &host_view.maps[index];
    let away = position - maps.origin;
    let forward = select(maps.forward, host_cube_forward(away), has_cube);
    let face = u32(dot(abs(forward), vec3f(0.0, 2.0, 4.0)) + f32(dot(forward, vec3f(1.0)) < 0.0));
    let layer = (maps.face_layers >> select(0u, 3u * face, has_cube)) & 7u;
    let right = host_unit(cross(forward, select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, forward.y), abs(forward.y) > 0.99)));
    let axes = mat3x3f(right, cross(right, forward), forward);
    let seen = away * axes;
    let tilt = normal * axes;
    let half_width = maps.half_width * select(seen.z, 1.0, is_parallel);
    if layer == 7u || seen.z <= 0.0 || max(abs(seen.x), abs(seen.y)) > 1.001 * half_width {
        return 1.0;
    }

    let facing = select(dot(tilt, seen) / seen.z, tilt.z, is_parallel);
    let steepness = select(max(facing, 1e-6), min(facing, -1e-6), facing < 0.0);
    let slope = clamp(vec2f(-tilt.x, tilt.y) / steepness, vec2f(-16.0), vec2f(16.0));
    let texel_width = 2.0 * half_width / host_view.map_side;
    let place = (vec2f(seen.x, -seen.y) / half_width + 1.0) * host_view.map_side / 2.0;
    let bias = host_view.map_bias * texel_width * (1.0 + abs(slope.x) + abs(slope.y));
    let it = HostLookup(place, maps.first_layer + layer, seen.z, texel_width, slope, bias, is_parallel);
    if HOST_SOFT {
        return 1.0 - host_hides_softly(it, maps.light_size);
    }
    if HOST_PCF {
        let y = fract(place.y);
        return 1.0 - ((1.0 - y) * host_hides_row(it, -1.0) + host_hides_row(it, 0.0) + y * host_hides_row(it, 1.0)) / 4.0;
    }
    return 1.0 - host_hides(it, vec2f());
}
