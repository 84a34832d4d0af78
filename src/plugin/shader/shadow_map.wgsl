// Tests a point against a light's shadow maps. `optics/shadow_map/lookup.rs` does the same on the CPU.

// The bits that each face of a cube has in `HostMaps.face_layers`, and a mask of that many bits.
const HOST_BITS_PER_FACE = 3u;
const HOST_FACE_BITS_MASK = 7u;
// The value of those bits for a face that has no caster, and so no map.
const HOST_NO_LAYER = 7u;
// The depth of a face that has no map. It is nearly the largest f32, so nothing is behind it.
const HOST_NO_CASTER_DEPTH: f32 = 3e38;

// A unit direction whose y is greater than this is too close to the y axis for that to be its "up".
const HOST_NEARLY_VERTICAL: f32 = 0.99;
// A map counts as this many times its width, so that rounding leaves no gap between the faces of a cube.
const HOST_MAP_EDGE_TOLERANCE: f32 = 1.001;
// The steepest slope, in texel widths for each texel. A surface that the light sees edge on has an infinite slope.
const HOST_MAX_SLOPE: f32 = 16.0;

// A directional light is as wide as a lamp of its size at this distance.
const HOST_SUN_DISTANCE: f32 = 10.0;
// The radius of a penumbra is at most a map's width divided by this.
const HOST_PENUMBRA_DIVISOR: f32 = 16.0;
// The search for blockers covers the penumbra of a blocker whose depth is the point's depth divided by this.
const HOST_SEARCH_DEPTH_DIVISOR: f32 = 3.0;
// The number of texels that the soft filter reads to search for blockers, and then to filter the shadow.
const HOST_SEARCH_TAPS: f32 = 16.0;
const HOST_SOFT_TAPS: f32 = 48.0;
// The golden angle, in radians.
const HOST_GOLDEN_ANGLE: f32 = 2.399963;

// A point, as one of a light's maps sees it.
struct HostLookup {
    // Where the point is in the map, in texels from the top left.
    map_position: vec2f,
    light_index: u32,
    // How far the map's layer is past the light's first layer, or HOST_NO_LAYER.
    layer: u32,
    // The map's right, up and forward directions.
    axes: mat3x3f,
    // Whether a texel beyond the map's edge is read from the next face of the cube.
    crosses_seams: bool,
    // The point's distance from the light, along the map's forward direction.
    depth: f32,
    // How wide a texel is at that depth, in world units.
    texel_width: f32,
    // How many texel widths deeper the surface is, one texel to the right and one texel down.
    slope: vec2f,
    // How far behind the map's depth the point must be to be in shadow, in world units.
    bias: f32,
    // Whether the light's rays are parallel, as those of a directional light are.
    is_parallel: bool,
}

// Returns the forward axis of the face of a cube that a direction points through.
fn host_cube_forward(direction: vec3f) -> vec3f {
    let size = abs(direction);
    let is_x_largest = size.x >= size.y && size.x >= size.z;
    let is_y_largest = !is_x_largest && size.y >= size.z;
    let is_z_largest = !is_x_largest && !is_y_largest;
    return select(vec3f(), sign(direction), vec3(is_x_largest, is_y_largest, is_z_largest));
}

// Returns the right, up and forward directions of a map that looks along `forward`.
fn host_axes_along(forward: vec3f) -> mat3x3f {
    let up = select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, forward.y), abs(forward.y) > HOST_NEARLY_VERTICAL);
    let right = host_unit(cross(forward, up));
    return mat3x3f(right, cross(right, forward), forward);
}

// Returns how far past a light's first layer the map that looks along `forward` is, or HOST_NO_LAYER.
fn host_face_layer(light_index: u32, has_cube: bool, forward: vec3f) -> u32 {
    // The faces of a cube are numbered in the order +x, -x, +y, -y, +z, -z.
    let is_negative = dot(forward, vec3f(1.0)) < 0.0;
    let face = u32(dot(abs(forward), vec3f(0.0, 2.0, 4.0)) + f32(is_negative));
    let shift = select(0u, HOST_BITS_PER_FACE * face, has_cube);
    return (host_view.maps[light_index].face_layers >> shift) & HOST_FACE_BITS_MASK;
}

