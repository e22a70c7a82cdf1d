// A filter that prints its picture in dots. parameter(0).x is the distance between them.
fn filtered(pixel: Pixel) -> vec4f {
    let pitch = parameter(0).x;
    let turn = mat2x2f(0.7071, 0.7071, -0.7071, 0.7071);
    let center = (round(turn * pixel.position / pitch) * pitch) * turn;
    let color = picture(center);
    let radius = 0.5 * pitch * sqrt(color.a);
    let covered = saturate(radius - distance(pixel.position, center) + 0.5);
    return color / max(color.a, 0.001) * covered * step(0.05, color.a);
}
