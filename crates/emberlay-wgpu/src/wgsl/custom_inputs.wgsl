// What both a custom material and a custom filter can call.

var<private> el_inputs: ElShaderInputs;

fn parameter(index: u32) -> vec4f {
    if index >= el_inputs.parameter_count {
        return vec4f(0.0);
    }
    return el_floats(el_inputs.parameters + index);
}

fn sample_texture(index: u32, uv: vec2f) -> vec4f {
    let uv_per_pixel = mat2x2f(dpdx(uv), dpdy(uv));
    if index >= el_inputs.texture_count {
        return vec4f(1.0);
    }
    return el_sample_shared(el_levels(el_word(el_inputs.textures, index), uv_per_pixel), uv);
}
