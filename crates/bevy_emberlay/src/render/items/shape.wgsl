// What the materials for Bevy's items share. Lengths are in a node's physical pixels from the middle of its box, so an
// edge is softer where the node is scaled up, as it is in Bevy.

// Radii go clockwise from the top left.
fn nearest_radius(point: vec2f, radii: vec4f) -> f32 {
    let pair = select(radii.xy, radii.wz, point.y > 0.0);
    return select(pair.x, pair.y, point.x > 0.0);
}

fn distance_outside(point: vec2f, size: vec2f, radii: vec4f) -> f32 {
    let radius = nearest_radius(point, radii);
    let beyond = abs(point) - size / 2.0 + radius;
    return length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - radius;
}

// Whether a point belongs to one of the drawn sides. Both go left, top, right, bottom, and sides meet in a mitre.
fn is_on_sides(point: vec2f, size: vec2f, widths: vec4f, sides: vec4f) -> bool {
    // Just under a half, so that a pixel on a mitre belongs to one side only.
    let from_corner = clamp(point + size * 0.49999, vec2f(0.0), size);
    let depths = vec4f(from_corner, size - from_corner) / widths;
    let least = min(min(depths.x, depths.y), min(depths.z, depths.w));
    return all(sides > vec4f(0.0)) || dot(sides, vec4f(depths == vec4f(least))) > 0.0;
}

// The first five parameters are those of `BoxShape::parameters`.
const SHAPE_PARAMETERS = 5u;

fn point_in_shape(uv: vec2f) -> vec2f {
    return (uv - 0.5) * parameter(0u).xy;
}

fn shape_coverage(point: vec2f) -> f32 {
    let shape = parameter(0u);
    let size = shape.xy;
    let widths = parameter(3u);
    let sides = parameter(4u);
    let inner = distance_outside(point - (widths.xy - widths.zw) / 2.0, size - widths.xy - widths.zw, parameter(2u));
    var outside = inner * shape.z;
    var is_smooth = shape.w > 0.0;
    if any(sides > vec4f(0.0)) {
        if !is_on_sides(point, size, widths, sides) {
            return 0.0;
        }
        let outer = distance_outside(point, size, parameter(1u));
        outside = max(outer, -inner);
        // A side with no width must leave no line.
        is_smooth = is_smooth && outer < inner;
    }
    return select(f32(outside < 0.0), saturate(0.5 - outside), is_smooth);
}
