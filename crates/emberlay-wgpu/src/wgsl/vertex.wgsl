// Pulls sprites and triangles from the data texture, so that one draw call serves any mix of them.

// Small sprites cost mostly what their varyings do, so a list that has no use for these leaves theirs out.
override EL_LIST_HAS_EXTRAS = true;
override EL_LIST_HAS_FADES = true;

struct ElVaryings {
    @builtin(position) clip_position: vec4f,
    // The position in target space, which holds under any viewport.
    @location(0) position_and_texture_uv: vec4f,
    // Times the tint, in the blending space, with straight alpha.
    @location(1) color: vec4f,
    // For an anti-aliased sprite, the place from its middle in widths of the filter.
    @location(2) edge: vec2f,
    @location(3) @interpolate(flat, either) larger: vec4u,
    // The flags, the chain and the address of the smaller level.
    @location(4) @interpolate(flat, either) draw: vec4u,
    @location(5) @interpolate(flat, either) clip: vec4f,
    // The opacity, the smaller level's share, and the size of an anti-aliased sprite or else 0.
    @location(6) @interpolate(flat, either) opacity_next_and_size: vec4f,
    // For extras: the primitive's own coordinates, its depth and its custom data.
    @location(7) uv_and_depth: vec3f,
    @location(8) custom: vec4f,
    @location(9) @interpolate(flat, either) extras: u32,
    // The ramps of three soft clips' sides.
    @location(10) first_fade: vec4f,
    @location(11) second_fade: vec4f,
    @location(12) third_fade: vec4f,
}

struct ElCorner {
    shows: bool,
    position: vec2f,
    uv: vec2f,
    uv_per_pixel: mat2x2f,
    color: u32,
    edge: vec2f,
    smooth_size: vec2f,
    depth: f32,
    frame: u32,
    // Its entry in the custom data.
    index: u32,
}

fn el_touches(clip: vec4f, low: vec2f, high: vec2f) -> bool {
    return all(low < ceil(clip.zw)) && all(high > floor(clip.xy));
}

fn el_sprite_corner(record: ElRecord) -> ElCorner {
    let index = record.vertex / 6u;
    let first = el_texel(record.primitives + 2u * index);
    let second = el_texel(record.primitives + 2u * index + 1u);
    let center = record.transform * bitcast<vec2f>(first.xy) + record.translation;
    let right = record.transform * bitcast<vec2f>(first.zw);
    let down = record.transform * -bitcast<vec2f>(second.xy);
    // A bit for each of the six corners: whether it is on the right, and whether it is at the bottom.
    var uv = vec2f((vec2u(0x16u, 0x34u) >> vec2u(record.vertex % 6u)) & vec2u(1u));
    // As `DrawCommand::quad` has it.
    let area = 4.0 * abs(determinant(mat2x2f(right, down)));
    let sides = 2.0 * vec2f(length(down), length(right));
    var smooth_size = vec2f(0.0);
    var edge = vec2f(1.0);
    if area > 1e-6 && area < bitcast<f32>(record.vertex_count) * max(sides.x, sides.y) {
        smooth_size = area / sides / min(6.0 * area / (sides.x * sides.y), 1.0);
        uv += (uv - 0.5) / smooth_size;
        edge = (uv - 0.5) * smooth_size;
    }
    let reach = abs(right) + abs(down) + 1.0;
    return ElCorner(
        el_finite(first) && el_finite(second.xyxy) && el_touches(record.clip, center - reach, center + reach),
        center + right * (2.0 * uv.x - 1.0) + down * (2.0 * uv.y - 1.0),
        uv,
        el_slope(mat2x2f(right, down), mat2x2f(0.5, 0.0, 0.0, 0.5)),
        second.z,
        edge,
        smooth_size,
        bitcast<f32>(second.w & ~0xfffu),
        second.w & 0xfffu,
        index,
    );
}

