//! An effect whose game objects a clip changes, as a tree of nodes with a small effect or an image on each.
//!
//! Each such game object is a *joint*: a node that moves, turns and scales on the screen as the game object does in the view.

use std::{
    collections::{BTreeMap, HashSet},
    rc::Rc,
};

use emberlay::{
    Color, MaterialDesc, Wrap,
    particles::{Effect, Prop, View},
};
use emberlay_scene::desc::{Anchor, EffectDesc, ImageDesc, NodeDesc, NodeSize, SortDesc};
use glam::{Affine3A, EulerRot, Mat2, Mat3, Mat3A, Quat, Vec2, Vec3};

use super::{Screen, node::set_turn_and_scale};
use crate::{
    Cause,
    animation::Snapshot,
    effect::{EffectBuilder, RENDERERS, is_part, tidy},
    source::{GameObject, NodeId},
};

/// An axis with this much of its length along the view's is that axis.
const ALONG_VIEW: f32 = 0.999;

/// What the joints of one effect share.
pub(super) struct Rig<'a> {
    builder: EffectBuilder<'a>,
    view: View,
    pixels_per_unit: f32,
    /// What each node's effect has, besides its path.
    playing: EffectDesc,
    /// The place of each game object in the order of drawing. In a canvas they are drawn in the order of the tree.
    ranks: Option<BTreeMap<NodeId, i32>>,
    /// The joints that a clip turns about another axis than the view's. Their nodes do not turn, and their emitters do.
    turned_in_depth: HashSet<NodeId>,
}

/// Some of the game objects that move with a joint, as one node.
struct Piece {
    node: NodeDesc,
    effect: Option<Effect>,
}

impl<'a> Rig<'a> {
    /// `whole` is the effect of all the builder's members, whose view and scale the pieces take.
    pub fn new(builder: &EffectBuilder<'a>, whole: &Effect, playing: EffectDesc) -> Self {
        let is_in_canvas =
            builder.origin.is_some_and(|origin| builder.hierarchy.ancestry(origin).any(GameObject::is_rect));
        let ranks = (!is_in_canvas).then(|| builder.ranks());
        Self {
            builder: builder.clone(),
            view: whole.view.clone(),
            pixels_per_unit: whole.pixels_per_unit,
            playing,
            ranks,
            turned_in_depth: HashSet::new(),
        }
    }

    fn view_from_effect(&self) -> Mat3 {
        let View { tilt, turn, .. } = self.view;
        Mat3::from_euler(EulerRot::YXZ, turn.to_radians(), tilt.to_radians(), 0.0).transpose()
    }

    /// From a game object's own space, as its fields are now, to the view's.
    fn view_from_local(&self, object: &GameObject) -> Affine3A {
        Affine3A::from_mat3(self.view_from_effect()) * self.builder.effect_from_local(object)
    }

    /// How much larger perspective makes things at a point of the view.
    fn zoom(&self, point: Vec3) -> f32 {
        self.view.distance.map_or(1.0, |distance| distance / (distance + point.z).max(distance / 20.0))
    }

    fn on_screen(&self, point: Vec3) -> Vec2 {
        Vec2::new(point.x, -point.y) * self.pixels_per_unit * self.zoom(point)
    }

    fn effect(&self, members: Vec<&'a GameObject<'a>>) -> Effect {
        EffectBuilder { members, ..self.builder.clone() }
            .build()
            .view(self.view.clone())
            .pixels_per_unit(self.pixels_per_unit)
    }

    fn sort(&self, members: &[&GameObject]) -> Option<SortDesc> {
        let order = members.iter().filter_map(|member| self.ranks.as_ref()?.get(&member.id).copied()).max()?;
        Some(SortDesc::new().order(order).z(tidy((self.view_from_local(members[0]).translation.z * 1e3).round() / 1e3)))
    }
}

/// What a linear map of the view does on the screen, where y runs down.
fn seen_flat(map: Mat3A) -> Mat2 {
    Mat2::from_cols(Vec2::new(map.x_axis.x, -map.x_axis.y), Vec2::new(-map.y_axis.x, map.y_axis.y))
}

