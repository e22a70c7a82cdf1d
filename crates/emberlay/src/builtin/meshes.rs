use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3};

use crate::MeshData;

pub(super) struct Recipe {
    pub name: &'static str,
    pub build: fn() -> MeshData,
}

pub(super) const MESHES: [Recipe; 6] = [
    Recipe { name: "builtin:quad", build: || faces(&[(Vec3::X, Vec3::Y)], 1.0, 0.0) },
    Recipe { name: "builtin:plane", build: || faces(&[(Vec3::X, Vec3::Z)], 10.0, 0.0) },
    Recipe { name: "builtin:cube", build: cube },
    Recipe { name: "builtin:sphere", build: || rounded(0.0) },
    Recipe { name: "builtin:cylinder", build: cylinder },
    Recipe { name: "builtin:capsule", build: || rounded(0.5) },
];

/// Segments around a round mesh, and from its equator to a pole: round enough at the size of a particle.
const SIDES: u32 = 20;
const RINGS_PER_HALF: u32 = 6;

struct Corner {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
}

/// Adds cells whose columns run right and whose rows run down, as seen from the front.
fn add_grid(mesh: &mut MeshData, columns: u32, rows: u32, corner: impl Fn(u32, u32) -> Corner) {
    for row in 0..=rows {
        for column in 0..=columns {
            let Corner { position, normal, uv } = corner(column, row);
            let here = mesh.positions.len() as u32;
            mesh.positions.push(position);
            mesh.normals.push(normal);
            mesh.uvs.push(uv);
            if row < rows && column < columns {
                let below = here + columns + 1;
                mesh.indices.extend([here, below, below + 1, here, below + 1, here + 1]);
            }
        }
    }
}

/// Squares, each given by its right and its up, at a distance from the origin.
fn faces(axes: &[(Vec3, Vec3)], side: f32, distance: f32) -> MeshData {
    let mut mesh = MeshData::default();
    for &(right, up) in axes {
        add_grid(&mut mesh, 1, 1, |column, row| {
            let uv = Vec2::new(column as f32, row as f32);
            let normal = up.cross(right);
            Corner { position: normal * distance + (right * (uv.x - 0.5) + up * (0.5 - uv.y)) * side, normal, uv }
        });
    }
    mesh
}

fn cube() -> MeshData {
    let [x, y, z] = Vec3::AXES;
    faces(&[(x, y), (z, y), (-x, y), (-z, y), (x, z), (x, -z)], 1.0, 0.5)
}

/// Turns a profile about the y axis. `ring` gives a ring's radius and height, and its normal in the same terms.
fn add_turned(mesh: &mut MeshData, rows: u32, ring: impl Fn(u32) -> (Vec2, Vec2)) {
    add_grid(mesh, SIDES, rows, |column, row| {
        let uv = Vec2::new(column as f32 / SIDES as f32, row as f32 / rows as f32);
        let (sin, cos) = ((uv.x - 0.5) * TAU).sin_cos();
        let (place, normal) = ring(row);
        let turn = |flat: Vec2| Vec3::new(flat.x * sin, flat.y, -flat.x * cos);
        Corner { position: turn(place), normal: turn(normal), uv }
    });
}

/// Two half spheres whose centres are this far above and below the origin.
fn rounded(offset: f32) -> MeshData {
    let mut mesh = MeshData::default();
    let waist = u32::from(offset > 0.0);
    add_turned(&mut mesh, 2 * RINGS_PER_HALF + waist, |row| {
        let (step, center) = if row <= RINGS_PER_HALF { (row, offset) } else { (row - waist, -offset) };
        let normal = Vec2::from_angle(FRAC_PI_2 * (1.0 - step as f32 / RINGS_PER_HALF as f32));
        (normal / 2.0 + Vec2::Y * center, normal)
    });
    mesh
}

fn cylinder() -> MeshData {
    let mut mesh = MeshData::default();
    let profile = [(0.0, 1.0), (0.5, 1.0), (0.5, -1.0), (0.0, -1.0)].map(Vec2::from);
    for (ends, normal) in profile.windows(2).zip([Vec2::Y, Vec2::X, Vec2::NEG_Y]) {
        add_turned(&mut mesh, 1, |row| (ends[row as usize], normal));
    }
    mesh
}
