// Clips and masks, as `emberlay::list::Link` defines them. A chain's entry is a link's address under its kind and flags.

// Stands in for a softness of 0 in a division whose result is not selected.
const EL_NO_SOFTNESS = 1e-20;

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
    let reach = max(length(beyond), EL_MIN_DIVISOR);
    return saturate((radius - reach) / length(beyond * sign(local) / reach * local_from_target) + 0.5);
}

fn el_lowest(ramps: vec4f) -> f32 {
    return saturate(min(min(ramps.x, ramps.y), min(ramps.z, ramps.w)));
}

fn el_ramps(steepness: vec4f, local: vec2f, half_size: vec2f) -> f32 {
    return el_lowest(select(vec4f(1.0), vec4f(half_size + local, half_size - local) * steepness, steepness > vec4f(0.0)));
}

// The alpha and the edge's coverage.
fn el_ellipse(softness: f32, local: vec2f, half_size: vec2f, local_from_target: mat2x2f) -> vec2f {
    let unit = local / half_size + vec2f(EL_MIN_DIVISOR, 0.0);
    let slope = unit / half_size / length(unit);
    let inside = (1.0 - length(unit)) / length(slope);
    let edge = saturate(inside / length(normalize(slope) * local_from_target) + 0.5);
    return vec2f(select(1.0, saturate(inside / max(softness, EL_NO_SOFTNESS)), softness > 0.0), edge);
}

fn el_wedge(entry: u32, wedge: ElWedgeLink, local: vec2f) -> f32 {
    let point = vec3f(local, 1.0);
    let sides = saturate(vec2f(dot(wedge.first.xyz, point), dot(wedge.second.xyz, point)) + 0.5);
    let is_reflex = el_is_set(entry, EL_WEDGE_REFLEX);
    let narrow = saturate(sides.x + sides.y - f32(!is_reflex));
    return select(select(min(sides.x, sides.y), max(sides.x, sides.y), is_reflex), narrow, el_is_set(entry, EL_WEDGE_NARROW));
}

fn el_rise(at: vec2f, start: vec2f, end: vec2f) -> vec2f {
    return saturate((at - start) / max(end - start, vec2f(EL_MIN_DIVISOR)));
}

fn el_slice(in_box: vec4f, in_image: vec4f, at: vec2f) -> vec2f {
    return el_rise(at, vec2f(0.0), in_box.xy) * in_image.xy
        + el_rise(at, in_box.xy, in_box.zw) * (in_image.zw - in_image.xy)
        + el_rise(at, in_box.zw, vec2f(1.0)) * (1.0 - in_image.zw);
}

// A pixel as a link sees it.
struct ElLinkPoint {
    local: vec2f,
    // The coverage by the straight edges of the link's box.
    edge: f32,
}

fn el_link_point(link: ElLinkHeader, pixel: vec2f) -> ElLinkPoint {
    let local = link.local_from_target * pixel + link.translation;
    let across = saturate(min((link.half_size - abs(local)) * link.pixels_per_unit + 0.5, 2.0 * link.half_size * link.pixels_per_unit));
    return ElLinkPoint(local, across.x * across.y);
}

fn el_threshold(link: ElLinkHeader, alpha: f32) -> f32 {
    return saturate(alpha * link.threshold_scale + link.threshold_bias);
}

fn el_box_value(entry: u32, link: ElLinkHeader, shape: ElBoxLink, at: ElLinkPoint) -> f32 {
    var edge = at.edge;
    var alpha = 1.0;
    if el_is_set(entry, EL_BOX_ROUNDED) {
        edge = min(edge, el_corner(shape.radii, at.local, link.half_size, link.local_from_target));
    }
    if el_is_set(entry, EL_BOX_SOFT) {
        alpha = el_ramps(shape.steepness, at.local, link.half_size);
    }
    return el_threshold(link, alpha) * edge;
}

fn el_image_value(entry: u32, link: ElLinkHeader, image: ElImageLink, slices: ElNineSlice, at: ElLinkPoint) -> f32 {
    var share = at.local * image.share_per_unit + 0.5;
    if el_is_set(entry, EL_IMAGE_SLICED) {
        share = el_slice(slices.in_box, slices.in_image, share);
    }
    var uv = image.uv_transform * share + image.uv_translation;
    if el_is_set(entry, EL_IMAGE_RADIAL) {
        uv = vec2f(length(uv), 0.5);
    }
    let texel = el_sample_shared(ElLevels(image.view_flags, image.larger, image.smaller, image.smaller_share), uv);
    return el_threshold(link, max(max(texel.r, texel.g), max(texel.b, texel.a))) * at.edge;
}

// The value of a link in the data texture.
fn el_link(entry: u32, pixel: vec2f) -> f32 {
    let link = el_read_link_header(entry & EL_LINK_ADDRESS);
    let shape = (entry & EL_LINK_ADDRESS) + EL_LINK_HEADER_TEXELS;
    let kind = entry & EL_LINK_KIND;
    let at = el_link_point(link, pixel);
    var value = 0.0;
    if kind == EL_LINK_BOX {
        value = el_box_value(entry, link, el_read_box_link(shape), at);
    } else if kind == EL_LINK_IMAGE {
        var slices: ElNineSlice;
        if el_is_set(entry, EL_IMAGE_SLICED) {
            slices = el_read_nine_slice(shape + EL_IMAGE_LINK_TEXELS);
        }
        value = el_image_value(entry, link, el_read_image_link(shape), slices, at);
    } else if kind == EL_LINK_ELLIPSE {
        let ellipse = el_ellipse(el_read_ellipse_link(shape).softness, at.local, link.half_size, link.local_from_target);
        value = el_threshold(link, ellipse.x) * ellipse.y;
    } else if kind == EL_LINK_WEDGE {
        value = el_threshold(link, el_wedge(entry, el_read_wedge_link(shape), at.local)) * at.edge;
    }
    return value;
}

// `chain` is the address and the number of its entries.
fn el_chain_coverage(chain: vec2u, pixel: vec2f) -> f32 {
    var coverage = 1.0;
    var mask = 0.0;
    for (var index = 0u; index < chain.y; index++) {
        let entry = el_word(chain.x, index);
        let value = el_link(entry, pixel);
        mask = select(max(mask, value), mask * (1.0 - value), el_is_set(entry, EL_SUBTRACTS));
        if el_is_set(entry, EL_FINISHES) {
            coverage *= select(mask, 1.0 - mask, el_is_set(entry, EL_INVERTS));
            mask = 0.0;
        }
    }
    return coverage;
}
