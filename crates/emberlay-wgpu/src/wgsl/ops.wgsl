// The filters that read one pixel, as `emberlay::list::PixelOp` defines them. They act on premultiplied sRGB.

const EL_TAU = 6.2831855;
const EL_LUMA = vec3f(EL_LUMA_RED, EL_LUMA_GREEN, EL_LUMA_BLUE);

// `ColorSpace::to_srgb`. The pipeline says whether its target blends in linear light.
fn el_to_srgb(color: vec4f) -> vec4f {
    if !el_may_have(EL_BLENDS_LINEAR) {
        return color;
    }
    let is_paint = color.rgb < color.aaa;
    let curved = el_encode(select(color.rgb - color.a, color.rgb / max(color.a, EL_MIN_DIVISOR), is_paint));
    return vec4f(select(curved + color.a, curved * color.a, is_paint), color.a);
}

fn el_from_srgb(color: vec4f) -> vec4f {
    if !el_may_have(EL_BLENDS_LINEAR) {
        return color;
    }
    let is_paint = color.rgb < color.aaa;
    let curved = el_decode(select(color.rgb - color.a, color.rgb / max(color.a, EL_MIN_DIVISOR), is_paint));
    return vec4f(select(curved + color.a, curved * color.a, is_paint), color.a);
}

// What the pipeline's target can hold.
fn el_limited(color: vec4f) -> vec4f {
    return clamp(color, vec4f(0.0), vec4f(vec3f(select(EL_MAX_HALF_FLOAT, 1.0, el_may_have(EL_CLAMPS))), 1.0));
}

fn el_weight_of(color: vec4f) -> f32 {
    return max(max(max(color.r, color.g), max(color.b, color.a)), EL_MIN_DIVISOR);
}

fn el_straight(color: vec4f) -> vec4f {
    return vec4f(color.rgb / max(color.a, EL_MIN_DIVISOR), color.a);
}

// `Mix::apply`.
fn el_mix(how: u32, color: vec4f, ink: vec4f) -> vec4f {
    if how == EL_MIX_MASK {
        return color * ink.a;
    }
    let weight = el_weight_of(color);
    let straight = color.rgb / weight;
    var mixed = straight;
    switch how {
        case EL_MIX_REPLACE: { mixed = ink.rgb; }
        case EL_MIX_MULTIPLY: { mixed *= ink.rgb; }
        case EL_MIX_ADD: { mixed += ink.rgb; }
        case EL_MIX_SUBTRACT: { mixed -= ink.rgb; }
        case EL_MIX_BRIGHTEN: { mixed *= 1.0 + ink.rgb; }
        case EL_MIX_COLORIZE: { mixed = ink.rgb * (1.0 + dot(straight, EL_LUMA)) / 2.0; }
        default: {}
    }
    return vec4f(saturate(mix(straight, mixed, ink.a)) * weight, color.a);
}

// `address` is that of an `ElImageLink`.
fn el_look_up(address: u32, share: vec2f) -> vec4f {
    let image = el_read_image_link(address);
    let levels = ElLevels(image.view_flags, image.larger, image.smaller, image.smaller_share);
    return el_sample_shared(levels, image.uv_transform * share + image.uv_translation);
}

fn el_field(address: u32, share: vec2f, color: vec4f) -> f32 {
    let field = el_read_field(address);
    let placed = field.placing * share + field.translation;
    var shape = 0.0;
    switch field.shape {
        case EL_FIELD_RADIAL: { shape = length(placed); }
        // The nudge gives the centre a direction.
        case EL_FIELD_CONIC: { shape = fract(atan2(placed.y, placed.x + EL_MIN_DIVISOR) / EL_TAU); }
        case EL_FIELD_LUMINANCE: { shape = dot(color.rgb, EL_LUMA) / el_weight_of(color); }
        case EL_FIELD_RED, EL_FIELD_ALPHA: {
            let texel = el_look_up(field.lookup, share);
            shape = select(texel.a, texel.r, field.shape == EL_FIELD_RED);
        }
        case EL_FIELD_FLAT, default: {}
    }
    let value = shape * field.weight + dot(field.plane, vec3f(share, 1.0));
    let mirrored = 1.0 - abs(fract(value / 2.0) * 2.0 - 1.0);
    let wrapped = select(select(saturate(value), mirrored, field.wrap == EL_MIRRORS), fract(value), field.wrap == EL_REPEATS);
    return mix(field.ends.x, field.ends.y, wrapped);
}

