//! FBX, binary or text. Whatever its axes and units, a file is read with y up and in metres.

use std::collections::HashMap;

use emberlay::{
    Color, Image, MeshData, Wrap,
    model::{AlphaMode, Animation, Channel, Influence, Joint, ModelData, Node, Part, Property, Skin},
};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec4};

use super::{Reader, mirror, mirror_matrix, mirror_rotation};
use crate::{Error, ErrorKind, Level, limits, resolve};

pub(super) fn read(reader: &mut Reader, bytes: &[u8]) -> Result<ModelData, Error> {
    let options = ufbx::LoadOpts {
        temp_allocator: limited(),
        result_allocator: limited(),
        file_format: ufbx::FileFormat::Fbx,
        ignore_animation: !reader.wants_materials,
        ignore_embedded: !reader.wants_materials,
        clean_skin_weights: true,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        // With these, a node's own translation, rotation and scale say everything.
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| explain(reader, &error))?;
    reader.check_limit(scene.nodes.len(), limits::MODEL_NODES, "nodes")?;

    let mut fbx = Fbx { reader, images: HashMap::new(), model: ModelData::default() };
    // The nodes are listed by depth, so parents come first.
    for node in &scene.nodes {
        fbx.model.nodes.push(placement(node));
        if let Some(mesh) = node.mesh.as_ref().filter(|_| node.visible) {
            mesh.material_parts.iter().try_for_each(|faces| fbx.add_part(node, mesh, faces))?;
        }
    }
    if !scene.blend_deformers.is_empty() {
        fbx.reader.note(Level::Dropped, "blend shapes are not applied");
    }
    if fbx.reader.wants_materials {
        scene.anim_stacks.iter().try_for_each(|take| fbx.add_animation(&scene, take))?;
    }
    Ok(fbx.model)
}

struct Fbx<'a, 'b> {
    reader: &'a mut Reader<'b>,
    /// By the index of their file. Those that failed are there too.
    images: HashMap<u32, Option<Image>>,
    model: ModelData,
}

impl Fbx<'_, '_> {
    fn add_part(&mut self, node: &ufbx::Node, mesh: &ufbx::Mesh, faces: &ufbx::MeshPart) -> Result<(), Error> {
        self.reader.reserve_part()?;
        self.reader.reserve(0, faces.num_triangles)?;
        let (corners, indices) = weld(mesh, faces);
        let deformer = mesh.skin_deformers.first();
        self.reader.reserve(corners.len() + deformer.map_or(0, |deformer| deformer.clusters.len()), 0)?;

        let where_given = |exists: bool| corners.iter().copied().filter(move |_| exists);
        let mut data = MeshData::default();
        data.indices = indices;
        data.positions = corners.iter().map(|&corner| mirror(floats(mesh.vertex_position[corner]))).collect();
        let normals = where_given(mesh.vertex_normal.exists).map(|corner| mesh.vertex_normal[corner]);
        data.normals = normals.map(|normal| mirror(floats(normal))).collect();
        let uvs = where_given(mesh.vertex_uv.exists).map(|corner| mesh.vertex_uv[corner]);
        data.uvs = uvs.map(|uv| Vec2::new(uv.x as f32, 1.0 - uv.y as f32)).collect();
        let colors = where_given(mesh.vertex_color.exists).map(|corner| mesh.vertex_color[corner]);
        data.colors = colors.map(|rgba| color(rgba).to_rgba8()).collect();

        let mut part = Part::new(self.reader.mesh(data)?);
        part.node = Some(index(node));
        part.skin = deformer.and_then(|deformer| skin(deformer, corners.iter().map(|&at| mesh.vertex_indices[at])));
        if let Some(material) = node.materials.get(faces.index as usize).filter(|_| self.reader.wants_materials) {
            let (base, opacity) = (&material.pbr.base_color, &material.pbr.opacity);
            part.image = base.texture.as_ref().map(|texture| self.image(texture)).transpose()?.flatten();
            // A texture takes the colour's place.
            let rgb = if base.has_value && part.image.is_none() { color(base.value_vec4) } else { Color::WHITE };
            part.color = rgb.with_alpha(if opacity.has_value { opacity.value_vec4.x as f32 } else { 1.0 });
            part.alpha = if part.color.a < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque };
        }
        self.model.parts.push(part);
        Ok(())
    }

    fn image(&mut self, texture: &ufbx::Texture) -> Result<Option<Image>, Error> {
        let Some(file) = texture.file_textures.first() else { return Ok(None) };
        let (path, written) = (
            self.reader.path,
            if file.relative_filename.is_empty() { &*file.absolute_filename } else { &*file.relative_filename },
        );
        let image = match self.images.get(&file.file_index) {
            Some(known) => known.clone(),
            None if !file.content.is_empty() => self.reader.embedded_texture(written, &file.content)?,
            None if written.is_empty() => None,
            // The path is often one on the artist's machine, with the texture now lying beside the model.
            None if self.reader.loader.bytes(resolve(path, written)).is_err() => {
                self.reader.texture(path, written.rsplit(['/', '\\']).next().unwrap_or(written))
            }
            None => self.reader.texture(path, written),
        };
        self.images.insert(file.file_index, image.clone());
        let clamps = file.wrap_u == ufbx::WrapMode::Clamp && file.wrap_v == ufbx::WrapMode::Clamp;
        Ok(image.map(|image| image.with_wrap(if clamps { Wrap::Clamp } else { Wrap::Repeat })))
    }

    fn add_animation(&mut self, scene: &ufbx::Scene, take: &ufbx::AnimStack) -> Result<(), Error> {
        let options = ufbx::BakeOpts {
            temp_allocator: limited(),
            result_allocator: limited(),
            trim_start_time: true,
            key_reduction_enabled: true,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &take.anim, options).map_err(|error| explain(self.reader, &error))?;
        let mut animation = Animation::default();
        animation.name = take.element.name.to_string();
        for node in &baked.nodes {
            let moves = node.translation_keys.iter().map(|key| (key.time, mirror(floats(key.value)).extend(0.0)));
            let turns = node.rotation_keys.iter().map(|key| (key.time, rotation(key.value)));
            let sizes = node.scale_keys.iter().map(|key| (key.time, Vec3::from(floats(key.value)).extend(0.0)));
            let properties: [(_, Vec<_>); 3] = [
                (Property::Translation, moves.collect()),
                (Property::Rotation, turns.collect()),
                (Property::Scale, sizes.collect()),
            ];
            for (property, keys) in properties.into_iter().filter(|(_, keys)| !keys.is_empty()) {
                self.reader.reserve_keys(keys.len())?;
                let mut channel = Channel::default();
                (channel.node, channel.property) = (node.typed_id as usize, property);
                (channel.times, channel.values) = keys.into_iter().map(|(time, value)| (time as f32, value)).unzip();
                animation.channels.push(channel);
            }
        }
        // Exporters write an empty take for a still model.
        if !animation.channels.is_empty() {
            self.model.animations.push(animation);
        }
        Ok(())
    }
}

