// The frame's data texture, and the way from a vertex to its draw. `data.rs` and `encode/` write what this reads.
// Every name begins with `el`, so that none meets a name in a custom material.

struct ElTables {
    // For each block of vertices, the draw that holds its first one.
    blocks: u32,
    // Each draw's first vertex.
    starts: u32,
    records: u32,
    unused: u32,
}

@group(0) @binding(0) var<uniform> el_tables: ElTables;
@group(0) @binding(1) var el_data: texture_2d<u32>;

const EL_NONE = 0xffffffffu;
const EL_ROW = 2048u;
const EL_BLOCK = 512u;
const EL_RECORD_TEXELS = 9u;
// Beyond the far plane, so that its primitive is dropped.
const EL_NOWHERE = vec4f(0.0, 0.0, 2.0, 1.0);

// A record's flags.
const EL_SPRITES = 1u;
const EL_TEXTURE_FRAMES = 2u;
const EL_RADIAL = 4u;
const EL_ADDITIVE = 8u;
const EL_BLENDS_LINEAR = 16u;
const EL_CLAMPS = 32u;
const EL_TRANSLUCENT = 64u;
// Six texels before the chain hold three fades; see `Fade` in `encode/links.rs`.
const EL_FADES = 128u;

fn el_texel(address: u32) -> vec4u {
    return textureLoad(el_data, vec2u(address % EL_ROW, address / EL_ROW), 0);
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

fn el_has(flags: u32, flag: u32) -> bool {
    return (flags & flag) != 0u;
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
    return all((bits & vec4u(0x7f800000u)) != vec4u(0x7f800000u));
}

struct ElRecord {
    transform: mat2x2f,
    translation: vec2f,
    opacity: f32,
    flags: u32,
    clip: vec4f,
    tint: vec4f,
    // The sprites, or the indices.
    primitives: u32,
    vertices: u32,
    // For sprites, the bits of the width below which their edges are anti-aliased.
    vertex_count: u32,
    custom_data: u32,
    // A view, or with `EL_TEXTURE_FRAMES` an array of them.
    texture: u32,
    frames: vec2u,
    chain: vec2u,
    uv_transform: mat2x2f,
    uv_translation: vec2f,
    extras: u32,
    // The origin and size of the picture that it is drawn into.
    picture: vec4f,
    // Which of its geometry's vertices this is: six for each sprite, or one for each index.
    vertex: u32,
}

fn el_record(vertex: u32) -> ElRecord {
    var low = el_word(el_tables.blocks, vertex / EL_BLOCK);
    var high = el_word(el_tables.blocks, vertex / EL_BLOCK + 1u);
    while low < high {
        let middle = (low + high + 1u) / 2u;
        if el_word(el_tables.starts, middle) <= vertex { low = middle; } else { high = middle - 1u; }
    }
    let at = el_tables.records + low * EL_RECORD_TEXELS;
    let placing = el_texel(at + 1u);
    let geometry = el_texel(at + 4u);
    let material = el_texel(at + 5u);
    let rest = el_texel(at + 7u);
    return ElRecord(
        el_matrix(el_floats(at)), bitcast<vec2f>(placing.xy), bitcast<f32>(placing.z), placing.w,
        el_floats(at + 2u), el_floats(at + 3u),
        geometry.x, geometry.y, geometry.z, geometry.w,
        material.x, el_halves(material.y), material.zw,
        el_matrix(el_floats(at + 6u)), bitcast<vec2f>(rest.xy), rest.z,
        el_floats(at + 8u), vertex + rest.w,
    );
}

fn el_clip_position(record: ElRecord, position: vec2f) -> vec4f {
    let share = (position - record.picture.xy) / record.picture.zw;
    return vec4f(share.x * 2.0 - 1.0, 1.0 - share.y * 2.0, 0.0, 1.0);
}

// The indices of the triangle that the record's vertex belongs to, its own first.
fn el_triangle(record: ElRecord) -> vec3u {
    let own = record.vertex % 3u;
    let first = record.vertex - own;
    return vec3u(
        el_word(record.primitives, record.vertex),
        el_word(record.primitives, first + (own + 1u) % 3u),
        el_word(record.primitives, first + (own + 2u) % 3u),
    );
}

// The change of a value for a pixel to the right and a pixel down, from its change along two edges.
fn el_slope(edges: mat2x2f, changes: mat2x2f) -> mat2x2f {
    let adjugate = mat2x2f(edges[1].y, -edges[0].y, -edges[1].x, edges[0].x);
    return changes * adjugate * (1.0 / determinant(edges));
}
