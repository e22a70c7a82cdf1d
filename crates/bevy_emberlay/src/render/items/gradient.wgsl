// A gradient in a box or its border. After the shape's parameters come the brightest that a channel may be; the form, the
// colour space and the number of spans; an origin and an axis; and for each span its place, and its first and last colour.
// `shader_source` in `gradients.rs` declares the numbers of the forms and the spaces.

const TAU = 6.2831855;

fn position_along(form: f32, offset: vec2f, axis: vec2f) -> f32 {
    if form == RADIAL {
        return length(offset * axis);
    }
    if form == CONIC {
        return fract((atan2(-offset.x, offset.y) - axis.x) / TAU + 0.5) * TAU;
    }
    return dot(offset, axis);
}

// The matrices are those of Björn Ottosson's definition of Oklab.
fn oklab_to_srgb(lab: vec3f) -> vec3f {
    let cones = lab.x + lab.y * vec3f(0.39633778, -0.105561346, -0.08948418) + lab.z * vec3f(0.21580376, -0.06385417, -1.2914855);
    let rgb_from_cones = mat3x3f(
        vec3f(4.0767417, -1.268438, -0.0041960863),
        vec3f(-3.3077116, 2.6097574, -0.7034186),
        vec3f(0.23096994, -0.34131938, 1.7076147),
    );
    return el_encode(rgb_from_cones * (cones * cones * cones));
}

// A hue comes first, in turns.
fn space_to_srgb(space: f32, color: vec3f) -> vec3f {
    if space == LINEAR_RGB {
        return el_encode(color);
    }
    if space == OKLAB {
        return oklab_to_srgb(color);
    }
    if space == OKLCH {
        return oklab_to_srgb(vec3f(color.z, color.y * cos(color.x * TAU), color.y * sin(color.x * TAU)));
    }
    let pure = saturate(abs(fract(color.x + vec3f(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0);
    if space == HSL {
        return color.z + color.y * (1.0 - abs(2.0 * color.z - 1.0)) * (pure - 0.5);
    }
    return select(color, color.z * mix(vec3f(1.0), pure, color.y), space == HSV);
}

// How far a position is through a span, which is half way at its hint.
fn progress(position: f32, start: f32, end: f32, hint: f32) -> f32 {
    if position >= end || position <= start {
        return f32(position >= end);
    }
    let share = (position - start) / (end - start);
    return 0.5 * select(1.0 + (share - hint) / (1.0 - hint), share / hint, share < hint);
}

fn material(surface: Surface) -> vec4f {
    let point = point_in_shape(surface.uv);
    let kind = parameter(SHAPE_PARAMETERS + 1u);
    let geometry = parameter(SHAPE_PARAMETERS + 2u);
    let position = position_along(kind.x, point - geometry.xy, geometry.zw);
    var span = SHAPE_PARAMETERS + 3u;
    for (var next = 1.0; next < kind.z && parameter(span + 3u).x <= position; next += 1.0) {
        span += 3u;
    }
    let place = parameter(span);
    let color = mix(parameter(span + 1u), parameter(span + 2u), progress(position, place.x, place.y, place.z));
    return vec4f(min(space_to_srgb(kind.y, color.rgb), parameter(SHAPE_PARAMETERS).rgb), color.a * shape_coverage(point));
}
