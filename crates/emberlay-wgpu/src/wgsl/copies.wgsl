// Turns copies of meshes into triangles, as `Geometry::copy_face` and `CopyFace::vertices` do. The twins of these
// functions are in emberlay-particles, where `copies/outline.rs` explains how an outline is anti-aliased.

// From a mesh's space to pixels from the anchor, and to depth.
struct ElProjection {
    axes: mat3x3f,
    origin: vec3f,
    // 0 with no perspective.
    eye_distance: f32,
}

fn el_project(projection: ElProjection, point: vec3f) -> vec3f {
    let place = projection.axes * point + projection.origin;
    let eye = projection.eye_distance;
    if eye == 0.0 {
        return place;
    }
    return vec3f(place.xy * (eye / max(place.z + eye, eye / EL_MAX_ZOOM)), place.z);
}

fn el_perp_dot(first: vec2f, second: vec2f) -> f32 {
    return first.x * second.y - first.y * second.x;
}

fn el_greatest(values: vec3f) -> f32 {
    return max(max(values.x, values.y), values.z);
}

fn el_winding(first: vec2f, second: vec2f) -> f32 {
    let area = el_perp_dot(first, second);
    let sides = max(abs(first), abs(second));
    return select(0.0, sign(area), abs(area) > EL_EDGE_ON * max(sides.x, sides.y));
}

struct ElSurroundings {
    is_outline: bool,
    start: vec2f,
    end: vec2f,
    winding: f32,
    clearance: f32,
    // The addresses of two spokes.
    nearest: vec2u,
}

fn el_surroundings(spokes: u32, projection: ElProjection, at: vec2f, fan: u32, face_winding: f32) -> ElSurroundings {
    var found: ElSurroundings;
    found.winding = select(face_winding, -face_winding, el_is_set(fan, EL_FAN_REVERSED));
    found.clearance = EL_FAR;
    let count = fan & EL_FAN_COUNT;
    if count < 2u {
        return found;
    }
    let first = spokes + (fan >> EL_FAN_FIRST_SHIFT);
    let last = first + count - 1u;
    let first_way = el_project(projection, el_read_spoke(first).end).xy - at;
    let last_way = el_project(projection, el_read_spoke(last).end).xy - at;
    let wraps = el_is_set(fan, EL_FAN_CLOSED) && el_winding(last_way, first_way) == found.winding;
    var way = first_way;
    var was_shown = wraps;
    var changes = 0u;
    for (var spoke = first; spoke <= last; spoke++) {
        var next_way = select(last_way, first_way, spoke == last);
        if spoke + 1u < last {
            next_way = el_project(projection, el_read_spoke(spoke + 1u).end).xy - at;
        }
        let is_shown = select(el_winding(way, next_way) == found.winding, wraps, spoke == last);
        if is_shown != was_shown {
            if is_shown { found.start = way; } else { found.end = way; }
            changes++;
        }
        let area = el_perp_dot(way, next_way);
        let clearance = area * area / dot(next_way - way, next_way - way);
        if is_shown && clearance * EL_CLEARLY_BETTER < found.clearance {
            found.clearance = clearance;
            found.nearest = vec2u(spoke, select(spoke + 1u, first, spoke == last));
        }
        was_shown = is_shown;
        way = next_way;
    }
    found.is_outline = changes == 2u;
    return found;
}

// `inward` is the sum of the two edges' normals.
fn el_mitre(inward: vec2f, edge_length: f32) -> vec2f {
    let mitre = -inward / max(dot(inward, inward), EL_EDGE_ON);
    let reach = EL_REACH * min(edge_length, 1.0);
    return mitre * (reach / max(length(mitre), reach));
}

struct ElEdgeRamp {
    inward: vec2f,
    values: vec3f,
}

struct ElEdgeRamps {
    first: ElEdgeRamp,
    second: ElEdgeRamp,
}

fn el_ramp_weight(ramp: ElEdgeRamp) -> f32 {
    return 1.0 / (ramp.values.x * ramp.values.y * ramp.values.z);
}

fn el_ramp_weight_beside(ramp: ElEdgeRamp, other: ElEdgeRamp) -> f32 {
    let gain = el_greatest(min(other.values, vec3f(1.0)) - ramp.values);
    return max(gain - EL_ON_OUTLINE, 0.0) * el_ramp_weight(ramp);
}

// `offsets` lead from a point on the edge to the face's corners.
fn el_consider(ramps: ElEdgeRamps, offsets: mat3x2f, way: vec2f, inward: vec2f, is_concave: bool) -> ElEdgeRamps {
    let depths = inward * offsets;
    let least = select(vec3f(0.0), max(-way * offsets, vec3f(0.0)), is_concave);
    var chosen = ramps;
    if all(depths >= least - EL_ON_OUTLINE) {
        var ramp = ElEdgeRamp(inward, depths + 0.5);
        if el_ramp_weight(ramp) > el_ramp_weight(ramps.first) * EL_CLEARLY_BETTER {
            chosen.first = ramp;
            ramp = ramps.first;
        }
        if el_ramp_weight_beside(ramp, chosen.first) > el_ramp_weight_beside(ramps.second, chosen.first) * EL_CLEARLY_BETTER {
            chosen.second = ramp;
        }
    }
    return chosen;
}

