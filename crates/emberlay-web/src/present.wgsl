// Copies a picture to a canvas. Alpha is raised to the brightest channel, since a page has no meaning for colour above alpha.

@group(0) @binding(0) var picture: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let color = textureLoad(picture, vec2i(position.xy), 0);
    return vec4f(color.rgb, max(max(color.r, color.g), max(color.b, color.a)));
}