// Returns the depth that the map holds at an offset, in texels, from the point.
fn host_stored_depth(lookup: HostLookup, offset: vec2f) -> f32 {
    let resolution = host_view.map_resolution;
    var map_position = lookup.map_position + offset;
    var layer = lookup.layer;
    // This converts a depth along the axis of the face that is read to a depth along the axis of the point's face.
    var depth_scale = 1.0;
    if lookup.crosses_seams {
        let from_center = 2.0 * map_position / resolution - 1.0;
        let direction = lookup.axes * vec3f(from_center.x, -from_center.y, 1.0);
        let forward = host_cube_forward(direction);
        // A vector on the left multiplies by the transpose, which gives its coordinates along the face's axes.
        let in_face = direction * host_axes_along(forward);
        map_position = (vec2f(in_face.x, -in_face.y) / in_face.z + 1.0) * resolution / 2.0;
        layer = host_face_layer(lookup.light_index, true, forward);
        depth_scale = 1.0 / in_face.z;
    }

    let texel = vec2i(clamp(map_position, vec2f(), vec2f(resolution - 0.5)));
    let has_no_map = layer == HOST_NO_LAYER;
    let layer_in_texture = select(host_view.maps[lookup.light_index].first_layer + layer, 0u, has_no_map);
    let depth = bitcast<f32>(textureLoad(host_shadow_maps, texel, layer_in_texture, 0).r);
    return select(depth_scale * depth, HOST_NO_CASTER_DEPTH, has_no_map);
}

// Returns the depth of the caster that hides the light at a nearby texel, or 0 if none does.
//
// Where the surface itself comes nearer to the light, the test allows for that (receiver-plane depth bias).
// Otherwise a wide filter would need a large bias.
fn host_blocker_depth(lookup: HostLookup, offset: vec2f) -> f32 {
    let stored = host_stored_depth(lookup, offset);
    let change = min(dot(lookup.slope, offset) * lookup.texel_width, 0.0);
    // In a parallel map, a plane's depth changes in proportion to the offset. In a perspective map, 1 / depth does.
    let surface_depth = select(lookup.depth / (1.0 - change / lookup.depth), lookup.depth + change, lookup.is_parallel);
    return select(0.0, stored, stored < surface_depth - lookup.bias);
}

// Returns 1 if the light is hidden at a nearby texel, and 0 if it is not.
fn host_shadow_at(lookup: HostLookup, offset: vec2f) -> f32 {
    return f32(host_blocker_depth(lookup, offset) > 0.0);
}

// Returns the weighted sum of the shadow at three texels in a row. The weights add up to 2.
fn host_pcf_row(lookup: HostLookup, y: f32) -> f32 {
    let x = fract(lookup.map_position.x);
    let left = host_shadow_at(lookup, vec2f(-1.0, y));
    let middle = host_shadow_at(lookup, vec2f(0.0, y));
    let right = host_shadow_at(lookup, vec2f(1.0, y));
    return (1.0 - x) * left + middle + x * right;
}

// Returns how much of the light is hidden, by percentage-closer filtering (PCF) of 3 by 3 texels. Each texel's weight
// is how much of it lies under a square, two texels wide, around the point.
fn host_pcf_shadow(lookup: HostLookup) -> f32 {
    let y = fract(lookup.map_position.y);
    return ((1.0 - y) * host_pcf_row(lookup, -1.0) + host_pcf_row(lookup, 0.0) + y * host_pcf_row(lookup, 1.0)) / 4.0;
}

// Returns half the width, in texels, of the penumbra that a caster at some depth makes at the point.
fn host_penumbra_radius(lookup: HostLookup, blocker_depth: f32, light_size: f32) -> f32 {
    let light_distance = select(blocker_depth, HOST_SUN_DISTANCE, lookup.is_parallel);
    let width = light_size * (lookup.depth - blocker_depth) / light_distance;
    return max(min(0.5 * width / lookup.texel_width, host_view.map_resolution / HOST_PENUMBRA_DIVISOR), 1.0);
}

