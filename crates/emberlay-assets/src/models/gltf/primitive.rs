//! A glTF mesh's primitives as parts.

use emberlay::{
    MeshData,
    model::{Influence, Joint, MorphOffset, MorphTarget, Skin},
};
use glam::Vec3;

use super::{
    super::{from_linear, mirror},
    Gltf,
    json::{Attributes, Integer, Primitive},
};
use crate::{Error, Level};

// A primitive's modes. The lower ones are points and lines.
const TRIANGLES: usize = 4;
const TRIANGLE_STRIP: usize = 5;
const TRIANGLE_FAN: usize = 6;

/// Where and how a node shows a mesh.
pub(super) struct MeshInstance<'a> {
    /// The node's index in the model.
    pub place: usize,
    pub joints: Option<&'a [Joint]>,
    pub morph_weights: &'a [f32],
}

impl Gltf<'_, '_> {
    pub(super) fn add_part(&mut self, primitive: &Primitive, instance: &MeshInstance) -> Result<(), Error> {
        let file = self.file;
        self.reader.reserve_part()?;
        let find = |name| primitive.attributes.get(name).copied();
        let mode = primitive.mode.map_or(TRIANGLES, |mode| mode.0);
        let (Some(positions), TRIANGLES..=TRIANGLE_FAN) = (find("POSITION"), mode) else {
            self.reader.note(Level::Dropped, "points and lines are not drawn");
            return Ok(());
        };
        let vertices = file.count(positions)?;
        let corners = file.count(primitive.indices.unwrap_or(positions))?;
        self.reader.reserve(vertices, if mode == TRIANGLES { corners / 3 } else { corners })?;
        self.reader.reserve(instance.joints.map_or(0, <[_]>::len), 0)?;
        self.reader.reserve_morph_targets(primitive.targets.len(), vertices)?;

        let mut data = MeshData::default();
        data.positions = file.floats(positions)?.into_iter().map(mirror).collect();
        data.normals = self.attribute(find("NORMAL"), vertices, mirror)?;
        if let Some(colors) = find("COLOR_0") {
            self.check_count(colors, vertices)?;
            data.colors = file.colors(colors)?.into_iter().map(|color| from_linear(color).to_rgba8()).collect();
        }
        let corners = primitive.indices.map_or_else(|| Ok((0..vertices as u32).collect()), |all| file.indices(all))?;
        data.indices = triangles(mode, corners);

        let mut part = self.with_material(data, primitive)?;
        part.node = Some(instance.place);
        if let (Some(joints), Some(_)) = (instance.joints, find("WEIGHTS_0")) {
            let skin = part.skin.insert(Skin::default());
            skin.joints = joints.to_vec();
            skin.influences = self.influences(&primitive.attributes, vertices)?;
        }
        for (index, offsets) in primitive.targets.iter().enumerate() {
            let mut target = MorphTarget::default();
            target.weight = instance.morph_weights.get(index).copied().unwrap_or(0.0);
            target.offsets = self.morph_offsets(offsets, vertices)?;
            part.morph_targets.push(target);
        }
        self.model.parts.push(part);
        Ok(())
    }

    /// The four strongest joints of each vertex.
    fn influences(&mut self, attributes: &Attributes, vertices: usize) -> Result<Vec<Influence>, Error> {
        /// Each set has four joints.
        const MAX_JOINT_SETS: usize = 8;

        let mut influences = vec![Influence::default(); vertices];
        let mut drops_some = false;
        for set in 0..MAX_JOINT_SETS {
            let read =
                |name| self.attribute::<_, 4>(attributes.get(&format!("{name}_{set}")).copied(), vertices, |four| four);
            for ((influence, joints), weights) in influences.iter_mut().zip(read("JOINTS")?).zip(read("WEIGHTS")?) {
                for (joint, weight) in joints.into_iter().zip(weights) {
                    let kept = influence.weights;
                    let weakest = (0..4).min_by(|&a, &b| kept[a].total_cmp(&kept[b])).unwrap_or(0);
                    drops_some |= weight.min(kept[weakest]) > 0.0;
                    if weight > kept[weakest] {
                        influence.joints[weakest] = joint as u16;
                        influence.weights[weakest] = weight;
                    }
                }
            }
        }
        if drops_some {
            self.reader.note(Level::Approximated, "only the four strongest joints move a vertex");
        }
        Ok(influences)
    }

    fn morph_offsets(&self, target: &Attributes, vertices: usize) -> Result<Vec<MorphOffset>, Error> {
        let read = |name| self.attribute(target.get(name).copied(), vertices, mirror);
        let positions = read("POSITION")?;
        let normals = read("NORMAL")?;
        let offset = |vertex: usize| {
            let [position, normal] = [&positions, &normals].map(|all| all.get(vertex).copied().unwrap_or_default());
            (position != Vec3::ZERO || normal != Vec3::ZERO).then_some(MorphOffset {
                vertex: vertex as u32,
                position,
                normal,
            })
        };
        Ok((0..vertices).filter_map(offset).collect())
    }

    /// One value for each vertex or instance, or none.
    pub(super) fn attribute<T, const N: usize>(
        &self,
        accessor: Option<Integer>,
        count: usize,
        convert: impl Fn([f32; N]) -> T,
    ) -> Result<Vec<T>, Error> {
        let Some(accessor) = accessor else { return Ok(Vec::new()) };
        self.check_count(accessor, count)?;
        Ok(self.file.floats(accessor)?.into_iter().map(convert).collect())
    }

    fn check_count(&self, accessor: Integer, count: usize) -> Result<(), Error> {
        if self.file.count(accessor)? != count {
            return Err(self
                .reader
                .invalid(format_args!("accessor {accessor} must have {count} elements, as those beside it do")));
        }
        Ok(())
    }
}

fn triangles(mode: usize, mut corners: Vec<u32>) -> Vec<u32> {
    let threes = corners.array_windows();
    match mode {
        TRIANGLE_STRIP => {
            threes.enumerate().flat_map(|(n, &[a, b, c])| if n % 2 == 0 { [a, b, c] } else { [a, c, b] }).collect()
        }
        TRIANGLE_FAN => threes.flat_map(|&[_, b, c]| [corners[0], b, c]).collect(),
        _ => {
            corners.truncate(corners.len() / 3 * 3);
            corners
        }
    }
}