fn point(pos: Vec2) -> NodeDesc {
    NodeDesc::new()
        .anchor(Anchor::Center)
        .size(NodeSize::px(0.0, 0.0))
        .pos(pos.map(|it| tidy((it * 1e3).round() / 1e3)))
}

fn has_animated_parts(object: &GameObject) -> bool {
    let is_part = |kind: &str| kind == "ParticleSystem" || RENDERERS.contains(&kind);
    object.components.iter().any(|component| is_part(component.kind) && component.fields.value.is_animated())
}

impl<'a> Screen<'a> {
    /// Whether a clip changes an effect in a way that the node at its origin cannot show.
    pub(super) fn needs_rig(&self, builder: &EffectBuilder) -> bool {
        builder.members.iter().any(|member| match builder.origin == Some(member.id) {
            true => has_animated_parts(member) || self.animations.changes_pose(member.id),
            false => member.is_animated(),
        })
    }

    /// The nodes to put at an effect's origin.
    pub(super) fn rig_nodes(&self, mut rig: Rig<'a>) -> Result<Vec<NodeDesc>, Cause> {
        let members = rig.builder.members.iter().map(|member| member.id);
        rig.turned_in_depth = members.filter(|&member| self.turns_in_depth(&rig, member)).collect();
        let rig = Rc::new(rig);
        let joints = rig.builder.members.iter().filter(|member| self.is_joint(member));
        self.rigs.borrow_mut().extend(joints.map(|joint| (joint.id, rig.clone())));
        self.nodes_on(&rig, None)
    }

    fn is_joint(&self, object: &GameObject) -> bool {
        object.is_animated() || self.animations.animators.iter().any(|animator| animator.object == object.id)
    }

    /// The nearest joint at or above a game object, within its rig.
    fn joint_of(&self, rig: &Rc<Rig<'a>>, id: NodeId) -> Option<NodeId> {
        let rigs = self.rigs.borrow();
        self.hierarchy
            .ancestry(id)
            .map(|above| above.id)
            .find(|id| rigs.get(id).is_some_and(|own| Rc::ptr_eq(own, rig)))
    }

    /// The pieces that move with a joint, or with none, and then the joints next below it.
    fn nodes_on(&self, rig: &Rc<Rig<'a>>, joint: Option<NodeId>) -> Result<Vec<NodeDesc>, Cause> {
        let mut nodes = Vec::new();
        for Piece { mut node, effect } in self.pieces(rig, joint, true) {
            if let (Some(playing), Some(effect)) = (&mut node.effect, effect) {
                let owner = joint.or(rig.builder.origin).or(rig.builder.members.first().map(|first| first.id));
                playing.path = self.playing(self.object(owner.unwrap_or_default()), &effect)?.path;
            }
            nodes.push(node);
        }
        let is_next = |member: &&&GameObject| {
            self.is_joint(member) && member.parent.and_then(|parent| self.joint_of(rig, parent)) == joint
        };
        for next in rig.builder.members.iter().filter(is_next) {
            let node = self.joint_node(rig, next).children(self.nodes_on(rig, Some(next.id))?);
            let is_in_world = rig.ranks.is_some();
            nodes.extend(self.with_motions(vec![node], |animated| is_in_world && animated.id == next.id));
        }
        Ok(nodes)
    }

    /// A joint and those of its pieces that clips may change, if the game object is a joint.
    pub(super) fn joint_snapshot(&self, object: &'a GameObject<'a>) -> Snapshot {
        let Some(rig) = self.rigs.borrow().get(&object.id).cloned() else { return Snapshot::default() };
        let mut snapshot = Snapshot { nodes: vec![self.joint_node(&rig, object)], effects: Vec::new() };
        for Piece { node, effect } in self.pieces(&rig, Some(object.id), rig.turned_in_depth.contains(&object.id)) {
            snapshot.effects.extend(effect.map(|effect| (node.name.clone(), effect)));
            snapshot.nodes.push(node);
        }
        snapshot
    }

    fn joint_name(&self, rig: &Rig, joint: NodeId) -> String {
        // In a canvas the plain name is that of the game object's rectangle.
        format!("{}{}", self.names[&joint], if rig.ranks.is_some() { "" } else { " joint" })
    }