fn el_extent(mesh: ElMeshHeader, projection: ElProjection) -> vec2f {
    let middle = el_project(projection, mesh.center).xy;
    let x = (el_project(projection, mesh.center + vec3f(mesh.half_size.x, 0.0, 0.0)).xy - middle) * 2.0;
    let y = (el_project(projection, mesh.center + vec3f(0.0, mesh.half_size.y, 0.0)).xy - middle) * 2.0;
    let z = (el_project(projection, mesh.center + vec3f(0.0, 0.0, mesh.half_size.z)).xy - middle) * 2.0;
    let squares = dot(x, x) + dot(y, y) + dot(z, z);
    let area = length(vec3f(el_perp_dot(x, y), el_perp_dot(y, z), el_perp_dot(z, x)));
    let greatest = (sqrt(squares + 2.0 * area) + sqrt(max(squares - 2.0 * area, 0.0))) / 2.0;
    return vec2f(area / max(greatest, EL_EDGE_ON), greatest);
}

fn el_thin_strength(share: f32) -> f32 {
    let least = min(share, 0.5);
    return 4.0 * least * (1.0 - least);
}

fn el_area(corners: mat3x2f) -> f32 {
    return el_perp_dot(corners[1] - corners[0], corners[2] - corners[0]);
}

struct ElFeathered {
    is_turned_over: bool,
    shifts: mat3x2f,
    ramps: ElEdgeRamps,
    strength: f32,
    ramp_strength: f32,
}

fn el_feathered(mesh: ElMeshHeader, projection: ElProjection, corners: mat3x2f, fans: vec3u, winding: f32) -> ElFeathered {
    let no_ramp = ElEdgeRamp(vec2f(0.0), vec3f(EL_FAR));
    var face = ElFeathered(false, mat3x2f(), ElEdgeRamps(no_ramp, no_ramp), 1.0, 1.0);
    if mesh.spokes == EL_NONE {
        return face;
    }
    // The three corners, and then two neighbours of a cramped one. One loop serves both, so the shader stays small.
    var cramped: ElSurroundings;
    cramped.clearance = 0.5 * 0.5;
    var visits = 3u;
    var spans_mesh = true;
    for (var visit = 0u; visit < visits; visit++) {
        let is_corner = vec3u(visit) == vec3u(0u, 1u, 2u);
        var at = corners * vec3f(is_corner);
        var fan = select(select(fans.z, fans.y, is_corner.y), fans.x, is_corner.x);
        if visit >= 3u {
            let spoke = el_read_spoke(select(cramped.nearest.y, cramped.nearest.x, visit == 3u));
            at = el_project(projection, spoke.end).xy;
            fan = spoke.fan;
        }
        let around = el_surroundings(mesh.spokes, projection, at, fan, select(winding, cramped.winding, visit >= 3u));
        spans_mesh = spans_mesh && around.is_outline;
        if around.is_outline {
            let start = normalize(around.start);
            let end = normalize(around.end);
            let first = vec2f(-start.y, start.x) * around.winding;
            let second = vec2f(end.y, -end.x) * around.winding;
            let mitre = el_mitre(first + second, max(length(around.start), length(around.end)));
            face.shifts += mat3x2f(mitre * f32(is_corner.x), mitre * f32(is_corner.y), mitre * f32(is_corner.z));
            let offsets = corners - mat3x2f(at, at, at);
            let is_concave = el_perp_dot(start, end) * around.winding < 0.0;
            face.ramps = el_consider(el_consider(face.ramps, offsets, start, first, is_concave), offsets, end, second, is_concave);
        } else if visit < 3u && around.clearance * EL_CLEARLY_BETTER < cramped.clearance {
            cramped = around;
            visits = 5u;
        }
    }
    let extent = el_extent(mesh, projection);
    let growth = el_area(corners + face.shifts) / el_area(corners);
    face.is_turned_over = growth <= 0.0;
    face.strength = el_thin_strength(extent.x / (1.0 + extent.x)) * min(extent.y, 1.0);
    face.ramp_strength = select(face.strength, min(face.strength, el_thin_strength(1.0 / growth)), spans_mesh);
    return face;
}

// `own` is 1 for the corner and 0 for the others.
fn el_ramp_value(face: ElFeathered, ramp: ElEdgeRamp, own: vec3f) -> f32 {
    let value = dot(ramp.values, own) + dot(ramp.inward, face.shifts * own);
    return select(value * face.ramp_strength, face.strength, all(ramp.inward == vec2f(0.0)));
}

// The shares of a face's two edges by which a shift continues the texture.
fn el_overhang(edges: mat2x2f, shift: vec2f) -> vec2f {
    let shares = vec2f(el_perp_dot(shift, edges[1]), el_perp_dot(edges[0], shift)) / determinant(edges);
    let excess = max(max(abs(shares.x), abs(shares.y)) / EL_MAX_OVERHANG, 1.0);
    return shares / (excess * excess);
}

