//! What Bevy's layout, stack and clipping say of each node, and the masks above it.
//!
//! Painting, picking and the render world all read this one table.

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    math::Affine2,
    prelude::*,
    ui::{
        CalculatedClip, ComputedStackIndex, ResolvedBorderRadius, UiStack,
        experimental::{UiChildren, UiRootNodes},
    },
};
use emberlay::{Mask, RoundedRect, effect::World as EffectWorld};

use crate::{
    UiMask,
    mask::{Cover, Covers, Followed, PreparedMask, Sources},
};

/// A node's box and its place. Its own coordinates are logical pixels from its top left.
#[derive(QueryData)]
pub(crate) struct NodeBox {
    pub computed: &'static ComputedNode,
    transform: &'static UiGlobalTransform,
    pub stack_index: &'static ComputedStackIndex,
    pub camera: &'static ComputedUiTargetCamera,
    target: &'static ComputedUiRenderTargetInfo,
}

impl NodeBoxItem<'_, '_> {
    /// Physical pixels in a logical one: the window's scale factor times `UiScale`.
    pub fn scale(&self) -> f32 {
        self.target.scale_factor()
    }

    pub fn rect(&self) -> emberlay::Rect {
        emberlay::Rect::from_size(self.computed.size / self.scale())
    }

    pub fn shape(&self) -> RoundedRect {
        let ResolvedBorderRadius { top_left, top_right, bottom_right, bottom_left } = self.computed.border_radius;
        RoundedRect::new(self.rect(), [top_left, top_right, bottom_right, bottom_left].map(|r| r / self.scale()))
    }

    /// To physical pixels in the camera's viewport.
    pub fn target_from_node(&self) -> Affine2 {
        let scale = Vec2::splat(self.scale());
        self.transform.affine() * Affine2::from_scale_angle_translation(scale, 0.0, -self.computed.size / 2.0)
    }

    /// To logical pixels in the camera's viewport.
    pub fn ui_from_node(&self) -> Affine2 {
        Affine2::from_scale(Vec2::splat(self.scale().recip())) * self.target_from_node()
    }

    /// In logical pixels in the camera's viewport.
    pub fn center(&self) -> Vec2 {
        self.transform.translation / self.scale()
    }

    /// In physical pixels.
    pub fn viewport(&self) -> emberlay::Rect {
        emberlay::Rect::from_size(self.target.physical_size().as_vec2())
    }

    pub fn screen_size(&self) -> Vec2 {
        self.target.logical_size()
    }

    /// The node as what world-space particles stay in.
    pub fn as_world(&self, entity: Entity) -> EffectWorld {
        let scrolled = Affine2::from_translation(-self.computed.scroll_position / self.scale());
        EffectWorld::new(entity.to_bits(), self.ui_from_node() * scrolled)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TreeNode {
    /// Whether neither the node nor an ancestor has `Display::None`.
    pub displayed: bool,
    /// Whether the node is visible too.
    pub shown: bool,
    /// The centre and the size of its border box, as Bevy draws it.
    pub transform: Affine2,
    pub size: Vec2,
    /// What `Overflow` leaves, in physical pixels.
    pub overflow_clip: Option<emberlay::Rect>,
    /// The same within the viewport.
    pub clip: emberlay::Rect,
    pub cover: Cover,
    /// What covers a draw of the node's that is rounded to its corners already.
    pub cover_if_rounded: Cover,
    /// What covers the node apart from its own mask.
    outer_cover: Cover,
    /// The nearest ancestor that scrolls.
    pub scroller: Option<Entity>,
}

impl TreeNode {
    const ABSENT: Self = Self {
        displayed: false,
        shown: false,
        transform: Affine2::IDENTITY,
        size: Vec2::ZERO,
        overflow_clip: None,
        clip: emberlay::Rect::EVERYTHING,
        cover: Cover::NONE,
        cover_if_rounded: Cover::NONE,
        outer_cover: Cover::NONE,
        scroller: None,
    };
}

#[derive(Resource, Default)]
pub(crate) struct Tree {
    /// By stack index.
    nodes: Vec<TreeNode>,
    pub covers: Covers,
    pub sources: Sources,
}

impl Tree {
    pub fn node(&self, stack_index: u32) -> &TreeNode {
        self.nodes.get(stack_index as usize).unwrap_or(&TreeNode::ABSENT)
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.nodes.clone_from(&other.nodes);
        self.covers.copy_from(&other.covers);
        self.sources.clone_from(&other.sources);
    }
}

/// What a node takes from its parent.
#[derive(Clone, Copy)]
pub(crate) struct Inherited {
    displayed: bool,
    cover: Cover,
    scroller: Option<Entity>,
}

#[derive(QueryData)]
struct Walked {
    place: NodeBox,
    node: &'static Node,
    visibility: &'static InheritedVisibility,
    clip: Option<&'static CalculatedClip>,
    mask: Option<(&'static UiMask, &'static PreparedMask)>,
    overrides_clip: Has<OverrideClip>,
    leaves_stack: Has<GlobalZIndex>,
}

#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    roots: UiRootNodes<'w, 's>,
    children: UiChildren<'w, 's>,
    nodes: Query<'w, 's, Walked>,
    stack: Res<'w, UiStack>,
}

impl<'s> Hierarchy<'_, 's> {
    /// A shape can follow any other node, for as long as that has a box. Its masks are left to [`cut_followers`].
    fn followed(&self, entity: Entity, sources: &Sources) -> Option<Followed<'_, 's>> {
        let other = self.nodes.get(entity).ok()?;
        let clip = other.clip.map(|clip| to_rect(clip.clip));
        let has_box = other.visibility.get() && !other.place.computed.is_empty();
        has_box.then_some(Followed { node: other.place, clip, masks: Vec::new(), source: sources.get(entity) })
    }
}

