// The one fragment stage: the steps that `emberlay::list` describes. It never discards, because transparent black
// leaves the target alone under every blending. `el_shade` comes from `plain.wgsl` or `custom.wgsl`.

// A model's depth at each of its samples; see `el_model_depth`.
@group(1) @binding(1) var el_occluder: texture_2d<u32>;

// The greatest half float: more would be infinite, and infinity under a mask is NaN.
const EL_MAX_HALF_FLOAT = 65504.0;

fn el_dissolve(color: vec4f, at: u32, uv: vec2f, uv_per_pixel: mat2x2f, custom: f32) -> vec4f {
    if at == EL_NONE {
        return color;
    }
    let dissolve = el_read_dissolve(at);
    let map = el_sample_shared(el_levels(dissolve.map, uv_per_pixel), uv).r;
    let amount = saturate(dissolve.amount + custom);
    let left = saturate((map - amount * (1.0 + dissolve.softness)) / dissolve.softness + 1.0);
    let edge = vec4f(dissolve.edge_color, 1.0) * color.a;
    return mix(color, edge, dissolve.edge_alpha * min(2.0 - 2.0 * left, 1.0)) * left;
}

// The mean of `Occluder::visibility` over a pixel's two by two samples.
fn el_visibility(address: u32, pixel: vec2f, depth: f32) -> f32 {
    if address == EL_NONE {
        return 1.0;
    }
    let occluder = el_read_occluder(address);
    var sum = 0.0;
    for (var index = 0u; index < 4u; index++) {
        let at = (pixel - occluder.origin + vec2f(vec2u(index & 1u, index >> 1u)) * 0.5 - 0.25) * occluder.samples_per_pixel;
        var stored = 0u;
        if all(at >= vec2f(0.0)) && all(at < vec2f(textureDimensions(el_occluder))) {
            stored = textureLoad(el_occluder, vec2u(at), 0).x;
        }
        let in_front = bitcast<f32>(~stored) - depth * occluder.depth_scale;
        sum += select(saturate(in_front / occluder.soft_distance), 1.0, stored == 0u);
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
    if el_has(flags, EL_IN_ATLAS | EL_IS_BOUND) {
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
            let extras = el_read_extras(in.extras);
            color = el_dissolve(color, extras.dissolve, uv, uv_per_pixel, in.custom.x);
            coverage *= f32(color.a >= extras.cutoff) * el_visibility(extras.occluder, pixel, in.uv_and_depth.z);
        }
    }
    if coverage <= 0.0 {
        return vec4f(0.0);
    }
    color.a = select(color.a, 0.0, el_has(flags, EL_ADDITIVE));
    color = clamp(color, vec4f(0.0), vec4f(select(EL_MAX_HALF_FLOAT, 1.0, el_has(flags, EL_CLAMPS))));
    return color * (coverage * el_chain_coverage(in.draw.yz, pixel));
}
