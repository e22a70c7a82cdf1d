//! Images and meshes that the library makes itself. Files name them as `"builtin:dot"` or `"builtin:cube"`.
//!
//! Each is made when it is first asked for, and then shared. [`Resources`](crate::Resources) always has them.
//!
//! ```
//! let star = emberlay::builtin::image("builtin:star").unwrap();
//! assert_eq!(star.size().x, 128);
//! ```

mod images;
mod maps;
mod meshes;
mod sprites;

use std::sync::OnceLock;

use self::{images::IMAGES, meshes::MESHES};
use crate::{Image, Mesh};

/// The image of this name, with its `builtin:`.
pub fn image(name: &str) -> Option<Image> {
    static MADE: [OnceLock<Option<Image>>; IMAGES.len()] = [const { OnceLock::new() }; IMAGES.len()];
    let index = image_names().position(|known| known == name)?;
    MADE[index].get_or_init(|| IMAGES[index].draw()).clone()
}

/// The mesh of this name, with its `builtin:`. They have the sizes of Unity's primitives.
pub fn mesh(name: &str) -> Option<Mesh> {
    static MADE: [OnceLock<Option<Mesh>>; MESHES.len()] = [const { OnceLock::new() }; MESHES.len()];
    let index = mesh_names().position(|known| known == name)?;
    MADE[index].get_or_init(|| Mesh::new((MESHES[index].build)()).ok()).clone()
}

/// Every name that [`image`] knows.
pub fn image_names() -> impl Iterator<Item = &'static str> {
    IMAGES.iter().map(|recipe| recipe.name)
}

/// Every name that [`mesh`] knows.
pub fn mesh_names() -> impl Iterator<Item = &'static str> {
    MESHES.iter().map(|recipe| recipe.name)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::Resources;

    #[test]
    fn empty_resources_have_every_name_and_no_other() {
        let resources = Resources::default();
        assert!(image_names().all(|name| resources.image(&name.into()).is_ok()));
        assert!(mesh_names().all(|name| resources.mesh(&name.into()).is_ok()));
        assert!(resources.image(&"dot".into()).is_err() && resources.image(&"builtin:cube".into()).is_err());
    }

    #[test]
    fn meshes_have_unitys_sizes_and_face_their_normals() {
        let sizes = [[1, 1, 0], [10, 0, 10], [1, 1, 1], [1, 1, 1], [1, 2, 1], [1, 2, 1]];
        for (name, size) in mesh_names().zip(sizes) {
            let mesh = mesh(name).unwrap();
            let data = mesh.data();
            let reach = data.positions.iter().fold(Vec3::ZERO, |reach, position| reach.max(position.abs()));
            assert!((2.0 * reach).abs_diff_eq(size.map(|side| side as f32).into(), 1e-5), "{name}");
            for corners in data.indices.as_chunks::<3>().0 {
                let [a, b, c] = corners.map(|index| data.positions[index as usize]);
                assert!((c - a).cross(b - a).dot(data.normals[corners[0] as usize]) > -1e-7, "{name}");
            }
        }
    }
}