fn el_tinted(color: u32, tint: u32) -> u32 {
    let places = vec4u(0u, 8u, 16u, 24u);
    let bytes = ((((vec4u(color) >> places) & vec4u(255u)) * ((vec4u(tint) >> places) & vec4u(255u)) + 127u) / 255u) << places;
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

fn el_copy_corner(record: ElRecord, vertex: u32) -> ElCorner {
    var corner: ElCorner;
    let header = el_read_copies_header(record.vertices);
    let vertices_per_copy = record.vertex_count_or_smooth_below;
    corner.index = vertex / vertices_per_copy;
    var face = vertex % vertices_per_copy / 3u;
    var sides = header.sides;
    if sides == EL_BACK_THEN_FRONT {
        let faces_per_pass = vertices_per_copy / 6u;
        sides = select(EL_BACK_SIDE, EL_FRONT_SIDE, face >= faces_per_pass);
        face %= faces_per_pass;
    }
    let copy = el_read_mesh_copy(record.primitives + EL_MESH_COPY_TEXELS * corner.index);
    let mesh = el_read_mesh_header(header.meshes + EL_MESH_HEADER_TEXELS * min(copy.mesh, header.mesh_count - 1u));
    let is_finite = el_finite(vec4u(copy.x, copy.origin.x)) && el_finite(vec4u(copy.y, copy.origin.y))
        && el_finite(vec4u(copy.z, copy.origin.z));
    if !is_finite || copy.mesh >= header.mesh_count || face >= mesh.face_count {
        return corner;
    }

    let axes = mat3x3f(bitcast<vec3f>(copy.x), bitcast<vec3f>(copy.y), bitcast<vec3f>(copy.z));
    let origin = bitcast<vec3f>(copy.origin);
    let anchor = select(header.eye.xy, origin.xy, header.eye.z == 0.0);
    let pixels = mat3x3f(vec3f(record.transform[0], 0.0), vec3f(record.transform[1], 0.0), vec3f(0.0, 0.0, 1.0));
    let projection = ElProjection(pixels * axes, pixels * (origin - vec3f(anchor, 0.0)), -header.eye.z);
    let at = mesh.vertices + EL_INSTANCED_VERTEX_TEXELS * el_read_instanced_face(mesh.faces + face).corners;
    let a = el_read_instanced_vertex(at.x);
    let b = el_read_instanced_vertex(at.y);
    let c = el_read_instanced_vertex(at.z);
    let places = mat3x3f(el_project(projection, a.position), el_project(projection, b.position), el_project(projection, c.position));
    let corners = mat3x2f(places[0].xy, places[1].xy, places[2].xy);
    let edges = mat2x2f(corners[1] - corners[0], corners[2] - corners[0]);
    let winding = el_winding(edges[0], edges[1]);
    let is_mirrored = (determinant(axes) < 0.0) != (determinant(record.transform) < 0.0);
    if winding == 0.0 || !el_is_set(sides, select(EL_BACK_SIDE, EL_FRONT_SIDE, (winding < 0.0) == is_mirrored)) {
        return corner;
    }

    let feathered = el_feathered(mesh, projection, corners, vec3u(a.fan, b.fan, c.fan), winding);
    let shifts = feathered.shifts;
    let moved = corners + shifts;
    let overhangs = mat3x2f(el_overhang(edges, shifts[0]), el_overhang(edges, shifts[1]), el_overhang(edges, shifts[2]));
    let uvs = mat3x2f(a.uv, b.uv, c.uv) + mat2x2f(b.uv - a.uv, c.uv - a.uv) * overhangs;
    var region = vec4f(0.0, 0.0, 1.0, 1.0);
    if copy.frame < header.region_count {
        region = el_floats(header.regions + copy.frame);
    }
    let size = region.zw - region.xy;
    let is_own = vec3u(vertex % 3u) == vec3u(0u, 1u, 2u);
    let own = vec3f(is_own);
    let ramps = feathered.ramps;
    corner.shows = !feathered.is_turned_over;
    corner.bounds = EL_EVERYWHERE;
    corner.position = record.transform * anchor + record.translation + moved * own;
    corner.uv = region.xy + uvs * own * size;
    corner.uv_per_pixel = el_slope(
        mat2x2f(moved[1] - moved[0], moved[2] - moved[0]),
        mat2x2f((uvs[1] - uvs[0]) * size, (uvs[2] - uvs[0]) * size),
    );
    corner.color = el_tinted(select(select(c.color, b.color, is_own.y), a.color, is_own.x), copy.color);
    corner.edge = vec2f(el_ramp_value(feathered, ramps.first, own), el_ramp_value(feathered, ramps.second, own));
    corner.frame = copy.frame & EL_FRAME_BITS;
    corner.depth = bitcast<f32>((bitcast<u32>((places * own).z) & ~EL_FRAME_BITS) | corner.frame);
    return corner;
}
