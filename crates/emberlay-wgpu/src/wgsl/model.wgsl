// Draws an `emberlay::list::ModelPicture`. Each part has a record, whose `opacity` is its cutoff and whose `clip` starts
// with the least depth and the reciprocal of the depths' range. Its `tint` is the emission, `extras` the view of
// the emission texture, and `custom_data` that texture's coordinates.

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

fn el_emission_uv(record: ElRecord, index: u32) -> vec2f {
    let pair = el_floats(record.custom_data + index / 2u);
    return select(pair.xy, pair.zw, (index & 1u) != 0u);
}

@vertex
fn el_model_vertex(@builtin(vertex_index) vertex: u32) -> ElModelVaryings {
    let record = el_record(vertex);
    let corners = el_triangle(record);
    let at = record.vertices + 2u * corners;
    let own = el_texel(at.x);
    let uv_and_weight = el_floats(at.x + 1u);
    let position = bitcast<vec2f>(own.xy);
    let uv = uv_and_weight.xy;
    let edges = record.transform * mat2x2f(el_floats(at.y).xy - position, el_floats(at.z).xy - position);
    var levels: ElLevels;
    if record.texture != EL_NONE {
        let changes = mat2x2f(el_floats(at.y + 1u).xy - uv, el_floats(at.z + 1u).xy - uv);
        levels = el_levels(record.texture, el_slope(edges, changes));
    }
    var emission: ElLevels;
    var emission_uv: vec2f;
    if record.extras != EL_NONE {
        emission_uv = el_emission_uv(record, corners.x);
        let changes = mat2x2f(el_emission_uv(record, corners.y) - emission_uv, el_emission_uv(record, corners.z) - emission_uv);
        emission = el_levels(record.extras, el_slope(edges, changes));
    }
    let color = el_bytes(own.w);
    return ElModelVaryings(
        el_clip_position(record, record.transform * position) / uv_and_weight.z,
        vec3f(uv, bitcast<f32>(own.z)),
        vec4f(select(color.rgb, el_decode(color.rgb), el_has(record.flags, EL_BLENDS_LINEAR)), color.a),
        levels.larger,
        levels.smaller,
        record.flags | levels.flags,
        vec4f(levels.next, record.opacity, record.clip.xy),
        emission_uv,
        vec4f(record.tint.rgb, emission.next),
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
    if el_has(in.flags, EL_IN_ATLAS | EL_IS_OWN) {
        let texel = el_sample(ElLevels(in.flags, in.larger, in.smaller, in.next_cutoff_and_range.x), in.uv_and_depth.xy);
        let weight = select(max(texel.a, 1e-6), 1.0, el_has(in.flags, EL_STRAIGHT | EL_INDEPENDENT));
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
