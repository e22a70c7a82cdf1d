// The floor: vertex buffers, one hardware-filtered sample, and a fragment stage for each scene's one clip.

override WIDTH: f32;
override HEIGHT: f32;
override CORNER_RADIUS: f32;

@group(0) @binding(0) var base: texture_2d<f32>;
@group(0) @binding(1) var filtered: sampler;
@group(0) @binding(2) var mask: texture_2d<f32>;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

struct EdgedVaryings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
    @location(2) edge: vec2f,
}

fn clip_position(at: vec2f) -> vec4f {
    return vec4f(at / vec2f(WIDTH, -HEIGHT) * 2.0 + vec2f(-1.0, 1.0), 0.0, 1.0);
}

// Colours come premultiplied and linear, so that the floor converts nothing.
@vertex
fn sprite(
    @builtin(vertex_index) corner: u32,
    @location(0) center: vec2f,
    @location(1) right: vec2f,
    @location(2) up: vec2f,
    @location(3) color: vec4f,
) -> Varyings {
    let uv = vec2f(vec2u(corner & 1u, corner >> 1u));
    return Varyings(clip_position(center + right * (2.0 * uv.x - 1.0) - up * (2.0 * uv.y - 1.0)), uv, color);
}

@vertex
fn corner(@location(0) position: vec3f, @location(1) color: vec4f, @location(2) uv: vec2f, @location(3) edge: vec2f) -> EdgedVaryings {
    return EdgedVaryings(clip_position(position.xy), uv, color, edge);
}

@fragment
fn plain(in: Varyings) -> @location(0) vec4f {
    return textureSample(base, filtered, in.uv) * in.color;
}

@fragment
fn rounded(in: Varyings) -> @location(0) vec4f {
    let half_size = vec2f(WIDTH, HEIGHT) / 2.0;
    let beyond = max(abs(in.position.xy - half_size) - half_size + CORNER_RADIUS, vec2f(0.0));
    return textureSample(base, filtered, in.uv) * in.color * saturate(CORNER_RADIUS + 0.5 - length(beyond));
}

@fragment
fn masked(in: Varyings) -> @location(0) vec4f {
    let coverage = textureSample(mask, filtered, in.position.xy / vec2f(WIDTH, HEIGHT)).a;
    return textureSample(base, filtered, in.uv) * in.color * coverage;
}

@fragment
fn edged(in: EdgedVaryings) -> @location(0) vec4f {
    return textureSample(base, filtered, in.uv) * in.color * saturate(min(in.edge.x, in.edge.y));
}
