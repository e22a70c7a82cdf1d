// Reads textures as `emberlay::list::Texture` does. A view is an `ElViewHeader` and an `ElViewLevel` for each mip level.

@group(0) @binding(2) var el_atlas: texture_2d_array<f32>;
@group(0) @binding(3) var el_sampler: sampler;
// The one texture of the batch that is not in the atlas.
@group(1) @binding(0) var el_bound: texture_2d<f32>;

fn el_wraps(flags: u32, wrap: u32) -> vec2<bool> {
    return vec2(el_has(flags, wrap), el_has(flags, wrap << EL_WRAP_DOWN_SHIFT));
}

struct ElLevels {
    flags: u32,
    // An `ElViewLevel`, packed.
    larger: vec4u,
    // The smaller level's address, as few pixels read that level.
    smaller: u32,
    // The share of the smaller one.
    next: f32,
}

fn el_levels(view: u32, uv_per_pixel: mat2x2f) -> ElLevels {
    let header = el_read_view_header(view);
    let size = vec2f(el_halves(header.size));
    let across = uv_per_pixel[0] * size;
    let down = uv_per_pixel[1] * size;
    let last = header.level_count - 1u;
    let detail = min(log2(max(max(dot(across, across), dot(down, down)), 1.0)) / 2.0, header.max_detail);
    let eased = floor(detail) + saturate((fract(detail) - EL_LEVEL_MIX_START) * EL_LEVEL_MIX_RATE);
    let level = min(u32(eased), last);
    let levels = view + EL_VIEW_HEADER_TEXELS;
    let flags = header.flags | select(0u, EL_TWO_LEVELS, fract(eased) > 0.0);
    return ElLevels(flags, el_texel(levels + level), levels + min(level + 1u, last), fract(eased));
}

fn el_tap(flags: u32, level: ElViewLevel, position: vec2f) -> vec4f {
    let texel = vec2f(el_halves(level.origin)) + position;
    if el_has(flags, EL_IS_BOUND) {
        let uv = texel / vec2f(el_halves(level.texture_size));
        return textureSampleLevel(el_bound, el_sampler, uv, f32(level.page_or_level));
    }
    return textureSampleLevel(el_atlas, el_sampler, texel * (1.0 / EL_PAGE_SIDE), level.page_or_level, 0.0);
}

fn el_sample_level(flags: u32, level: ElViewLevel, uv: vec2f) -> vec4f {
    let size = vec2f(el_halves(level.size));
    let position = select(uv * size, floor(uv * size) + 0.5, el_has(flags, EL_NEAREST));
    // No texel beyond the region is read, so the atlas needs no gutters.
    let near = clamp(position, vec2f(0.5), size - 0.5);
    var color = el_tap(flags, level, near);
    let share = select(vec2f(0.0), abs(position - near), el_wraps(flags, EL_REPEATS));
    if el_may_have(EL_REPEATS) && any(share > vec2f(0.0)) {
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
    var color = el_sample_level(levels.flags, el_unpack_view_level(levels.larger), uv);
    if el_has(levels.flags, EL_TWO_LEVELS) {
        color = mix(color, el_sample_level(levels.flags, el_read_view_level(levels.smaller), uv), levels.next);
    }
    return color;
}

// For what is always in the atlas: masks, dissolve maps and a custom material's textures.
fn el_sample_shared(levels: ElLevels, uv: vec2f) -> vec4f {
    let color = el_sample(ElLevels(levels.flags & ~EL_IS_BOUND, levels.larger, levels.smaller, levels.next), uv);
    return select(vec4f(0.0), color, el_has(levels.flags, EL_IN_ATLAS));
}

// The sRGB transfer function and its inverse, from IEC 61966-2-1. The `max` keeps `pow` defined.
fn el_decode(srgb: vec3f) -> vec3f {
    return select(pow((max(srgb, vec3f(0.0)) + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

fn el_encode(light: vec3f) -> vec3f {
    return select(1.055 * pow(max(light, vec3f(1e-9)), vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}

// `el_decode(srgb) / srgb` from 0 to 1, as a polynomial that is fitted to within a quarter of an 8-bit level. A pixel
// has no time for three powers.
fn el_decode_factor(x: vec3f) -> vec3f {
    return max(0.058447 + x * (0.311391 + x * (1.298682 + x * (-1.083626 + x * 0.415106))), vec3f(1.0 / 12.92));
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
    var rgb = texel.rgb;
    if el_has(flags, EL_TEXELS_LINEAR) != el_has(flags, EL_BLENDS_LINEAR) {
        let brightest = max(max(rgb.r, rgb.g), rgb.b);
        let weight = select(max(max(texel.a, min(brightest, 1.0)), EL_MIN_DIVISOR), 1.0, el_has(flags, EL_STRAIGHT | EL_INDEPENDENT));
        // Only a host's texture can hold more than 1.
        if el_has(flags, EL_BLENDS_LINEAR) && !(el_has(flags, EL_IS_BOUND) && brightest > 1.0) {
            rgb *= el_decode_factor(rgb / weight);
        } else {
            rgb = el_recode(flags, rgb / weight) * weight;
        }
    }
    return vec4f(rgb * select(1.0, texel.a, el_has(flags, EL_STRAIGHT)), texel.a);
}
