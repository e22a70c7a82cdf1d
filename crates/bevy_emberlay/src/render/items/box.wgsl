// A colour or a tinted image, in a box or its border.

fn material(surface: Surface) -> vec4f {
    let light = to_linear(surface.texel.rgb) * to_linear(surface.color.rgb);
    return vec4f(to_srgb(light), surface.texel.a * surface.color.a * shape_coverage(point_in_shape(surface.uv)));
}
