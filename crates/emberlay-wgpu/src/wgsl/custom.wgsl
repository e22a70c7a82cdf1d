// What a custom material sees. The material's source follows this file.

struct Surface {
    // 0 to 1 over a sprite or a box, or a mesh's own coordinates.
    uv: vec2f,
    // `uv` after the sheet's frame, tiling, offset and scrolling.
    texture_uv: vec2f,
    // In the target's pixels.
    position: vec2f,
    // The base texture; white without one. Like `color`, it is sRGB with straight alpha.
    texel: vec4f,
    // The particle's or vertex's colour times the tint and intensity.
    color: vec4f,
    // The particle's custom data.
    custom: vec4f,
    // In seconds.
    time: f32,
}

// Materials work in sRGB whatever the target, so that one looks the same in every host.
fn el_straight_srgb(flags: u32, color: vec4f) -> vec4f {
    let rgb = color.rgb / max(color.a, EL_MIN_DIVISOR);
    return vec4f(select(rgb, el_encode(rgb), el_has(flags, EL_BLENDS_LINEAR)), color.a);
}

fn el_shade(in: ElVaryings, texel: vec4f, color: vec4f) -> vec4f {
    let flags = in.draw.x;
    el_inputs = el_read_shader_inputs(el_read_extras(in.rare.w).shader_inputs);
    let result: vec4f = material(Surface(
        select(in.uv_and_depth.xy, saturate(in.uv_and_depth.xy), el_has(flags, EL_SMOOTH)),
        in.uv_and_position.xy,
        in.uv_and_position.zw,
        el_straight_srgb(flags, texel),
        el_straight_srgb(flags, color),
        in.custom,
        el_inputs.time,
    ));
    if !el_finite(bitcast<vec4u>(result)) {
        return vec4f(0.0);
    }
    let alpha = saturate(result.a);
    return vec4f(el_recode(flags & EL_BLENDS_LINEAR, result.rgb) * alpha, alpha);
}