fn el_triangle_corner(record: ElRecord) -> ElCorner {
    let indices = el_triangle(record);
    let exists = all(indices < vec3u(record.vertex_count));
    let at = record.vertices + 2u * select(vec3u(0u), indices, exists);
    let own = el_texel(at.x);
    let others = vec4u(el_texel(at.y).xy, el_texel(at.z).xy);
    let uv_and_edge = el_floats(at.x + 1u);
    let a = record.transform * bitcast<vec2f>(own.xy) + record.translation;
    let b = record.transform * bitcast<vec2f>(others.xy) + record.translation;
    let c = record.transform * bitcast<vec2f>(others.zw) + record.translation;
    var uv_per_pixel = mat2x2f();
    if record.texture != EL_NONE {
        let changes = mat2x2f(el_floats(at.y + 1u).xy - uv_and_edge.xy, el_floats(at.z + 1u).xy - uv_and_edge.xy);
        uv_per_pixel = el_slope(mat2x2f(b - a, c - a), changes);
    }
    return ElCorner(
        exists && el_finite(own.xyxy) && el_finite(others),
        a, uv_and_edge.xy, uv_per_pixel, own.w, uv_and_edge.zw, vec2f(0.0), bitcast<f32>(own.z), own.z & 0xfffu, indices.x,
    );
}

fn el_fade(address: u32, position: vec2f) -> vec4f {
    return position.xyxy * el_floats(address) + el_floats(address + 1u);
}

@vertex
fn el_vertex(@builtin(vertex_index) vertex: u32) -> ElVaryings {
    let record = el_record(vertex);
    var corner: ElCorner;
    if el_has(record.flags, EL_SPRITES) {
        corner = el_sprite_corner(record);
    } else {
        corner = el_triangle_corner(record);
    }
    var out: ElVaryings;
    if !corner.shows {
        out.clip_position = EL_NOWHERE;
        return out;
    }

    var levels: ElLevels;
    var texture_uv = corner.uv;
    var uv_per_pixel = corner.uv_per_pixel;
    var view = record.texture;
    if el_has(record.flags, EL_TEXTURE_FRAMES) {
        view = el_word(record.texture, corner.frame % record.frames.x);
    } else {
        let cell = vec2u(corner.frame, corner.frame / record.frames.x) % record.frames;
        let size = 1.0 / vec2f(record.frames);
        texture_uv = (texture_uv + vec2f(cell)) * size;
        uv_per_pixel = mat2x2f(uv_per_pixel[0] * size, uv_per_pixel[1] * size);
    }
    var tint = record.tint;
    if view != EL_NONE {
        levels = el_levels(view, record.uv_transform * uv_per_pixel);
        // A texture that is nowhere reads as transparent black.
        tint *= f32(el_has(levels.flags, EL_IN_ATLAS | EL_IS_OWN));
    }

    let color = el_bytes(corner.color);
    out.clip_position = el_clip_position(record, corner.position);
    out.position_and_texture_uv = vec4f(corner.position, record.uv_transform * texture_uv + record.uv_translation);
    out.color = vec4f(el_recode(record.flags, color.rgb), color.a) * tint;
    out.edge = corner.edge;
    out.larger = levels.larger;
    out.draw = vec4u(record.flags | levels.flags, record.chain, levels.smaller);
    out.clip = record.clip;
    out.opacity_next_and_size = vec4f(record.opacity, levels.next, corner.smooth_size);
    if EL_LIST_HAS_EXTRAS {
        out.uv_and_depth = vec3f(corner.uv, corner.depth);
        out.extras = record.extras;
        if record.custom_data != EL_NONE {
            out.custom = el_floats(record.custom_data + corner.index);
        }
    }
    if EL_LIST_HAS_FADES && el_has(record.flags, EL_FADES) {
        out.first_fade = el_fade(record.chain.x - 6u, corner.position);
        out.second_fade = el_fade(record.chain.x - 4u, corner.position);
        out.third_fade = el_fade(record.chain.x - 2u, corner.position);
    }
    return out;
}
