// The one fragment stage: the steps that `emberlay::list` describes. It never discards, because transparent black
// leaves the target alone under every blending. `el_shade` comes from `plain.wgsl` or `custom.wgsl`.

// A model's depth at each of its samples; see `el_model_depth`.
@group(1) @binding(1) var el_occluder: texture_2d<u32>;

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
        let in_front = bitcast<f32>(~stored) - occluder.depth_offset - depth * occluder.depth_scale;
        sum += select(saturate(in_front / occluder.soft_distance), 1.0, stored == 0u);
    }
    return sum / 4.0;
}

fn el_edge_coverage(in: ElVaryings) -> f32 {
    if el_has(in.draw.x, EL_SMOOTH) {
        let size = el_unpack(in.size_and_opacity.x);
        let uv = select(in.uv_and_position.xy, in.edge_and_mask_uv.xy, el_may_have(EL_DETAILED));
        let inside = min(saturate((0.5 - abs(uv - 0.5)) * size + 0.5), size);
        return inside.x * inside.y;
    }
    return select(1.0, saturate(min(in.edge_and_mask_uv.x, in.edge_and_mask_uv.y)), el_may_have(EL_DETAILED));
}

fn el_pixel(position: vec2f) -> vec2f {
    return floor(position) + 0.5;
}

// The coverage by a primitive's clips and its chain.
fn el_clip_coverage(in: ElVaryings) -> f32 {
    let pixel = el_pixel(in.uv_and_position.zw);
    var coverage = el_shared_clip_coverage(in.draw.x, pixel);
    if el_has(in.draw.x, EL_UNDER_OWN_RECT) {
        coverage *= el_rect_coverage(in.own_rect, pixel);
    }
    if el_has(in.draw.x, EL_UNDER_OWN_BOX) {
        coverage *= el_rounded_box_coverage(in.own_box, in.own_radius, pixel);
    }
    if el_has(in.draw.x, EL_UNDER_CHAIN) && coverage > 0.0 {
        let links = select(in.rare.y, in.rare.y & ((1u << EL_FRAME_SHIFT) - 1u), el_may_have(EL_HAS_EXTRAS));
        coverage *= el_chain_coverage(vec2u(in.rare.x, links), pixel);
    }
    return coverage;
}

// Premultiplied, in the blending space.
fn el_base_texel(in: ElVaryings) -> vec4f {
    if !el_has(in.draw.x, EL_IN_ATLAS | EL_IS_BOUND) {
        return vec4f(1.0);
    }
    let larger = vec4u(in.draw.yz, in.draw.x >> EL_PAGE_SHIFT, in.rare.z);
    let levels = ElLevels(in.draw.x, larger, in.draw.w & EL_LINK_ADDRESS, f32(in.draw.w >> EL_SHARE_SHIFT) / EL_SHARE_STEPS);
    var uv = in.uv_and_position.xy;
    if el_has(in.draw.x, EL_RADIAL) {
        uv = vec2f(length(uv), 0.5);
    }
    return el_convert(in.draw.x, el_sample(levels, uv));
}

// The base texel, mixed with that of the frame that `FrameBlend::next` gives.
fn el_blend_frames(in: ElVaryings, texel: vec4f) -> vec4f {
    let uv = in.uv_and_depth.xy;
    let uv_per_pixel = mat2x2f(dpdx(uv), dpdy(uv));
    if !el_has(in.draw.x, EL_HAS_EXTRAS) || !el_has(in.draw.x, EL_IN_ATLAS | EL_IS_BOUND) {
        return texel;
    }
    let address = el_read_extras(in.rare.w).frame_blend;
    if address == EL_NONE {
        return texel;
    }
    let blend = el_read_frame_blend(address);
    let frame = in.rare.y >> EL_FRAME_SHIFT;
    let own = frame % blend.frame_count;
    let next = own - own % blend.run + (own + 1u) % blend.run;
    let place = el_in_frame(blend.flags, ElPlace(blend.texture, uv, uv_per_pixel), el_halves(blend.frames), next);
    let levels = el_levels(place.view, blend.uv_transform * place.uv_per_pixel);
    var texture_uv = blend.uv_transform * place.uv + blend.uv_translation;
    if el_has(in.draw.x, EL_RADIAL) {
        texture_uv = vec2f(length(texture_uv), 0.5);
    }
    let next_texel = el_convert(levels.flags | (in.draw.x & EL_BLENDS_LINEAR), el_sample(levels, texture_uv));
    return mix(texel, next_texel, f32(frame / blend.frame_count) / f32(blend.steps));
}

fn el_decoded_product(texel: vec4f, color: vec4f) -> vec4f {
    let product = texel * color;
    return vec4f(select(product.rgb, el_decode(product.rgb), el_may_have(EL_BLENDS_LINEAR)), product.a);
}

// The steps after the texel has been tinted, but for the coverage by edges and clips.
fn el_finish_color(in: ElVaryings, tinted: vec4f) -> vec4f {
    var color = tinted / max(tinted.a, 1.0);
    var coverage = select(1.0, bitcast<f32>(in.size_and_opacity.y), el_fades_late());
    let uv = in.uv_and_depth.xy;
    let uv_per_pixel = mat2x2f(dpdx(uv), dpdy(uv));
    var ops = EL_NONE;
    if el_has(in.draw.x, EL_HAS_EXTRAS) {
        let extras = el_read_extras(in.rare.w);
        color = el_dissolve(color, extras.dissolve, uv, uv_per_pixel, in.custom.x);
        coverage *= f32(color.a >= extras.cutoff) * el_visibility(extras.occluder, el_pixel(in.uv_and_position.zw), in.uv_and_depth.z);
        ops = extras.ops;
    }
    color.a = select(color.a, 0.0, el_has(in.draw.x, EL_ADDITIVE));
    if el_may_have(EL_HAS_EXTRAS) && ops != EL_NONE {
        color = el_from_srgb(el_apply_ops(el_read_ops(ops), el_to_srgb(el_limited(color)), el_pixel(in.uv_and_position.zw)));
    }
    return el_limited(color) * coverage;
}

@fragment
fn el_fragment(in: ElVaryings) -> @location(0) vec4f {
    var color = el_base_texel(in);
    if el_may_have(EL_HAS_EXTRAS) {
        color = el_blend_frames(in, color);
    }
    if el_is_finished(in.draw.x) {
        color *= in.color;
    } else {
        var tinted = el_shade(in, color, vec4f(in.color.rgb * in.color.a, in.color.a));
        if el_is_premultiplied(in.draw.x) {
            tinted = el_decoded_product(color, in.color);
        }
        color = el_finish_color(in, tinted);
    }
    var coverage = el_edge_coverage(in);
    if el_has(in.draw.x, EL_UNDER_SHARED_IMAGE) {
        coverage *= el_plain_mask_coverage(in.edge_and_mask_uv.zw);
    }
    if el_has(in.draw.x, EL_UNDER_ANY & ~EL_UNDER_SHARED_IMAGE) {
        coverage *= el_clip_coverage(in);
    }
    return color * coverage;
}