// Returns one of a number of points that are spread evenly over the unit disc (Vogel's spiral).
fn host_spiral(tap: f32, tap_count: f32) -> vec2f {
    return vec2f(cos(tap * HOST_GOLDEN_ANGLE), sin(tap * HOST_GOLDEN_ANGLE)) * sqrt(tap / tap_count);
}

// Returns how much of the light is hidden, by percentage-closer soft shadows (PCSS). It finds the mean depth of the
// nearby blockers, and then filters over the penumbra that a caster at that depth would make.
fn host_soft_shadow(lookup: HostLookup, light_size: f32) -> f32 {
    let search_radius = host_penumbra_radius(lookup, lookup.depth / HOST_SEARCH_DEPTH_DIVISOR, light_size);
    var depth_sum = 0.0;
    var blocker_count = 0.0;
    for (var tap = 0.0; tap < HOST_SEARCH_TAPS; tap += 1.0) {
        let depth = host_blocker_depth(lookup, host_spiral(tap, HOST_SEARCH_TAPS) * search_radius);
        depth_sum += depth;
        blocker_count += f32(depth > 0.0);
    }

    var shadow_sum = 0.0;
    for (var tap = 0.0; tap < HOST_SOFT_TAPS && blocker_count > 0.0; tap += 1.0) {
        let radius = min(host_penumbra_radius(lookup, depth_sum / blocker_count, light_size), search_radius);
        shadow_sum += host_shadow_at(lookup, host_spiral(tap, HOST_SOFT_TAPS) * radius);
    }
    return shadow_sum / HOST_SOFT_TAPS;
}

// Returns a surface's `HostLookup.slope`. Its point and its normal are given along the map's axes.
fn host_depth_slope(point: vec3f, normal: vec3f, is_parallel: bool) -> vec2f {
    let facing = select(dot(normal, point) / point.z, normal.z, is_parallel);
    let nonzero_facing = select(max(facing, HOST_MIN_DIVISOR), min(facing, -HOST_MIN_DIVISOR), facing < 0.0);
    return clamp(vec2f(-normal.x, normal.y) / nonzero_facing, vec2f(-HOST_MAX_SLOPE), vec2f(HOST_MAX_SLOPE));
}

// Returns how much of a light its shadow maps let through to a point, from 0 to 1. `normal` is the normal of the
// triangle's own plane.
fn host_map_visibility(light_index: u32, has_cube: bool, is_parallel: bool, position: vec3f, normal: vec3f) -> f32 {
    let maps = &host_view.maps[light_index];
    let from_light = position - maps.origin;
    let forward = select(maps.forward, host_cube_forward(from_light), has_cube);
    let layer = host_face_layer(light_index, has_cube, forward);
    let axes = host_axes_along(forward);
    // Only the soft filter reaches far enough past the edge of a face for the seam to show.
    let crosses_seams = HOST_SOFT_SHADOWS && has_cube;

    // A vector on the left multiplies by the transpose, which gives its coordinates along the map's axes.
    let point = from_light * axes;
    let depth = point.z;
    let half_width = maps.half_width * select(depth, 1.0, is_parallel);
    let is_outside_map = depth <= 0.0 || max(abs(point.x), abs(point.y)) > HOST_MAP_EDGE_TOLERANCE * half_width;
    if (layer == HOST_NO_LAYER && !crosses_seams) || is_outside_map {
        return 1.0;
    }

    let slope = host_depth_slope(point, normal * axes, is_parallel);
    let texel_width = 2.0 * half_width / host_view.map_resolution;
    let map_position = (vec2f(point.x, -point.y) / half_width + 1.0) * host_view.map_resolution / 2.0;
    let bias = host_view.map_bias * texel_width * (1.0 + abs(slope.x) + abs(slope.y));
    let lookup = HostLookup(
        map_position, light_index, layer, axes, crosses_seams, depth, texel_width, slope, bias, is_parallel,
    );

    if HOST_SOFT_SHADOWS {
        return 1.0 - host_soft_shadow(lookup, maps.light_size);
    }
    if HOST_PCF {
        return 1.0 - host_pcf_shadow(lookup);
    }
    return 1.0 - host_shadow_at(lookup, vec2f());
}
