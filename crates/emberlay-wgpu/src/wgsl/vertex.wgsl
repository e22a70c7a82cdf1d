// Pulls sprites and triangles from the data texture, so that one draw call serves any mix of them.

// Small sprites cost mostly what their varyings do, so a list that has no use for these leaves theirs out.
override EL_LIST_HAS_EXTRAS = true;
override EL_LIST_HAS_FADES = true;

// `ElVaryings` has a member for each fade.
const_assert EL_FADES_PER_DRAW == 3u;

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
    // The corner's entry in the custom data.
    index: u32,
}

fn el_touches(clip: vec4f, low: vec2f, high: vec2f) -> bool {
    return all(low < ceil(clip.zw)) && all(high > floor(clip.xy));
}

// A sprite's six vertices are its top left, top right and bottom right, then its top left, bottom right and bottom left.
// Each has a bit here, from the lowest.
const EL_RIGHT_CORNERS = 0x16u;
const EL_BOTTOM_CORNERS = 0x34u;

fn el_sprite_corner(record: ElRecord, vertex: u32) -> ElCorner {
    let index = vertex / EL_VERTICES_PER_SPRITE;
    let sprite = el_read_sprite(record.primitives + EL_SPRITE_TEXELS * index);
    let center = record.transform * bitcast<vec2f>(sprite.center) + record.translation;
    let right = record.transform * bitcast<vec2f>(sprite.right);
    let down = record.transform * -bitcast<vec2f>(sprite.up);
    var uv = vec2f((vec2u(EL_RIGHT_CORNERS, EL_BOTTOM_CORNERS) >> vec2u(vertex % EL_VERTICES_PER_SPRITE)) & vec2u(1u));
    // As `DrawCommand::quad` has it.
    let area = 4.0 * abs(determinant(mat2x2f(right, down)));
    let sides = 2.0 * vec2f(length(down), length(right));
    var smooth_size = vec2f(0.0);
    var edge = vec2f(1.0);
    if area > EL_MIN_DIVISOR && area < bitcast<f32>(record.vertex_count_or_smooth_below) * max(sides.x, sides.y) {
        smooth_size = area / sides / min(EL_SLIVER_SLOPE * area / (sides.x * sides.y), 1.0);
        uv += (uv - 0.5) / smooth_size;
        edge = (uv - 0.5) * smooth_size;
    }
    let reach = abs(right) + abs(down) + 1.0;
    let is_finite = el_finite(vec4u(sprite.center, sprite.right)) && el_finite(sprite.up.xyxy);
    return ElCorner(
        is_finite && el_touches(record.clip, center - reach, center + reach),
        center + right * (2.0 * uv.x - 1.0) + down * (2.0 * uv.y - 1.0),
        uv,
        el_slope(mat2x2f(right, down), mat2x2f(0.5, 0.0, 0.0, 0.5)),
        sprite.color,
        edge,
        smooth_size,
        bitcast<f32>(sprite.depth_and_frame & ~EL_FRAME_BITS),
        sprite.depth_and_frame & EL_FRAME_BITS,
        index,
    );
}

fn el_strip_corner(record: ElRecord, vertex: u32) -> ElCorner {
    let at = el_strip_triangle(vertex);
    let own = el_strip_vertex(record, at.x);
    let joins = el_strip_joins(record, vertex);
    return el_triangle_corner(record, joins, 0u, own, el_strip_vertex(record, at.y), el_strip_vertex(record, at.z));
}

fn el_indexed_corner(record: ElRecord, vertex: u32) -> ElCorner {
    let indices = el_triangle(record, vertex);
    let exists = all(indices < vec3u(record.vertex_count_or_smooth_below));
    let at = record.vertices + EL_VERTEX_TEXELS * select(vec3u(0u), indices, exists);
    return el_triangle_corner(record, exists, indices.x, el_read_vertex(at.x), el_read_vertex(at.y), el_read_vertex(at.z));
}

// The corner `own` of a triangle. `index` is its entry in the custom data.
fn el_triangle_corner(record: ElRecord, exists: bool, index: u32, own: ElVertex, second: ElVertex, third: ElVertex) -> ElCorner {
    let others = vec4u(second.position.xy, third.position.xy);
    let a = record.transform * bitcast<vec2f>(own.position.xy) + record.translation;
    let b = record.transform * bitcast<vec2f>(others.xy) + record.translation;
    let c = record.transform * bitcast<vec2f>(others.zw) + record.translation;
    var uv_per_pixel = mat2x2f();
    if record.texture != EL_NONE {
        let changes = mat2x2f(second.uv - own.uv, third.uv - own.uv);
        uv_per_pixel = el_slope(mat2x2f(b - a, c - a), changes);
    }
    return ElCorner(
        exists && el_finite(own.position.xyxy) && el_finite(others),
        a,
        own.uv,
        uv_per_pixel,
        own.color,
        own.edge,
        vec2f(0.0),
        bitcast<f32>(own.position.z),
        own.position.z & EL_FRAME_BITS,
        index,
    );
}

// The ramps of one of the fades, which lie right before the chain.
fn el_fade(record: ElRecord, index: u32, position: vec2f) -> vec4f {
    let fade = el_read_fade(record.chain - (EL_FADES_PER_DRAW - index) * EL_FADE_TEXELS);
    return position.xyxy * fade.slope + fade.bias;
}

@vertex
fn el_vertex(@builtin(vertex_index) vertex: u32) -> ElVaryings {
    let record = el_find_record(vertex);
    var corner: ElCorner;
    if el_has(record.flags, EL_SPRITES) {
        corner = el_sprite_corner(record, vertex + record.vertex_shift);
    } else if el_has(record.flags, EL_STRIPS) {
        corner = el_strip_corner(record, vertex + record.vertex_shift);
    } else {
        corner = el_indexed_corner(record, vertex + record.vertex_shift);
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
    let frames = el_halves(record.frames);
    if el_has(record.flags, EL_TEXTURE_FRAMES) {
        view = el_word(record.texture, corner.frame % frames.x);
    } else {
        let cell = vec2u(corner.frame, corner.frame / frames.x) % frames;
        let size = 1.0 / vec2f(frames);
        texture_uv = (texture_uv + vec2f(cell)) * size;
        uv_per_pixel = mat2x2f(uv_per_pixel[0] * size, uv_per_pixel[1] * size);
    }
    var tint = record.tint;
    if view != EL_NONE {
        levels = el_levels(view, record.uv_transform * uv_per_pixel);
        // A texture that is nowhere reads as transparent black.
        tint *= f32(el_has(levels.flags, EL_IN_ATLAS | EL_IS_BOUND));
    }

    let color = el_bytes(corner.color);
    out.clip_position = el_clip_position(record, corner.position);
    out.position_and_texture_uv = vec4f(corner.position, record.uv_transform * texture_uv + record.uv_translation);
    out.color = vec4f(el_recode(record.flags, color.rgb), color.a) * tint;
    out.edge = corner.edge;
    out.larger = levels.larger;
    out.draw = vec4u(record.flags | levels.flags, record.chain, record.chain_length, levels.smaller);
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
        out.first_fade = el_fade(record, 0u, corner.position);
        out.second_fade = el_fade(record, 1u, corner.position);
        out.third_fade = el_fade(record, 2u, corner.position);
    }
    return out;
}
