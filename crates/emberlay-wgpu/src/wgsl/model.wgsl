// Draws an `emberlay::list::ModelPicture`. Each part has a record, whose `extras` is an `ElModelMaterial`.

struct ElModelVaryings {
    @builtin(position) clip_position: vec4f,
    @location(0) uv_and_depth: vec3f,
    @location(1) color: vec4f,
    @location(2) @interpolate(flat, either) larger: vec4u,
    @location(3) @interpolate(flat, either) smaller: u32,
    @location(4) @interpolate(flat, either) flags: u32,
    @location(5) @interpolate(flat, either) next_cutoff_and_range: vec4f,
    @location(6) emission_uv: vec2f,
    @location(7) @interpolate(flat, either) emission_and_next: vec4f,
    @location(8) @interpolate(flat, either) emission_larger: vec4u,
    @location(9) @interpolate(flat, either) emission_smaller_and_flags: vec2u,
}

// The coordinates lie two to a texel.
fn el_emission_uv(uvs: u32, index: u32) -> vec2f {
    let pair = el_floats(uvs + index / 2u);
    return select(pair.xy, pair.zw, (index & 1u) != 0u);
}

@vertex
fn el_model_vertex(@builtin(vertex_index) vertex: u32) -> ElModelVaryings {
    let record = el_find_record(vertex);
    let part = el_read_model_material(record.extras);
    let corners = el_triangle(record, vertex + record.vertex_shift);
    let at = record.vertices + EL_MODEL_VERTEX_TEXELS * corners;
    let own = el_read_model_vertex(at.x);
    let second = el_read_model_vertex(at.y);
    let third = el_read_model_vertex(at.z);
    let edges = record.transform * mat2x2f(second.position - own.position, third.position - own.position);
    var levels: ElLevels;
    if record.texture != EL_NONE {
        let changes = mat2x2f(second.uv - own.uv, third.uv - own.uv);
        levels = el_levels(record.texture, el_slope(edges, changes));
    }
    var emission: ElLevels;
    var emission_uv: vec2f;
    if part.emission_view != EL_NONE {
        emission_uv = el_emission_uv(part.emission_uvs, corners.x);
        let changes = mat2x2f(
            el_emission_uv(part.emission_uvs, corners.y) - emission_uv,
            el_emission_uv(part.emission_uvs, corners.z) - emission_uv,
        );
        emission = el_levels(part.emission_view, el_slope(edges, changes));
    }
    let color = el_bytes(own.color);
    return ElModelVaryings(
        el_clip_position(record.transform * own.position) / own.inverse_w,
        vec3f(own.uv, own.depth),
        vec4f(select(color.rgb, el_decode(color.rgb), el_has(record.flags, EL_BLENDS_LINEAR)), color.a),
        levels.larger,
        levels.smaller,
        record.flags | levels.flags,
        vec4f(levels.next, part.cutoff, part.near, part.inverse_depth_range),
        emission_uv,
        vec4f(part.emission, emission.next),
        emission.larger,
        vec2u(emission.smaller, emission.flags),
    );
}

// In linear light.
fn el_model_emission(in: ElModelVaryings) -> vec3f {
    let flags = in.emission_smaller_and_flags.y;
    var light = in.emission_and_next.rgb;
    if el_has(flags, EL_IN_ATLAS) {
        let levels = ElLevels(flags, in.emission_larger, in.emission_smaller_and_flags.x, in.emission_and_next.w);
        light *= el_recode(flags | EL_BLENDS_LINEAR, el_sample(levels, in.emission_uv).rgb);
    }
    return light;
}

// In the part's space, with straight alpha.
fn el_model_surface(in: ElModelVaryings) -> vec4f {
    var color = in.color;
    if el_has(in.flags, EL_IN_ATLAS | EL_IS_BOUND) {
        let texel = el_sample(ElLevels(in.flags, in.larger, in.smaller, in.next_cutoff_and_range.x), in.uv_and_depth.xy);
        let weight = select(max(texel.a, EL_MIN_DIVISOR), 1.0, el_has(in.flags, EL_STRAIGHT | EL_INDEPENDENT));
        color *= vec4f(el_recode(in.flags, saturate(texel.rgb / weight)), texel.a);
    }
    if color.a < in.next_cutoff_and_range.y {
        discard;
    }
    return color;
}

fn el_buffer_depth(in: ElModelVaryings) -> f32 {
    return saturate((in.uv_and_depth.z - in.next_cutoff_and_range.z) * in.next_cutoff_and_range.w);
}

struct ElModelColor {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn el_model_color(in: ElModelVaryings) -> ElModelColor {
    let color = el_model_surface(in);
    var srgb = color.rgb;
    if el_has(in.flags, EL_BLENDS_LINEAR) {
        srgb = el_encode(saturate(color.rgb + el_model_emission(in)));
    }
    let alpha = select(1.0, color.a, el_has(in.flags, EL_TRANSLUCENT));
    return ElModelColor(vec4f(srgb * alpha, alpha), el_buffer_depth(in));
}

struct ElModelDepth {
    @location(0) bits: u32,
    @builtin(frag_depth) depth: f32,
}

// WebGL2 cannot draw to a float texture, so this writes the depth's bits, inverted so that 0 means no surface.
@fragment
fn el_model_depth(in: ElModelVaryings) -> ElModelDepth {
    _ = el_model_surface(in);
    return ElModelDepth(~bitcast<u32>(in.uv_and_depth.z), el_buffer_depth(in));
}
