// Tests a point against a light's shadow maps. It is the twin of `optics/shadow_map.rs`, which says why each step is so.

@group(2) @binding(4) var host_depths: texture_2d_array<u32>;

struct HostLookup {
    place: vec2f,
    // The light's number.
    index: u32,
    // Which of the light's layers the point is in.
    layer: u32,
    axes: mat3x3f,
    crosses_seams: bool,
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

// Stands for a face of a cube in which there is no caster, and so no map.
const HOST_NO_LAYER = 7u;

fn host_axes_along(forward: vec3f) -> mat3x3f {
    let right = host_unit(cross(forward, select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, forward.y), abs(forward.y) > 0.99)));
    return mat3x3f(right, cross(right, forward), forward);
}

fn host_layer(index: u32, has_cube: bool, forward: vec3f) -> u32 {
    let face = u32(dot(abs(forward), vec3f(0.0, 2.0, 4.0)) + f32(dot(forward, vec3f(1.0)) < 0.0));
    return (host_view.maps[index].face_layers >> select(0u, 3u * face, has_cube)) & 7u;
}

// The map's depth at an offset in texels from the point. Past the edge of a cube's face, it is the next face's.
fn host_stored(it: HostLookup, offset: vec2f) -> f32 {
    var place = it.place + offset;
    var layer = it.layer;
    var scale = 1.0;
    if it.crosses_seams {
        let across = 2.0 * place / host_view.map_side - 1.0;
        let direction = it.axes * vec3f(across.x, -across.y, 1.0);
        let forward = host_cube_forward(direction);
        let seen = direction * host_axes_along(forward);
        place = (vec2f(seen.x, -seen.y) / seen.z + 1.0) * host_view.map_side / 2.0;
        layer = host_layer(it.index, true, forward);
        scale = 1.0 / seen.z;
    }
    let texel = vec2i(clamp(place, vec2f(), vec2f(host_view.map_side - 0.5)));
    let in_texture = select(host_view.maps[it.index].first_layer + layer, 0u, layer == HOST_NO_LAYER);
    return select(scale * bitcast<f32>(textureLoad(host_depths, texel, in_texture, 0).r), 3e38, layer == HOST_NO_LAYER);
}

// The depth of what hides the light at a texel nearby, or 0.
fn host_blocker(it: HostLookup, offset: vec2f) -> f32 {
    let stored = host_stored(it, offset);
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
    let layer = host_layer(index, has_cube, forward);
    let axes = host_axes_along(forward);
    let crosses_seams = HOST_SOFT && has_cube;
    let seen = away * axes;
    let tilt = normal * axes;
    let half_width = maps.half_width * select(seen.z, 1.0, is_parallel);
    if (layer == HOST_NO_LAYER && !crosses_seams) || seen.z <= 0.0 || max(abs(seen.x), abs(seen.y)) > 1.001 * half_width {
        return 1.0;
    }

    let facing = select(dot(tilt, seen) / seen.z, tilt.z, is_parallel);
    let steepness = select(max(facing, 1e-6), min(facing, -1e-6), facing < 0.0);
    let slope = clamp(vec2f(-tilt.x, tilt.y) / steepness, vec2f(-16.0), vec2f(16.0));
    let texel_width = 2.0 * half_width / host_view.map_side;
    let place = (vec2f(seen.x, -seen.y) / half_width + 1.0) * host_view.map_side / 2.0;
    let bias = host_view.map_bias * texel_width * (1.0 + abs(slope.x) + abs(slope.y));
    let it = HostLookup(place, index, layer, axes, crosses_seams, seen.z, texel_width, slope, bias, is_parallel);
    if HOST_SOFT {
        return 1.0 - host_hides_softly(it, maps.light_size);
    }
    if HOST_PCF {
        let y = fract(place.y);
        return 1.0 - ((1.0 - y) * host_hides_row(it, -1.0) + host_hides_row(it, 0.0) + y * host_hides_row(it, 1.0)) / 4.0;
    }
    return 1.0 - host_hides(it, vec2f());
}
