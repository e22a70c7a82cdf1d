// Clips and masks, as `emberlay::list::Link` defines them. A chain's entry is a link's address under its flags.

const EL_LINK_ADDRESS = 0x1ffffffu;
const EL_ELLIPSE = 1u << 25u;
const EL_IMAGE = 1u << 26u;
const EL_SUBTRACTS = 1u << 27u;
const EL_FINISHES = 1u << 28u;
const EL_INVERTS = 1u << 29u;
// For a box.
const EL_ROUNDED = 1u << 30u;
const EL_SOFT = 1u << 31u;
// For an image.
const EL_SLICED = 1u << 30u;
const EL_BY_DISTANCE = 1u << 31u;

fn el_rect_coverage(rect: vec4f, pixel: vec2f) -> f32 {
    let overlap = saturate(min(pixel + 0.5, rect.zw) - max(pixel - 0.5, rect.xy));
    return overlap.x * overlap.y;
}

fn el_corner(radii: vec4f, local: vec2f, half_size: vec2f, local_from_target: mat2x2f) -> f32 {
    let row = select(radii.wz, radii.xy, local.y < 0.0);
    let radius = select(row.y, row.x, local.x < 0.0);
    let beyond = abs(local) - (half_size - radius);
    if radius <= 0.0 || min(beyond.x, beyond.y) <= 0.0 {
        return 1.0;
    }
    let reach = max(length(beyond), 1e-6);
    return saturate((radius - reach) / length(beyond * sign(local) / reach * local_from_target) + 0.5);
}

fn el_lowest(ramps: vec4f) -> f32 {
    return saturate(min(min(ramps.x, ramps.y), min(ramps.z, ramps.w)));
}

fn el_ramps(softness: vec4f, local: vec2f, half_size: vec2f) -> f32 {
    let inside = vec4f(half_size + local, half_size - local);
    return el_lowest(select(vec4f(1.0), inside / max(softness, vec4f(1e-20)), softness > vec4f(0.0)));
}

// The alpha and the edge's coverage.
fn el_ellipse(softness: f32, local: vec2f, half_size: vec2f, local_from_target: mat2x2f) -> vec2f {
    let unit = local / half_size + vec2f(1e-6, 0.0);
    let slope = unit / half_size / length(unit);
    let inside = (1.0 - length(unit)) / length(slope);
    let edge = saturate(inside / length(normalize(slope) * local_from_target) + 0.5);
    return vec2f(select(1.0, saturate(inside / max(softness, 1e-20)), softness > 0.0), edge);
}

fn el_rise(at: vec2f, start: vec2f, end: vec2f) -> vec2f {
    return saturate((at - start) / max(end - start, vec2f(1e-6)));
}

fn el_slice(in_box: vec4f, in_image: vec4f, at: vec2f) -> vec2f {
    return el_rise(at, vec2f(0.0), in_box.xy) * in_image.xy
        + el_rise(at, in_box.xy, in_box.zw) * (in_image.zw - in_image.xy)
        + el_rise(at, in_box.zw, vec2f(1.0)) * (1.0 - in_image.zw);
}

fn el_image_alpha(entry: u32, at: u32, box_share: vec2f) -> f32 {
    var share = box_share;
    if el_has(entry, EL_SLICED) {
        share = el_slice(el_floats(at + 4u), el_floats(at + 5u), share);
    }
    let rest = el_texel(at + 1u);
    let uv = el_matrix(el_floats(at)) * share + bitcast<vec2f>(rest.xy);
    let levels = ElLevels(rest.w, el_texel(at + 2u), at + 3u, bitcast<f32>(rest.z));
    let texel = el_sample_shared(levels, select(uv, vec2f(length(uv), 0.5), el_has(entry, EL_BY_DISTANCE)));
    return max(max(texel.r, texel.g), max(texel.b, texel.a));
}

fn el_link(entry: u32, pixel: vec2f) -> f32 {
    let at = entry & EL_LINK_ADDRESS;
    let local_from_target = el_matrix(el_floats(at));
    let placing = el_floats(at + 1u);
    let threshold_and_pixels = el_floats(at + 2u);
    let local = local_from_target * pixel + placing.xy;
    let half_size = placing.zw;
    let pixels_per_unit = threshold_and_pixels.zw;

    let across = saturate(min((half_size - abs(local)) * pixels_per_unit + 0.5, 2.0 * half_size * pixels_per_unit));
    var edge = across.x * across.y;
    var alpha = 1.0;
    if el_has(entry, EL_IMAGE) {
        alpha = el_image_alpha(entry, at + 3u, local / (2.0 * half_size) + 0.5);
    } else if el_has(entry, EL_ELLIPSE) {
        let ellipse = el_ellipse(el_floats(at + 3u).x, local, half_size, local_from_target);
        alpha = ellipse.x;
        edge = ellipse.y;
    } else {
        if el_has(entry, EL_ROUNDED) {
            edge = min(edge, el_corner(el_floats(at + 3u), local, half_size, local_from_target));
        }
        if el_has(entry, EL_SOFT) {
            alpha = el_ramps(el_floats(at + 4u), local, half_size);
        }
    }
    return saturate(alpha * threshold_and_pixels.x + threshold_and_pixels.y) * edge;
}

// `chain` is the address and the number of its entries.
fn el_chain_coverage(chain: vec2u, pixel: vec2f) -> f32 {
    var coverage = 1.0;
    var mask = 0.0;
    for (var index = 0u; index < chain.y; index++) {
        let entry = el_word(chain.x, index);
        let value = el_link(entry, pixel);
        mask = select(max(mask, value), mask * (1.0 - value), el_has(entry, EL_SUBTRACTS));
        if el_has(entry, EL_FINISHES) {
            coverage *= select(mask, 1.0 - mask, el_has(entry, EL_INVERTS));
            mask = 0.0;
        }
    }
    return coverage;
}
