// Pulls sprites and triangles from the data texture, so that one draw call serves any mix of them.

// A triangle pays for each number here that its pipeline uses, flat or not: eleven, for a plain sprite. A pixel pays for
// those that it reads, and more to unpack them. So what only some pixels read is packed, and the colour is not.
struct ElVaryings {
    @builtin(position) clip_position: vec4f,
    // The texture's coordinates, and the position in target space, by which clips hold under any viewport.
    @location(0) uv_and_position: vec4f,
    // Times the tint, in the blending space. Its alpha is straight, unless `el_is_finished` or `el_is_premultiplied`.
    @location(1) color: vec4f,
    // The flags with the larger level's page (see `EL_PAGE_SHIFT`), that level's origin and size, and the smaller level's
    // address with its share (see `EL_SHARE_SHIFT`).
    @location(2) @interpolate(flat, either) draw: vec4u,
    // The size of an anti-aliased sprite, by `el_pack`, and the bits of the opacity.
    @location(3) @interpolate(flat, either) size_and_opacity: vec2u,
    // The edge, which for an anti-aliased sprite is its own coordinates. Then the
    // coordinates of the shared image mask.
    @location(4) edge_and_mask_uv: vec4f,
    @location(5) @interpolate(flat, either) own_rect: vec4f,
    @location(6) @interpolate(flat, either) own_box: vec4f,
    @location(7) @interpolate(flat, either) own_radius: f32,
    // The chain's address, its length with the frame (see `EL_FRAME_SHIFT`), the size of a bound texture, and the address of the extras.
    @location(8) @interpolate(flat, either) rare: vec4u,
    // For extras: the primitive's own coordinates, its depth and its custom data.
    @location(9) uv_and_depth: vec3f,
    @location(10) custom: vec4f,
}

// The smaller level's share lies in the bits above an address.
const EL_SHARE_SHIFT = countOneBits(EL_LINK_ADDRESS);
const EL_SHARE_STEPS = f32(0xffffffffu >> EL_SHARE_SHIFT);

// A primitive's frame lies in the top bits of its chain's length, so that blending frames takes no varying.
const EL_FRAME_SHIFT = 32u - countOneBits(EL_FRAME_BITS);

// The greatest half float: more would be infinite in a target, and infinity under a mask is NaN.
const EL_MAX_HALF_FLOAT = 65504.0;

// Two numbers from 0 to `EL_MAX_HALF_FLOAT` in one word, each with 5 bits of exponent and 11 of mantissa. They are scaled
// so that a float's exponent counts from 128, and needs no arithmetic. Not every adapter has `pack2x16float`.
fn el_pack(pair: vec2f) -> u32 {
    let scaled = min(pair, vec2f(EL_MAX_HALF_FLOAT)) * 65536.0 + 2.0;
    let rounded = (bitcast<vec2u>(scaled) + 0x800u) >> vec2u(12u);
    return (rounded.x & 0xffffu) | (rounded.y << 16u);
}

fn el_unpack(word: u32) -> vec2f {
    let scaled = bitcast<vec2f>((vec2u(word << 12u, word >> 4u) & vec2u(0x0ffff000u)) | vec2u(0x40000000u));
    return scaled * (1.0 / 65536.0) - 2.0 / 65536.0;
}

// Whether a primitive's colour only has to be multiplied by its texel, since the vertex stage has done the other steps.
fn el_is_finished(flags: u32) -> bool {
    return !el_may_have(EL_DETAILED) && !el_has(flags, EL_NEEDS_LIMITING);
}

// Whether the opacity is left to the pixels, since it must come after their limit and their extras. A plain sprite that
// needs limiting is never faded: `Encoder::draw` makes that one detailed.
fn el_fades_late() -> bool {
    return el_may_have(EL_DETAILED) && el_may_have(EL_NEEDS_LIMITING);
}

fn el_is_premultiplied(flags: u32) -> bool {
    return (flags & (EL_PREMULTIPLIED & EL_POSSIBLE_FLAGS)) == EL_PREMULTIPLIED;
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
    // Holds the primitive's pixels. Only a sprite's is worth working out.
    bounds: vec4f,
}

const EL_EVERYWHERE = vec4f(-1e9, -1e9, 1e9, 1e9);

fn el_touches(bounds: vec4f, clip: vec4f) -> bool {
    return all(vec4f(bounds.xy, clip.xy) < vec4f(clip.zw, bounds.zw));
}

// A sprite's six vertices are its top left, top right and bottom left, then its bottom left, top right and bottom right.
// Each has a bit here, from the lowest.
const EL_RIGHT_CORNERS = 0x32u;
const EL_BOTTOM_CORNERS = 0x2cu;

