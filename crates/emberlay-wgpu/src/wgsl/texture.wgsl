// Reads textures as `emberlay::list::Texture` does. A view is a header and then one texel for each mip level:
// the region's origin, its size, the atlas page or the own texture's level, and the size of that.

@group(0) @binding(2) var el_atlas: texture_2d_array<f32>;
@group(0) @binding(3) var el_sampler: sampler;
// The one texture of the batch that is not in the atlas.
@group(1) @binding(0) var el_own: texture_2d<f32>;

// A view's flags, which leave the low bits to a record's.
const EL_IN_ATLAS = 0x100u;
const EL_IS_OWN = 0x200u;
const EL_REPEATS = 0x400u;
const EL_MIRRORS = 0x800u;
const EL_NEAREST = 0x1000u;
const EL_TEXELS_LINEAR = 0x2000u;
const EL_STRAIGHT = 0x4000u;
const EL_INDEPENDENT = 0x8000u;
const EL_NEEDS_NO_CONVERSION = 0x10000u;
// `EL_REPEATS` and `EL_MIRRORS` are for across. Shifted by this, they are for down.
const EL_DOWN = 7u;

fn el_wraps(flags: u32, wrap: u32) -> vec2<bool> {
    return (vec2u(flags) & vec2u(wrap, wrap << EL_DOWN)) != vec2u(0u);
}

struct ElLevels {
    flags: u32,
    larger: vec4u,
    // Its address, as few pixels read it.
    smaller: u32,
    // The share of the smaller one.
    next: f32,
}

fn el_levels(view: u32, uv_per_pixel: mat2x2f) -> ElLevels {
    let header = el_texel(view);
    let size = vec2f(el_halves(header.z));
    let across = uv_per_pixel[0] * size;
    let down = uv_per_pixel[1] * size;
    let last = header.y - 1u;
    let detail = min(log2(max(max(dot(across, across), dot(down, down)), 1.0)) / 2.0, bitcast<f32>(header.w));
    let eased = floor(detail) + saturate((fract(detail) - 0.375) * 4.0);
    let level = min(u32(eased), last);
    return ElLevels(header.x, el_texel(view + 1u + level), view + 1u + min(level + 1u, last), fract(eased));
}

fn el_tap(flags: u32, level: vec4u, position: vec2f) -> vec4f {
    let uv = (vec2f(el_halves(level.x)) + position) / vec2f(el_halves(level.w));
    if el_has(flags, EL_IS_OWN) {
        return textureSampleLevel(el_own, el_sampler, uv, f32(level.z));
    }
    return textureSampleLevel(el_atlas, el_sampler, uv, level.z, 0.0);
}

fn el_sample_level(flags: u32, level: vec4u, uv: vec2f) -> vec4f {
    let size = vec2f(el_halves(level.y));
    let position = select(uv * size, floor(uv * size) + 0.5, el_has(flags, EL_NEAREST));
    // No texel beyond the region is read, so the atlas needs no gutters.
    let near = clamp(position, vec2f(0.5), size - 0.5);
    var color = el_tap(flags, level, near);
    let share = select(vec2f(0.0), abs(position - near), el_wraps(flags, EL_REPEATS));
    if any(share > vec2f(0.0)) {
        let far = size - near;
        let above = mix(color, el_tap(flags, level, vec2f(far.x, near.y)), share.x);
        let below = mix(el_tap(flags, level, vec2f(near.x, far.y)), el_tap(flags, level, far), share.x);
        color = mix(above, below, share.y);
    }
    return color;
}

// The filtered value, not yet converted.
fn el_sample(levels: ElLevels, coordinates: vec2f) -> vec4f {
    var uv = select(coordinates, fract(coordinates), el_wraps(levels.flags, EL_REPEATS));
    uv = select(uv, 1.0 - abs(fract(uv / 2.0) * 2.0 - 1.0), el_wraps(levels.flags, EL_MIRRORS));
    var color = el_sample_level(levels.flags, levels.larger, uv);
    if levels.next > 0.0 {
        color = mix(color, el_sample_level(levels.flags, el_texel(levels.smaller), uv), levels.next);
    }
    return color;
}

// For what is always in the atlas: masks, dissolve maps and a custom material's textures.
fn el_sample_shared(levels: ElLevels, uv: vec2f) -> vec4f {
    let color = el_sample(ElLevels(levels.flags & ~EL_IS_OWN, levels.larger, levels.smaller, levels.next), uv);
    return select(vec4f(0.0), color, el_has(levels.flags, EL_IN_ATLAS));
}

fn el_decode(srgb: vec3f) -> vec3f {
    return select(pow((max(srgb, vec3f(0.0)) + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

fn el_encode(light: vec3f) -> vec3f {
    return select(1.055 * pow(max(light, vec3f(1e-9)), vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}

// A colour from the space of a view's texels to the blending space.
fn el_recode(flags: u32, rgb: vec3f) -> vec3f {
    if el_has(flags, EL_TEXELS_LINEAR) == el_has(flags, EL_BLENDS_LINEAR) {
        return rgb;
    }
    if el_has(flags, EL_BLENDS_LINEAR) {
        return el_decode(rgb);
    }
    return el_encode(rgb);
}

// A filtered texel as a premultiplied colour in the blending space.
fn el_convert(flags: u32, texel: vec4f) -> vec4f {
    if el_has(flags, EL_NEEDS_NO_CONVERSION) {
        return texel;
    }
    let brightest = max(max(texel.r, texel.g), texel.b);
    let weight = select(max(max(texel.a, min(brightest, 1.0)), 1e-6), 1.0, el_has(flags, EL_STRAIGHT | EL_INDEPENDENT));
    return vec4f(el_recode(flags, texel.rgb / weight) * select(weight, texel.a, el_has(flags, EL_STRAIGHT)), texel.a);
}
