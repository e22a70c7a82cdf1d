//! An FBX scene as a model to draw. Whatever its axes and units, a file is read with y up and in metres.

use std::collections::HashMap;

use emberlay::model::{
    AnimationClip, Channel, Influence, Joint, ModelData, MorphOffset, MorphTarget, Node, Property, Skin,
};
use glam::{Affine3A, Quat, Vec3, Vec4};

use super::{corners::Corners, explain, floats, limited_memory, load, material::with_material};
use crate::{
    Error, limits,
    models::{Reader, mirror, mirror_matrix, mirror_rotation},
};

pub(in crate::models) fn read(reader: &mut Reader, bytes: &[u8]) -> Result<ModelData, Error> {
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        ignore_animation: !reader.wants_materials,
        ignore_embedded: !reader.wants_materials,
        clean_skin_weights: true,
        target_unit_meters: 1.0,
        // With these, a node's own translation, rotation and scale say everything.
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        ..Default::default()
    };
    let scene = load(reader.path, bytes, options)?;
    reader.check_limit(scene.nodes.len(), limits::MODEL_NODES, "nodes")?;

    let mut builder = ModelBuilder { reader, model: ModelData::default() };
    // The nodes are listed by depth, so parents come first.
    for node in &scene.nodes {
        builder.model.nodes.push(placement(node));
        if let Some(mesh) = node.mesh.as_ref().filter(|_| node.visible) {
            mesh.material_parts.iter().try_for_each(|faces| builder.add_part(node, mesh, faces))?;
        }
    }
    if builder.reader.wants_materials {
        scene.anim_stacks.iter().try_for_each(|take| builder.add_animation(&scene, take))?;
    }
    Ok(builder.model)
}

struct ModelBuilder<'a, 'b> {
    reader: &'a mut Reader<'b>,
    model: ModelData,
}

impl ModelBuilder<'_, '_> {
    fn add_part(&mut self, node: &ufbx::Node, mesh: &ufbx::Mesh, faces: &ufbx::MeshPart) -> Result<(), Error> {
        self.reader.reserve_part()?;
        self.reader.reserve(0, faces.num_triangles)?;
        let (corners, mut data) = Corners::triangulate(mesh, faces);
        let deformer = mesh.skin_deformers.first();
        self.reader.reserve(corners.indices.len() + deformer.map_or(0, |deformer| deformer.clusters.len()), 0)?;
        data.positions.iter_mut().chain(&mut data.normals).for_each(|vector| *vector = mirror(vector.to_array()));

        let material = node.materials.get(faces.index as usize).filter(|_| self.reader.wants_materials);
        let material = material.map(|material| &**material);
        let mut part = with_material(self.reader, data, &corners, material)?;
        part.node = Some(index(node));
        let vertices = || corners.indices.iter().map(|&corner| mesh.vertex_indices[corner]);
        part.skin = deformer.and_then(|deformer| skin(deformer, vertices()));
        self.reader.reserve_morph_targets(blend_channels(mesh).count(), corners.indices.len())?;
        part.morph_targets = blend_channels(mesh).map(|channel| morph_target(channel, vertices())).collect();
        self.model.parts.push(part);
        Ok(())
    }

    fn add_animation(&mut self, scene: &ufbx::Scene, take: &ufbx::AnimStack) -> Result<(), Error> {
        let options = ufbx::BakeOpts {
            temp_allocator: limited_memory(),
            result_allocator: limited_memory(),
            trim_start_time: true,
            key_reduction_enabled: true,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &take.anim, options).map_err(|error| explain(self.reader.path, &error))?;
        let mut animation = AnimationClip::default();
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
                channel.node = node.typed_id as usize;
                channel.property = property;
                (channel.times, channel.values) = keys.into_iter().map(|(time, value)| (time as f32, value)).unzip();
                animation.channels.push(channel);
            }
        }
        self.add_blend_weights(scene, &baked, &mut animation)?;
        // Exporters write an empty take for a still model.
        if !animation.channels.is_empty() {
            self.model.animations.push(animation);
        }
        Ok(())
    }

    fn add_blend_weights(
        &mut self,
        scene: &ufbx::Scene,
        baked: &ufbx::BakedAnim,
        animation: &mut AnimationClip,
    ) -> Result<(), Error> {
        let percentages = baked.elements.iter().filter_map(|element| {
            Some((element.element_id, element.props.iter().find(|prop| *prop.name == *"DeformPercent")?))
        });
        let percentages: HashMap<_, _> = percentages.collect();
        for node in scene.nodes.iter().filter(|node| node.visible && !percentages.is_empty()) {
            for (target, shape) in node.mesh.iter().flat_map(|mesh| blend_channels(mesh)).enumerate() {
                let Some(percentage) = percentages.get(&shape.element.element_id) else { continue };
                self.reader.reserve_keys(percentage.keys.len())?;
                let mut channel = Channel::default();
                channel.node = index(node);
                channel.property = Property::MorphWeight(target);
                channel.times = percentage.keys.iter().map(|key| key.time as f32).collect();
                channel.values = percentage.keys.iter().map(|key| Vec4::splat(key.value.x as f32 / 100.0)).collect();
                animation.channels.extend((!channel.times.is_empty()).then_some(channel));
            }
        }
        Ok(())
    }
}

fn blend_channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| deformer.channels.iter()).map(|channel| &**channel)
}

/// A channel's last shape, without those on the way to it, for these of the mesh's vertices.
fn morph_target(channel: &ufbx::BlendChannel, vertices: impl Iterator<Item = u32>) -> MorphTarget {
    let offset = |(vertex, source): (u32, u32)| {
        let shape = channel.target_shape.as_ref()?;
        let index = ufbx::get_blend_shape_offset_index(shape, source as usize) as usize;
        let position = mirror(floats(*shape.position_offsets.get(index)?));
        let normal = shape.normal_offsets.get(index).map_or(Vec3::ZERO, |&normal| mirror(floats(normal)));
        Some(MorphOffset { vertex, position, normal })
    };
    let mut target = MorphTarget::default();
    target.weight = channel.weight as f32;
    target.offsets = (0..).zip(vertices).filter_map(offset).collect();
    target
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
            influence.joints[place] = share.cluster_index as u16;
            influence.weights[place] = share.weight as f32;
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
    node.name = source.element.name.to_string();
    node.parent = source.parent.as_ref().map(|parent| index(parent));
    node.translation = mirror(floats(source.local_transform.translation));
    node.rotation = Quat::from_vec4(rotation(source.local_transform.rotation));
    node.scale = floats(source.local_transform.scale).into();
    node
}

fn index(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

fn rotation(quat: ufbx::Quat) -> Vec4 {
    mirror_rotation([quat.x, quat.y, quat.z, quat.w].map(|number| number as f32))
}
