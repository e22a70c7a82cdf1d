// Rings that run outward. parameter(0) holds their height, how close they are and their speed.
fn material(surface: Surface) -> vec4f {
    let settings = parameter(0);
    let wave = sin(distance(surface.uv, vec2f(0.5)) * settings.y - surface.time * settings.z);
    let base = surface.texel * surface.color;
    return vec4f(base.rgb + wave * settings.x, base.a);
}