/// Triangulates the faces. It gives one of the mesh's corners for each distinct vertex, and indices into those.
fn weld(mesh: &ufbx::Mesh, faces: &ufbx::MeshPart) -> (Vec<usize>, Vec<u32>) {
    let attributes =
        [&mesh.vertex_indices, &mesh.vertex_normal.indices, &mesh.vertex_uv.indices, &mesh.vertex_color.indices];
    let (mut corners, mut indices, mut known) = (Vec::new(), Vec::new(), HashMap::new());
    let mut triangles = vec![0; 3 * mesh.max_face_triangles];
    for &face in faces.face_indices.iter() {
        let count = mesh.triangulate_face(&mut triangles, mesh.faces[face as usize]);
        for corner in triangles[..3 * count as usize].iter().map(|&corner| corner as usize) {
            indices.push(*known.entry(attributes.map(|values| values.get(corner))).or_insert_with(|| {
                corners.push(corner);
                corners.len() as u32 - 1
            }));
        }
    }
    (corners, indices)
}

fn skin(deformer: &ufbx::SkinDeformer, vertices: impl Iterator<Item = u32>) -> Option<Skin> {
    let joint = |cluster: &ufbx::Ref<ufbx::SkinCluster>| {
        let ufbx::Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 } = cluster.geometry_to_bone;
        let columns = [m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23].map(|number| number as f32);
        let inverse_bind = mirror_matrix(Affine3A::from_cols_array(&columns));
        Some(Joint { node: index(cluster.bone_node.as_ref()?), inverse_bind })
    };
    let influence = |vertex: u32| {
        let vertex = deformer.vertices.get(vertex as usize)?;
        let mut influence = Influence::default();
        // The strongest come first.
        let weights = deformer.weights.get(vertex.weight_begin as usize..)?.iter();
        for (place, share) in weights.take(vertex.num_weights.min(4) as usize).enumerate() {
            (influence.joints[place], influence.weights[place]) = (share.cluster_index as u16, share.weight as f32);
        }
        Some(influence)
    };
    let mut skin = Skin::default();
    skin.joints = deformer.clusters.iter().map(joint).collect::<Option<_>>()?;
    skin.influences = vertices.map(influence).collect::<Option<_>>()?;
    (!skin.joints.is_empty()).then_some(skin)
}

fn placement(source: &ufbx::Node) -> Node {
    let mut node = Node::default();
    node.parent = source.parent.as_ref().map(|parent| index(parent));
    node.translation = mirror(floats(source.local_transform.translation));
    node.rotation = Quat::from_vec4(rotation(source.local_transform.rotation));
    node.scale = floats(source.local_transform.scale).into();
    node
}

fn index(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

fn floats(vector: ufbx::Vec3) -> [f32; 3] {
    [vector.x as f32, vector.y as f32, vector.z as f32]
}

fn rotation(quat: ufbx::Quat) -> Vec4 {
    mirror_rotation([quat.x, quat.y, quat.z, quat.w].map(|number| number as f32))
}

fn color(rgba: ufbx::Vec4) -> Color {
    Color::new(rgba.x as f32, rgba.y as f32, rgba.z as f32, rgba.w as f32)
}

fn limited() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: limits::FBX_MEMORY, ..Default::default() }
}

fn explain(reader: &Reader, error: &ufbx::Error) -> Error {
    match error.type_ {
        ufbx::ErrorType::MemoryLimit | ufbx::ErrorType::OutOfMemory => {
            let message = format!("the model unpacks to more than {} MiB", limits::FBX_MEMORY >> 20);
            Error::new(ErrorKind::TooLarge, reader.path, message)
        }
        _ => reader.invalid(format_args!("this is not a readable FBX file: {}", error.description)),
    }
}