type Ours = Or<(With<crate::UiEffect>, With<crate::UiLine>, With<crate::UiModel>, With<UiMask>)>;

pub(crate) fn update_tree(
    mut tree: ResMut<Tree>,
    hierarchy: Hierarchy,
    ours: Query<(), Ours>,
    masks: Query<&UiMask>,
    mut waiting: Local<Vec<(Entity, Inherited)>>,
    mut followers: Local<Vec<Follower>>,
) {
    let Tree { nodes, covers, sources } = &mut *tree;
    nodes.clear();
    covers.clear();
    sources.find(masks.iter(), |entity| Some(hierarchy.nodes.get(entity).ok()?.place));
    if ours.is_empty() {
        return;
    }
    nodes.resize(hierarchy.stack.uinodes.len(), TreeNode::ABSENT);
    let top = Inherited { displayed: true, cover: Cover::NONE, scroller: None };
    waiting.extend(hierarchy.roots.iter().map(|root| (root, top)));
    while let Some((entity, inherited)) = waiting.pop() {
        let Ok(walked) = hierarchy.nodes.get(entity) else { continue };
        let (place, mut outer) = (&walked.place, inherited.cover);
        if walked.leaves_stack {
            outer = outer.outside_groups();
        }
        if walked.overrides_clip {
            outer = covers.lift(outer);
        }
        let outer_cover = outer;
        if sources.get(entity).is_some() {
            outer = covers.add_source(outer, entity);
        }
        let (cover, cover_if_rounded) = match walked.mask {
            Some((mask, prepared)) => {
                let cover =
                    covers.add(outer, mask, prepared.place(mask, place, |other| hierarchy.followed(other, sources)));
                followers.extend(mask.follows_nodes().then_some(Follower { entity, cover, mask: None }));
                (cover, if mask.is_only_own_corners() { outer } else { cover })
            }
            None => (outer, outer),
        };
        let displayed = inherited.displayed && walked.node.display != Display::None;
        let viewport = place.viewport();
        let overflow_clip = walked.clip.map(|clip| to_rect(clip.clip));
        if let Some(node) = nodes.get_mut(place.stack_index.0 as usize) {
            *node = TreeNode {
                displayed,
                shown: displayed && walked.visibility.get(),
                transform: place.transform.affine(),
                size: place.computed.size,
                overflow_clip,
                clip: overflow_clip.map_or(viewport, |clip| viewport.intersect(clip)),
                cover,
                cover_if_rounded,
                outer_cover,
                scroller: inherited.scroller,
            };
        }
        let scrolls = [walked.node.overflow.x, walked.node.overflow.y].contains(&OverflowAxis::Scroll);
        let scroller = if scrolls { Some(entity) } else { inherited.scroller };
        let children = hierarchy.children.iter_ui_children(entity);
        waiting.extend(children.map(|child| (child, Inherited { displayed, cover, scroller })));
    }
    cut_followers(&mut tree, &hierarchy, &mut followers);
}

/// A node whose mask has a shape that follows another node.
pub(crate) struct Follower {
    entity: Entity,
    cover: Cover,
    mask: Option<Mask>,
}

/// Cuts each such shape by the masks around the node that it follows, which the walk may have come to later.
fn cut_followers(tree: &mut Tree, hierarchy: &Hierarchy, followers: &mut Vec<Follower>) {
    for follower in followers.iter_mut() {
        let Ok(WalkedItem { place, mask: Some((mask, prepared)), .. }) = hierarchy.nodes.get(follower.entity) else {
            continue;
        };
        let cover = follower.cover;
        follower.mask = prepared.place(mask, &place, |entity| {
            let mut other = hierarchy.followed(entity, &tree.sources)?;
            let around = tree.node(other.node.stack_index.0).outer_cover;
            other.masks.extend(tree.covers.masks_apart(around, cover).cloned());
            Some(other)
        });
    }
    // All are placed before any is replaced, so that masks which follow each other's nodes do not depend on an order.
    followers.drain(..).for_each(|follower| tree.covers.set_mask(follower.cover, follower.mask));
}

pub(crate) fn to_rect(rect: Rect) -> emberlay::Rect {
    emberlay::Rect::new(rect.min, rect.max)
}
