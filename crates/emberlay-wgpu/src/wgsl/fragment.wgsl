// The one fragment stage: the steps that `emberlay::list` describes. It never discards, because transparent black
// leaves the target alone under every blending. `el_shade` comes from `plain.wgsl` or `custom.wgsl`.

// A model's depth at each of its samples; see `el_model_depth`.
@group(1) @binding(1) var el_occluder: texture_2d<u32>;

fn el_dissolve(color: vec4f, extras: u32, uv: vec2f, uv_per_pixel: mat2x2f, custom: f32) -> vec4f {
    let settings = el_texel(extras);
    if settings.y == EL_NONE {
        return color;
    }
    let map = el_sample_shared(el_levels(settings.y, uv_per_pixel), uv).r;
    let amount = saturate(bitcast<f32>(settings.z) + custom);
    let softness = bitcast<f32>(settings.w);
    let left = saturate((map - amount * (1.0 + softness)) / softness + 1.0);
    let edge = el_floats(extras + 1u);
    return mix(color, vec4f(edge.rgb, 1.0) * color.a, edge.a * min(2.0 - 2.0 * left, 1.0)) * left;
}

fn el_visibility(extras: u32, pixel: vec2f, depth: f32) -> f32 {
    let occluder = el_floats(extras + 2u);
    let samples_per_pixel = el_floats(extras + 4u).y;
    if samples_per_pixel == 0.0 {
        return 1.0;
    }
    var sum = 0.0;
    for (var index = 0u; index < 4u; index++) {
        let at = (pixel - occluder.xy + vec2f(vec2u(index & 1u, index >> 1u)) * 0.5 - 0.25) * samples_per_pixel;
        var stored = 0u;
        if all(at >= vec2f(0.0)) && all(at < vec2f(textureDimensions(el_occluder))) {
            stored = textureLoad(el_occluder, vec2u(at), 0).x;
        }
        let in_front = bitcast<f32>(~stored) - depth * occluder.z;
        sum += select(saturate(in_front / occluder.w), 1.0, stored == 0u);
    }
    return sum / 4.0;
}

fn el_edge(edge: vec2f, smooth_size: vec2f) -> f32 {
    let inside = saturate(min(0.5 * smooth_size + 0.5 - abs(edge), smooth_size));
    return select(saturate(min(edge.x, edge.y)), inside.x * inside.y, smooth_size.x > 0.0);
}

@fragment
fn el_fragment(in: ElVaryings) -> @location(0) vec4f {
    let flags = in.draw.x;
    let pixel = floor(in.position_and_texture_uv.xy) + 0.5;
    var texel = vec4f(1.0);
    if el_has(flags, EL_IN_ATLAS | EL_IS_OWN) {
        let uv = in.position_and_texture_uv.zw;
        let levels = ElLevels(flags, in.larger, in.draw.w, in.opacity_next_and_size.y);
        texel = el_convert(flags, el_sample(levels, select(uv, vec2f(length(uv), 0.5), el_has(flags, EL_RADIAL))));
    }
    var color = el_shade(in, texel, vec4f(in.color.rgb * in.color.a, in.color.a));
    color /= max(color.a, 1.0);

    var coverage = in.opacity_next_and_size.x * el_edge(in.edge, in.opacity_next_and_size.zw) * el_rect_coverage(in.clip, pixel);
    if EL_LIST_HAS_FADES && el_has(flags, EL_FADES) {
        coverage *= el_lowest(in.first_fade) * el_lowest(in.second_fade) * el_lowest(in.third_fade);
    }
    if EL_LIST_HAS_EXTRAS {
        let uv = in.uv_and_depth.xy;
        let uv_per_pixel = mat2x2f(dpdx(uv), dpdy(uv));
        if in.extras != EL_NONE {
            color = el_dissolve(color, in.extras, uv, uv_per_pixel, in.custom.x);
            coverage *= f32(color.a >= el_floats(in.extras).x) * el_visibility(in.extras, pixel, in.uv_and_depth.z);
        }
    }
    if coverage <= 0.0 {
        return vec4f(0.0);
    }
    color.a = select(color.a, 0.0, el_has(flags, EL_ADDITIVE));
    // The greatest half float: more would be infinite, and infinity under a mask is NaN.
    color = clamp(color, vec4f(0.0), vec4f(select(65504.0, 1.0, el_has(flags, EL_CLAMPS))));
    return color * (coverage * el_chain_coverage(in.draw.yz, pixel));
}