    /// Whether a clip turns a joint with more than sprites on it about another axis than the view's, which no node can.
    fn turns_in_depth(&self, rig: &Rig, joint: NodeId) -> bool {
        let mut axes = self.animations.turned_axes(joint).peekable();
        let is_solid = |below: &GameObject| is_part(below) && below.component("SpriteRenderer").is_none();
        if axes.peek().is_none() || !self.hierarchy.subtree(joint).iter().any(is_solid) {
            return false;
        }
        let object = self.object(joint);
        let own = self.animations.with_neutral_poses(|_, _| true, || rig.view_from_local(object).matrix3);
        // Unity turns about z, then x, and then the parent's y.
        let above =
            own * Mat3A::from_quat(self.animations.with_neutral_poses(|_, _| true, || object.rotation().inverse()));
        axes.any(|axis| if axis == 1 { above.y_axis } else { own.col(axis) }.normalize_or_zero().z.abs() < ALONG_VIEW)
    }

    /// Runs `convert` with the turns and scales that nodes show taken out, but for those of `moving`.
    fn unposed<R>(&self, rig: &Rig, moving: Option<NodeId>, convert: impl FnOnce() -> R) -> R {
        let is_shown_by_node =
            |id, is_turn: bool| Some(id) != moving && !(is_turn && rig.turned_in_depth.contains(&id));
        self.animations.with_neutral_poses(is_shown_by_node, convert)
    }

    /// Where a joint's pivot lies when no clip has moved it. The pieces on it are converted there.
    fn pivot(&self, rig: &Rig, joint: Option<NodeId>) -> Vec2 {
        let place = |joint| rig.on_screen(rig.view_from_local(self.object(joint)).translation.into());
        joint.map_or(Vec2::ZERO, |joint| self.unposed(rig, None, || place(joint)))
    }

    fn joint_node(&self, rig: &Rc<Rig<'a>>, object: &GameObject) -> NodeDesc {
        let outer = object.parent.and_then(|parent| self.joint_of(rig, parent));
        let posed = self.unposed(rig, Some(object.id), || rig.view_from_local(object));
        let unposed = self.unposed(rig, None, || rig.view_from_local(object));
        let mut node = point(rig.on_screen(posed.translation.into()) - self.pivot(rig, outer));
        let change = posed.matrix3 * unposed.matrix3.inverse();
        if change.is_finite() {
            set_turn_and_scale(&mut node, seen_flat(change), object.euler_angles().z);
        }
        if rig.builder.origin != Some(object.id) {
            node.hidden = !object.is_active_now();
            node.restart_on_show = self.restarts_on_show(object);
        }
        node.name(self.joint_name(rig, object.id))
    }

    /// A joint's own parts if a clip changes those, and with `all` the rest that moves with it.
    fn pieces(&self, rig: &Rc<Rig<'a>>, joint: Option<NodeId>, all: bool) -> Vec<Piece> {
        let own = joint.map(|joint| self.object(joint)).filter(|object| is_part(object) && has_animated_parts(object));
        let offset = -self.pivot(rig, joint);
        let mut pieces: Vec<_> = self.unposed(rig, None, || {
            let others = rig.builder.members.iter().copied().filter(|member| all && is_part(member));
            let others =
                others.filter(|it| self.joint_of(rig, it.id) == joint && own.is_none_or(|own| own.id != it.id));
            // Particle systems stay together, since some may be the sub-emitters of others.
            let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for member in others {
                let sort = rig.sort(&[member]).filter(|_| member.component("ParticleSystem").is_none());
                groups.entry(sort.map(|sort| (sort.order, sort.z.to_bits()))).or_default().push(member);
            }
            let others = groups.into_values().map(|members| self.effect_piece(rig, members, offset));
            own.map(|own| self.own_piece(rig, own, offset)).into_iter().chain(others).collect()
        });
        for (piece, number) in pieces.iter_mut().zip(1..) {
            piece.node.name =
                joint.map(|joint| format!("{} piece {number}", self.joint_name(rig, joint))).unwrap_or_default();
        }
        pieces
    }

