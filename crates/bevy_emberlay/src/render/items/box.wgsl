// A colour or a tinted image, in a box or its border.

fn material(surface: Surface) -> vec4f {
    let light = el_decode(surface.texel.rgb) * el_decode(surface.color.rgb);
    return vec4f(el_encode(light), surface.texel.a * surface.color.a * shape_coverage(point_in_shape(surface.uv)));
}