fn el_sprite_corner(record: ElRecord, vertex: u32) -> ElCorner {
    let index = vertex / EL_VERTICES_PER_QUAD;
    let sprite = el_read_sprite(record.primitives + EL_SPRITE_TEXELS * index);
    let center = record.transform * bitcast<vec2f>(sprite.center) + record.translation;
    let right = record.transform * bitcast<vec2f>(sprite.right);
    let down = record.transform * -bitcast<vec2f>(sprite.up);
    var uv = vec2f((vec2u(EL_RIGHT_CORNERS, EL_BOTTOM_CORNERS) >> vec2u(vertex % EL_VERTICES_PER_QUAD)) & vec2u(1u));
    // As `DrawCommand::quad` has it.
    let area = 4.0 * abs(determinant(mat2x2f(right, down)));
    let sides = 2.0 * vec2f(length(down), length(right));
    var smooth_size = vec2f(0.0);
    var edge = vec2f(1.0);
    var growth = vec2f(1.0);
    if area > EL_MIN_DIVISOR && area < bitcast<f32>(record.vertex_count_or_smooth_below) * max(sides.x, sides.y) {
        smooth_size = area / sides / min(EL_SLIVER_SLOPE * area / (sides.x * sides.y), 1.0);
        growth += 1.0 / smooth_size;
        uv = (uv - 0.5) * growth + 0.5;
        edge = uv;
    }
    let reach = abs(right) * growth.x + abs(down) * growth.y + 0.5;
    let bounds = vec4f(center - reach, center + reach);
    let is_finite = el_finite(vec4u(sprite.center, sprite.right)) && el_finite(sprite.up.xyxy);
    return ElCorner(
        is_finite && el_touches(bounds, record.clip),
        center + right * (2.0 * uv.x - 1.0) + down * (2.0 * uv.y - 1.0),
        uv,
        el_slope(mat2x2f(right, down), mat2x2f(0.5, 0.0, 0.0, 0.5)),
        sprite.color,
        edge,
        smooth_size,
        bitcast<f32>(sprite.depth_and_frame & ~EL_FRAME_BITS),
        sprite.depth_and_frame & EL_FRAME_BITS,
        index,
        bounds,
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
        EL_EVERYWHERE,
    );
}

// Where a texture is read, before its tiling and offset.
struct ElPlace {
    view: u32,
    uv: vec2f,
    uv_per_pixel: mat2x2f,
}

// `DrawCommand::texture_for` and the cell of `DrawCommand::texture_uv`, given a record's texture and frames.
fn el_in_frame(flags: u32, whole: ElPlace, frames: vec2u, frame: u32) -> ElPlace {
    var place = whole;
    if el_has(flags, EL_TEXTURE_FRAMES) {
        place.view = el_word(whole.view, frame % frames.x);
    } else if any(frames > vec2u(1u)) {
        let cell = vec2u(frame, frame / frames.x) % frames;
        let size = 1.0 / vec2f(frames);
        place.uv = (whole.uv + vec2f(cell)) * size;
        place.uv_per_pixel = mat2x2f(whole.uv_per_pixel[0] * size, whole.uv_per_pixel[1] * size);
    }
    return place;
}

@vertex
fn el_vertex(@builtin(vertex_index) vertex: u32) -> ElVaryings {
    let record = el_find_record(vertex);
    var corner: ElCorner;
    let primitive = record.flags & (EL_PRIMITIVE & EL_POSSIBLE_FLAGS);
    if primitive == EL_SPRITES {
        corner = el_sprite_corner(record, vertex + record.vertex_shift);
    } else if primitive == EL_STRIPS {
        corner = el_strip_corner(record, vertex + record.vertex_shift);
    } else if primitive == EL_TRIANGLES {
        corner = el_indexed_corner(record, vertex + record.vertex_shift);
    } else if EL_DRAWS_COPIES && primitive == EL_COPIES {
        corner = el_copy_corner(record, vertex + record.vertex_shift);
    }
    var out: ElVaryings;
    if !corner.shows {
        out.clip_position = EL_NOWHERE;
        return out;
    }

    var levels: ElLevels;
    let whole = ElPlace(record.texture, corner.uv, corner.uv_per_pixel);
    let place = el_in_frame(record.flags, whole, el_halves(record.frames), corner.frame);
    var tint = record.tint;
    if place.view != EL_NONE {
        levels = el_levels(place.view, record.uv_transform * place.uv_per_pixel);
        // A texture that is nowhere reads as transparent black.
        tint *= f32(el_has(levels.flags, EL_IN_ATLAS | EL_IS_BOUND));
    }

    let bytes = el_bytes(corner.color);
    var color = vec4f(el_recode(record.flags, bytes.rgb), bytes.a) * tint;
    if el_is_premultiplied(record.flags) {
        color = bytes * tint;
    }
    var own_box: ElRoundedBox;
    if el_has(record.flags, EL_UNDER_OWN_BOX) {
        own_box = el_read_rounded_box(record.chain - EL_ROUNDED_BOX_TEXELS);
    }
    let clips_spared = el_sparing_clips(record, own_box, corner.bounds);
    let flags = (record.flags & ~clips_spared) | levels.flags | select(0u, EL_SMOOTH, corner.smooth_size.x > 0.0);
    if el_is_finished(flags) {
        color = vec4f(color.rgb, f32(!el_has(flags, EL_ADDITIVE))) * (color.a * record.opacity);
    } else if !el_fades_late() {
        color.a *= record.opacity;
    }
    out.clip_position = el_clip_position(corner.position);
    out.uv_and_position = vec4f(record.uv_transform * place.uv + record.uv_translation, corner.position);
    out.color = color;
    let larger = el_unpack_view_level(levels.larger);
    let share = u32(levels.next * EL_SHARE_STEPS + 0.5);
    let flags_and_page = (flags & ((1u << EL_PAGE_SHIFT) - 1u)) | (larger.page_or_level << EL_PAGE_SHIFT);
    out.draw = vec4u(flags_and_page, larger.origin, larger.size, levels.smaller | (share << EL_SHARE_SHIFT));
    out.size_and_opacity = vec2u(el_pack(corner.smooth_size), bitcast<u32>(record.opacity));
    out.edge_and_mask_uv = vec4f(corner.edge, el_plain_mask_uv(flags, corner.position));
    out.own_rect = record.clip;
    out.own_box = own_box.rect;
    out.own_radius = own_box.radius;
    out.rare = vec4u(record.chain, record.chain_length, larger.texture_size, record.extras);
    if el_has(record.flags, EL_HAS_EXTRAS) {
        out.uv_and_depth = vec3f(corner.uv, corner.depth);
        out.rare.y |= corner.frame << EL_FRAME_SHIFT;
        if record.custom_data != EL_NONE {
            out.custom = el_floats(record.custom_data + corner.index);
        }
    }
    return out;
}