fn el_ramp(how: u32, ramp: ElRamp, share: vec2f, color: vec4f) -> vec4f {
    let value = el_field(ramp.field, share, color);
    // A binary search for the last stop that the value has passed, or else the first.
    var low = 0u;
    var high = ramp.stop_count - 1u;
    while low < high {
        let middle = (low + high + 1u) / 2u;
        if el_read_stop(ramp.stops + middle * EL_STOP_TEXELS).at <= value { low = middle; } else { high = middle - 1u; }
    }
    let before = el_read_stop(ramp.stops + low * EL_STOP_TEXELS);
    let after = el_read_stop(ramp.stops + min(low + 1u, ramp.stop_count - 1u) * EL_STOP_TEXELS);
    let along = saturate((value - before.at) / max(after.at - before.at, EL_MIN_DIVISOR));
    return el_mix(how, color, mix(before.color, after.color, along)) * mix(before.keep, after.keep, along);
}

fn el_op(op: ElOp, color: vec4f, share: vec2f) -> vec4f {
    var result = color;
    switch op.kind {
        case EL_OP_MATRIX: {
            let change = el_read_color_matrix(op.data);
            let factors = mat3x3f(change.red.rgb, change.green.rgb, change.blue.rgb);
            let paint = min(color.rgb, color.aaa);
            let light = max(factors * (color.rgb - paint), vec3f(0.0));
            result = vec4f(clamp(factors * paint + op.number * color.a, vec3f(0.0), color.aaa) + light, color.a);
        }
        case EL_OP_POSTERIZE: {
            let weight = el_weight_of(color);
            result = vec4f(floor(color.rgb / weight * op.number + 0.5) / op.number * weight, color.a);
        }
        case EL_OP_SCALE: { result *= el_floats(op.data); }
        case EL_OP_RECOLOR: {
            let grey = min(min(color.r, color.g), color.b);
            let chroma = max(max(color.r, color.g), color.b) - grey;
            let lighter = (dot(color.rgb, EL_LUMA) - grey - chroma * op.number) * EL_RECOLOR_SHADING;
            let shade = el_floats(op.data).rgb * (chroma - abs(lighter)) + max(lighter, 0.0);
            result = vec4f(el_floats(op.data + 1u).rgb * grey + shade, color.a);
        }
        case EL_OP_SILHOUETTE: {
            let silhouette = el_read_silhouette(op.data);
            result = silhouette.color * saturate(color.a * silhouette.scale + silhouette.bias);
        }
        case EL_OP_RAMP: { result = el_ramp(op.mixing, el_read_ramp(op.data), share, color); }
        case EL_OP_IMAGE: {
            let ink = el_read_image_ink(op.data);
            result = el_mix(op.mixing, color, el_straight(el_look_up(ink.lookup, share)) * ink.color);
        }
        case EL_OP_CORNERS: {
            let at = saturate(share);
            let top = mix(el_floats(op.data), el_floats(op.data + 1u), at.x);
            let bottom = mix(el_floats(op.data + 3u), el_floats(op.data + 2u), at.x);
            result = el_mix(op.mixing, color, mix(top, bottom, at.y));
        }
        default: {}
    }
    return result;
}

fn el_share(ops: ElOps, pixel: vec2f) -> vec2f {
    return ops.share_from_pixel * pixel + ops.translation;
}

fn el_apply_ops(ops: ElOps, srgb: vec4f, pixel: vec2f) -> vec4f {
    let share = el_share(ops, pixel);
    var color = srgb;
    for (var index = 0u; index < ops.count; index++) {
        color = el_op(el_read_op(ops.first + index), color, share);
    }
    return color;
}
