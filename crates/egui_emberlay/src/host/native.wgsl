// Draws one of egui's meshes with egui-wgpu's bind group. Colours stay premultiplied sRGB.

@group(0) @binding(0) var native_texture: texture_2d<f32>;
@group(0) @binding(1) var native_sampler: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn vertex(@location(0) position: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Varyings {
    return Varyings(vec4f(position, 0.0, 1.0), uv, color);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return in.color * textureSample(native_texture, native_sampler, in.uv);
}
