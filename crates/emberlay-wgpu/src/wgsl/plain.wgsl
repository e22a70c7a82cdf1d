fn el_shade(in: ElVaryings, texel: vec4f, color: vec4f) -> vec4f {
    return texel * color;
}
