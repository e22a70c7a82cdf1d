// Strips: rows of sections with no indices. A strip's vertex is numbered 2 * section + side.

// The vertices of the triangle that a pulled vertex belongs to, that vertex's first. Six are pulled for each segment,
// in the order of `Section::TRIANGLES`.
fn el_strip_triangle(vertex: u32) -> vec3u {
    let corners = (vec3u(vertex) + vec3u(0u, 1u, 2u)) % 3u;
    let is_second = vertex % EL_VERTICES_PER_QUAD >= 3u;
    let second = vec3u(2u) - corners + 3u * (corners / 2u);
    return 2u * (vertex / EL_VERTICES_PER_QUAD) + select(corners, second, is_second);
}

// Whether the segment of a pulled vertex lies within a strip, and not between two.
fn el_strip_joins(record: ElRecord, vertex: u32) -> bool {
    let next = el_read_section(record.primitives + EL_SECTION_TEXELS * (vertex / EL_VERTICES_PER_QUAD + 1u));
    return !el_is_set(next.depth_and_flags, EL_SECTION_STARTS);
}

// As `Section::vertices` has it.
fn el_strip_vertex(record: ElRecord, vertex: u32) -> ElVertex {
    let section = el_read_section(record.primitives + EL_SECTION_TEXELS * (vertex / 2u));
    let flags = section.depth_and_flags & EL_FRAME_BITS;
    let is_first = vertex % 2u == 0u;
    let on_middle = is_first && el_is_set(flags, EL_SECTION_FROM_MIDDLE);
    var beyond = 0.0;
    var edge = vec2f(1.0);
    if !el_is_set(flags, EL_SECTION_HARD) {
        let apex = flags >> EL_SECTION_APEX_SHIFT;
        let to_other_side = select(f32(apex) / f32(EL_SECTION_APEX_STEPS - apex), 1.0, apex == 0u);
        edge = section.edge * select(vec2f(1.0, 0.0), vec2f(select(0.0, 0.5, on_middle), to_other_side), is_first);
        beyond = 0.5 / max(section.edge - 1.0, 1.0);
    }
    let v = select(-beyond, 1.0 + beyond, is_first != el_is_set(flags, EL_SECTION_MIRRORED));
    let position = bitcast<vec2f>(section.center) + bitcast<vec2f>(section.up) * select(1.0, -1.0, is_first);
    // Infinity stands for all that is not finite, since a GPU need not keep a NaN through arithmetic.
    let bits = select(vec2u(0x7f800000u), bitcast<vec2u>(position), el_finite(vec4u(section.center, section.up)));
    return ElVertex(
        vec3u(bits, section.depth_and_flags & ~EL_FRAME_BITS),
        section.color,
        vec2f(section.u, select(v, 0.5, on_middle)),
        edge,
    );
}
