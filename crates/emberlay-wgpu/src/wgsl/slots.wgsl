// The common clips and masks, which have places outside the chain; see `encode/coverage.rs`.

const_assert EL_FADES_PER_CALL == 3u;

fn el_shared_fade(index: u32) -> ElFade {
    return el_call_fade(EL_CALL_FADES + index * EL_FADE_TEXELS);
}

// What `el_box_value` gives for an `ElRoundedBox`.
fn el_rounded_box_coverage(rect: vec4f, radius: f32, pixel: vec2f) -> f32 {
    var coverage = el_rect_coverage(rect, pixel);
    let beyond = max(rect.xy - pixel, pixel - rect.zw) + radius;
    if min(beyond.x, beyond.y) > 0.0 {
        coverage = min(coverage, saturate(radius + 0.5 - length(beyond)));
    }
    return coverage;
}

fn el_fade_coverage(flags: u32, index: u32, pixel: vec2f) -> f32 {
    if !el_has(flags, EL_UNDER_SHARED_FADE << index) {
        return 1.0;
    }
    let fade = el_shared_fade(index);
    return el_lowest(pixel.xyxy * fade.slope + fade.bias);
}

fn el_plain_mask_uv(flags: u32, position: vec2f) -> vec2f {
    if !el_has(flags, EL_UNDER_SHARED_IMAGE) {
        return vec2f(0.0);
    }
    let mask = el_call_plain_mask(EL_CALL_IMAGE);
    return mask.transform * position + mask.translation;
}

fn el_plain_mask_coverage(uv: vec2f) -> f32 {
    let mask = el_call_plain_mask(EL_CALL_IMAGE);
    let texel = textureSampleLevel(el_atlas, el_sampler, clamp(uv, mask.limits.xy, mask.limits.zw), mask.page, 0.0);
    return saturate(max(max(texel.r, texel.g), max(texel.b, texel.a)) * mask.threshold_scale + mask.threshold_bias);
}

// The coverage by those of the call's clips that a primitive is under.
fn el_shared_clip_coverage(flags: u32, pixel: vec2f) -> f32 {
    var coverage = el_fade_coverage(flags, 0u, pixel) * el_fade_coverage(flags, 1u, pixel) * el_fade_coverage(flags, 2u, pixel);
    if el_has(flags, EL_UNDER_SHARED_RECT) {
        coverage *= el_rect_coverage(el_call_call_header(0u).rect, pixel);
    }
    if el_has(flags, EL_UNDER_SHARED_BOX) {
        let shared_box = el_call_rounded_box(EL_CALL_BOX);
        coverage *= el_rounded_box_coverage(shared_box.rect, shared_box.radius, pixel);
    }
    return coverage;
}

// Rectangles are left, top, right and bottom.
fn el_lies_in_rect(bounds: vec4f, rect: vec4f) -> bool {
    return all(vec4f(bounds.xy, rect.zw) >= vec4f(rect.xy, bounds.zw));
}

fn el_lies_in_box(bounds: vec4f, rounded: ElRoundedBox) -> bool {
    let inside = min(bounds.xy - rounded.rect.xy, rounded.rect.zw - bounds.zw);
    return min(inside.x, inside.y) >= 0.0 && max(inside.x, inside.y) >= rounded.radius;
}

fn el_fade_if_spared(flags: u32, index: u32, bounds: vec4f) -> u32 {
    if !el_has(flags, EL_UNDER_SHARED_FADE << index) {
        return 0u;
    }
    let fade = el_shared_fade(index);
    let ramps = min(bounds.xyxy * fade.slope, bounds.zwzw * fade.slope) + fade.bias;
    return select(0u, EL_UNDER_SHARED_FADE << index, el_lowest(ramps) >= 1.0);
}

// The flags of the clips that leave these bounds whole. Most particles lie well inside theirs, and then skip them.
fn el_sparing_clips(record: ElRecord, own_box: ElRoundedBox, bounds: vec4f) -> u32 {
    let flags = record.flags;
    var sparing = el_fade_if_spared(flags, 0u, bounds) | el_fade_if_spared(flags, 1u, bounds) | el_fade_if_spared(flags, 2u, bounds);
    let rects = EL_UNDER_SHARED_RECT | EL_UNDER_OWN_RECT;
    if el_has(flags, rects) && el_lies_in_rect(bounds, record.clip) {
        sparing |= rects;
    }
    if el_has(flags, EL_UNDER_SHARED_BOX) && el_lies_in_box(bounds, el_call_rounded_box(EL_CALL_BOX)) {
        sparing |= EL_UNDER_SHARED_BOX;
    }
    if el_has(flags, EL_UNDER_OWN_BOX) && el_lies_in_box(bounds, own_box) {
        sparing |= EL_UNDER_OWN_BOX;
    }
    return sparing;
}
