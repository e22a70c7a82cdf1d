// The frame's data texture, and the way from a vertex to its draw.
// `layout/mod.rs` declares the flags, the stored structs and their `el_read_` functions for all of these files.
// Every name begins with `el`, so that none meets a name in a custom material.

// The flags that the pipeline's draws may have, and those that all of them have. The compiler drops the code for what
// they rule out, and with it the varyings, which are most of what a small sprite costs.
override EL_POSSIBLE_FLAGS = 0xffffffffu;
override EL_CERTAIN_FLAGS = 0u;
override EL_DRAWS_COPIES = true;

@group(0) @binding(0) var<uniform> el_call: array<vec4u, EL_CALL_TEXELS>;
@group(0) @binding(1) var el_data: texture_2d<u32>;

// A position beyond the far plane, whose primitive is dropped.
const EL_NOWHERE = vec4f(0.0, 0.0, 2.0, 1.0);

fn el_texel(address: u32) -> vec4u {
    return textureLoad(el_data, vec2u(address % EL_DATA_WIDTH, address / EL_DATA_WIDTH), 0);
}

fn el_floats(address: u32) -> vec4f {
    return bitcast<vec4f>(el_texel(address));
}

// An entry of the array of words that starts at `address`.
fn el_word(address: u32, index: u32) -> u32 {
    let texel = el_texel(address + index / 4u);
    let pair = select(texel.xy, texel.zw, (index & 2u) != 0u);
    return select(pair.x, pair.y, (index & 1u) != 0u);
}

fn el_is_set(word: u32, bit: u32) -> bool {
    return (word & bit) != 0u;
}

fn el_may_have(flag: u32) -> bool {
    return (flag & EL_POSSIBLE_FLAGS) != 0u;
}

// For the flags of a record or a view.
fn el_has(flags: u32, flag: u32) -> bool {
    return (flag & EL_CERTAIN_FLAGS) != 0u || (flags & (flag & EL_POSSIBLE_FLAGS)) != 0u;
}

fn el_halves(word: u32) -> vec2u {
    return vec2u(word & 0xffffu, word >> 16u);
}

fn el_bytes(word: u32) -> vec4f {
    return vec4f((vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;
}

fn el_matrix(columns: vec4f) -> mat2x2f {
    return mat2x2f(columns.xy, columns.zw);
}

// By the bits, because a compiler may assume that no float is NaN.
fn el_finite(bits: vec4u) -> bool {
    let exponent = vec4u(0x7f800000u);
    return all((bits & exponent) != exponent);
}

// The record of the draw that a vertex of the frame belongs to.
fn el_find_record(vertex: u32) -> ElRecord {
    let tables = el_call_call_header(0u);
    var low = el_word(tables.blocks, vertex / EL_VERTICES_PER_BLOCK);
    var high = el_word(tables.blocks, vertex / EL_VERTICES_PER_BLOCK + 1u);
    while low < high {
        let middle = (low + high + 1u) / 2u;
        if el_word(tables.starts, middle) <= vertex { low = middle; } else { high = middle - 1u; }
    }
    return el_read_record(tables.records + low * EL_RECORD_TEXELS);
}

fn el_clip_position(position: vec2f) -> vec4f {
    let picture = el_call_call_header(0u).picture;
    let share = (position - picture.xy) / picture.zw;
    return vec4f(share.x * 2.0 - 1.0, 1.0 - share.y * 2.0, 0.0, 1.0);
}

// The indices of the triangle that a vertex of the record's geometry belongs to, that vertex's first.
fn el_triangle(record: ElRecord, vertex: u32) -> vec3u {
    let own = vertex % 3u;
    let first = vertex - own;
    return vec3u(
        el_word(record.primitives, vertex),
        el_word(record.primitives, first + (own + 1u) % 3u),
        el_word(record.primitives, first + (own + 2u) % 3u),
    );
}

// The change of a value for a pixel to the right and a pixel down, from its change along two edges.
fn el_slope(edges: mat2x2f, changes: mat2x2f) -> mat2x2f {
    let adjugate = mat2x2f(edges[1].y, -edges[0].y, -edges[1].x, edges[0].x);
    return changes * adjugate * (1.0 / determinant(edges));
}
