// A custom filter that does not compile leaves the picture as it is.
fn el_custom_kernel(source: ElSource, own: ElStep, ops: ElOps, pixel: vec2f) -> vec4f {
    return el_input(source, pixel);
}
