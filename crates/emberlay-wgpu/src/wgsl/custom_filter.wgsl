// What a custom filter sees. The filter's source follows this file.

struct Pixel {
    // In the node's units, from the top left of its box.
    position: vec2f,
    // 0 to 1 over the box.
    uv: vec2f,
    // Of the box, in the node's units.
    size: vec2f,
    // In seconds.
    time: f32,
}

var<private> el_source: ElSource;
var<private> el_pixel_from_position: mat2x2f;
// The pixel that is being filtered: in the step's pixels, and in the node's units.
var<private> el_here: vec4f;

// The picture at a position in the node's units: sRGB, multiplied by its alpha.
fn picture(position: vec2f) -> vec4f {
    return el_to_srgb(el_input(el_source, el_here.xy + el_pixel_from_position * (position - el_here.zw)));
}

fn el_custom_kernel(source: ElSource, own: ElStep, ops: ElOps, pixel: vec2f) -> vec4f {
    let size = own.numbers.xy;
    let uv = el_share(ops, pixel);
    el_inputs = el_read_shader_inputs(own.data);
    el_source = source;
    el_here = vec4f(pixel, uv * size);
    el_pixel_from_position = el_slope(ops.share_from_pixel, mat2x2f(1.0, 0.0, 0.0, 1.0)) * mat2x2f(1.0 / size.x, 0.0, 0.0, 1.0 / size.y);
    let result: vec4f = filtered(Pixel(el_here.zw, uv, size, el_inputs.time));
    if !el_finite(bitcast<vec4u>(result)) {
        return vec4f(0.0);
    }
    return el_from_srgb(el_limited(result));
}
