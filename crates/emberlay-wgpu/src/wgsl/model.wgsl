// Draws an `emberlay::list::ModelPicture`. Each part has a record, whose `opacity` is its cutoff and whose `clip` starts
// with the least depth and the reciprocal of the depths' range.

struct ElModelVaryings {
    @builtin(position) clip_position: vec4f,
    @location(0) uv_and_depth: vec3f,
    @location(1) color: vec4f,
    @location(2) @interpolate(flat, either) larger: vec4u,
    @location(3) @interpolate(flat, either) smaller: u32,
    @location(4) @interpolate(flat, either) flags: u32,
    @location(5) @interpolate(flat, either) next_cutoff_and_range: vec4f,
}

@vertex
fn el_model_vertex(@builtin(vertex_index) vertex: u32) -> ElModelVaryings {
    let record = el_record(vertex);
    let at = record.vertices + 2u * el_triangle(record);
    let own = el_texel(at.x);
    let uv_and_weight = el_floats(at.x + 1u);
    let position = bitcast<vec2f>(own.xy);
    let uv = uv_and_weight.xy;
    var levels: ElLevels;
    if record.texture != EL_NONE {
        let edges = mat2x2f(el_floats(at.y).xy - position, el_floats(at.z).xy - position);
        let changes = mat2x2f(el_floats(at.y + 1u).xy - uv, el_floats(at.z + 1u).xy - uv);
        levels = el_levels(record.texture, el_slope(record.transform * edges, changes));
    }
    return ElModelVaryings(
        el_clip_position(record, record.transform * position) / uv_and_weight.z,
        vec3f(uv, bitcast<f32>(own.z)),
        el_bytes(own.w),
        levels.larger,
        levels.smaller,
        record.flags | levels.flags,
        vec4f(levels.next, record.opacity, record.clip.xy),
    );
}

// With straight alpha.
fn el_model_surface(in: ElModelVaryings) -> vec4f {
    var color = in.color;
    if el_has(in.flags, EL_IN_ATLAS | EL_IS_OWN) {
        let texel = el_sample(ElLevels(in.flags, in.larger, in.smaller, in.next_cutoff_and_range.x), in.uv_and_depth.xy);
        color *= vec4f(el_recode(in.flags, texel.rgb), texel.a);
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
    let alpha = select(1.0, color.a, el_has(in.flags, EL_TRANSLUCENT));
    return ElModelColor(vec4f(color.rgb * alpha, alpha), el_buffer_depth(in));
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