    fn effect_piece(&self, rig: &Rig<'a>, members: Vec<&'a GameObject<'a>>, offset: Vec2) -> Piece {
        let mut node = point(offset).effect(rig.playing.clone());
        node.sort = rig.sort(&members);
        Piece { node, effect: Some(rig.effect(members)) }
    }

    /// The parts of one game object, with what a clip changes of them moved to the node, where tracks reach it.
    fn own_piece(&self, rig: &Rig<'a>, object: &'a GameObject<'a>, offset: Vec2) -> Piece {
        let mut piece = self.effect_piece(rig, vec![object], offset);
        let renderer = RENDERERS.iter().find_map(|kind| object.component(kind));
        piece.node.hidden = renderer.is_some_and(|renderer| !renderer.flag("m_Enabled", true));
        let (Some(effect), Some(playing)) = (&mut piece.effect, &mut piece.node.effect) else { return piece };
        let is_quad = |prop: &Prop| prop.mesh == Prop::new().mesh && prop.line.is_none() && prop.mask.is_none();
        if object.component("SpriteRenderer").is_some()
            && effect.emitters.is_empty()
            && effect.props.iter().all(is_quad)
        {
            return Piece { node: self.sprite_node(rig, object, effect.props.pop(), piece.node), effect: None };
        }
        if let Some(prop) = effect.props.first_mut() {
            playing.tint = std::mem::replace(&mut prop.color, Color::WHITE);
        }
        let materials = effect
            .props
            .iter_mut()
            .map(|it| &mut it.material)
            .chain(effect.emitters.iter_mut().map(|it| &mut it.material));
        if let Some(material) =
            materials.take(1).find(|_| renderer.is_some_and(|it| it.value.get("material").is_animated()))
        {
            lift_material(material, playing);
        }
        piece
    }

    /// A sprite as an image, whose picture a track can change. With no sprite it is hidden.
    fn sprite_node(&self, rig: &Rig, object: &GameObject, prop: Option<Prop>, mut node: NodeDesc) -> NodeDesc {
        let sprite = object
            .component("SpriteRenderer")
            .and_then(|it| self.assets.sprite(&it.get("m_Sprite"), "a soft dot stands in"));
        node.hidden |= prop.is_none();
        node.effect = None;
        let Prop { position, orientation, scale, color, mut material, .. } = prop.unwrap_or_default();
        let [x, y, z] = orientation.to_array().map(f32::to_radians);
        let view_from_quad = rig.view_from_effect() * Mat3::from_quat(Quat::from_euler(EulerRot::YXZ, y, x, z));
        let center = rig.view_from_effect() * position;
        node.pos = point(node.pos + rig.on_screen(center)).pos;
        node.size = (scale.truncate().abs() * rig.pixels_per_unit * rig.zoom(center)).map(tidy).into();
        let mirror = Mat2::from_diagonal(scale.truncate().signum());
        set_turn_and_scale(&mut node, seen_flat(view_from_quad.into()) * mirror, orientation.z);
        let mut image = ImageDesc::new().path(material.texture.take().unwrap_or("builtin:white".into())).tint(color);
        image.region = Some(sprite.map_or([0, 0, 1, 1], |it| [it.corner.x, it.corner.y, it.size.x, it.size.y]));
        node.image(image.material(material))
    }
}

/// Has a node's effect give a material the numbers that a clip can change, in place of its own.
fn lift_material(material: &mut MaterialDesc, playing: &mut EffectDesc) {
    let changes = &mut playing.material;
    changes.tint = Some(std::mem::replace(&mut material.tint, Color::WHITE));
    changes.intensity = Some(std::mem::replace(&mut material.intensity, 1.0));
    changes.cutoff = Some(std::mem::take(&mut material.cutoff));
    changes.tiling = Some(std::mem::replace(&mut material.tiling, Vec2::ONE));
    changes.offset = Some(std::mem::take(&mut material.offset));
    changes.dissolve = material.dissolve.as_mut().map(|dissolve| std::mem::take(&mut dissolve.amount));
    material.wrap.get_or_insert(Wrap::Repeat);
}
