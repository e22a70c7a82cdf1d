//! What Bevy's layout, stack and clipping say of each node, and the masks and looks above it.
//!
//! Painting, picking and the render world all read this one table.

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    math::Affine2,
    prelude::*,
    ui::{CalculatedClip, ComputedStackIndex, ResolvedBorderRadius, UiStack, experimental::UiChildren},
};
use emberlay::{DrawList, RoundedRect, effect::World as EffectWorld};

use crate::{
    UiLook, UiMask,
    look::{LookId, LookPart, PreparedLook},
    mask::{Cover, Covers, Followed, NodeCover, PlacedMask, PreparedMask, ShapesId, Shown, Sources},
    motion::Overlays,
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

    /// What the border and the padding leave of the box.
    #[cfg(feature = "scene")]
    pub fn content_rect(&self) -> emberlay::Rect {
        let Rect { min, max } = self.computed.content_box();
        let [min, max] = [min, max.max(min)].map(|corner| (corner + self.computed.size / 2.0) / self.scale());
        emberlay::Rect::new(min, max)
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
    /// What `Overflow` leaves, in physical pixels. In a look, only the nodes within that look count.
    pub overflow_clip: Option<emberlay::Rect>,
    /// The same within the viewport, or within what can count of the node's look.
    pub clip: emberlay::Rect,
    /// The innermost look that the node lies in, its own included.
    pub look: Option<LookId>,
    pub cover: Cover,
    /// What covers a draw of the node's that is rounded to its corners already.
    pub cover_if_rounded: Cover,
    /// What covers the node apart from its own mask.
    outer_cover: Cover,
    /// The nearest ancestor that scrolls.
    pub scroller: Option<Entity>,
    scrolls: bool,
    clips_children: bool,
}

impl TreeNode {
    const ABSENT: Self = Self {
        displayed: false,
        shown: false,
        transform: Affine2::IDENTITY,
        size: Vec2::ZERO,
        overflow_clip: None,
        clip: emberlay::Rect::EVERYTHING,
        look: None,
        cover: Cover::NONE,
        cover_if_rounded: Cover::NONE,
        outer_cover: Cover::NONE,
        scroller: None,
        scrolls: false,
        clips_children: false,
    };
}

#[derive(Resource, Default)]
pub(crate) struct Tree {
    /// By stack index.
    nodes: Vec<TreeNode>,
    pub covers: Covers,
    pub sources: Sources,
    pub shown: Vec<Shown>,
    pub backdrops: Vec<Backdrop>,
}

/// A node's backdrop, which is drawn by entering its cover.
#[derive(Clone, Copy)]
pub(crate) struct Backdrop {
    pub cover: Cover,
    pub camera: Entity,
    pub stack_index: u32,
}

impl Tree {
    pub fn node(&self, stack_index: u32) -> &TreeNode {
        self.nodes.get(stack_index as usize).unwrap_or(&TreeNode::ABSENT)
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.nodes.clone_from(&other.nodes);
        self.covers.copy_from(&other.covers);
        self.sources.clone_from(&other.sources);
        self.shown.clone_from(&other.shown);
        self.backdrops.clone_from(&other.backdrops);
    }

    /// The flat pixel that a pointer at this physical position meets in a node's plane, unless its covers hide that.
    pub fn point_on(&self, stack_index: u32, pointer: Vec2, scratch: &mut DrawList) -> Option<Vec2> {
        let node = self.node(stack_index);
        // A long list of tilted cards has most of them out of view.
        let is_out_of_view = self.covers.is_tilted(node.cover) && (!node.shown || node.clip.is_empty());
        (!is_out_of_view).then(|| self.covers.point_under(node.cover, pointer, scratch))?
    }

    /// The flat pixels that can count of what lies in a look, or in none.
    pub fn room(&self, look: Option<LookId>, viewport: emberlay::Rect) -> emberlay::Rect {
        look.map_or(viewport, |look| self.covers.looks[look].room)
    }
}

/// How a node hangs in the tree, until it has taken what it inherits.
#[derive(Clone, Copy)]
pub(crate) struct Joint {
    /// By its stack index.
    parent: Option<u32>,
    has_mask: bool,
    has_look: bool,
    /// Whether a motion gives it an opacity or a look.
    is_posed: bool,
    overrides_clip: bool,
    leaves_stack: bool,
}

#[derive(QueryData)]
struct Listed {
    entity: Entity,
    place: NodeBox,
    node: &'static Node,
    visibility: &'static InheritedVisibility,
    clip: Option<&'static CalculatedClip>,
    child_of: Option<&'static ChildOf>,
    has_mask: Has<UiMask>,
    has_look: Has<UiLook>,
    overrides_clip: Has<OverrideClip>,
    leaves_stack: Has<GlobalZIndex>,
}

#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    nodes: Query<'w, 's, Listed>,
    masks: Query<'w, 's, (NodeBox, &'static UiMask, &'static PreparedMask)>,
    looks: Query<'w, 's, &'static PreparedLook>,
    overlays: Res<'w, Overlays>,
    stack_indices: Query<'w, 's, &'static ComputedStackIndex>,
    children: UiChildren<'w, 's>,
    stack: Res<'w, UiStack>,
}

impl<'s> Hierarchy<'_, 's> {
    /// A shape can follow any other node, for as long as that has a box. Its masks are left to [`cut_followers`].
    fn followed(&self, entity: Entity) -> Option<Followed<'_, 's>> {
        let other = self.nodes.get(entity).ok()?;
        let clip = other.clip.map(|clip| to_rect(clip.clip));
        let has_box = other.visibility.get() && !other.place.computed.is_empty();
        has_box.then_some(Followed { node: other.place, clip, masks: Vec::new() })
    }

    /// What a node's own `Overflow` leaves of its children, as Bevy computes it.
    fn own_clip(&self, stack_index: u32) -> Option<emberlay::Rect> {
        let ListedItem { place, node, .. } = self.nodes.get(self.stack.uinodes[stack_index as usize]).ok()?;
        let Rect { min, max } = place.computed.resolve_clip_rect(node.overflow, node.overflow_clip_margin);
        Some(emberlay::Rect::new(min + place.transform.translation, max + place.transform.translation))
    }

    /// A node that is in no UI tree keeps a stack index that has since gone to another.
    fn is_stacked(&self, entity: Entity, index: u32) -> bool {
        self.stack.uinodes.get(index as usize) == Some(&entity)
    }

    fn stack_index(&self, entity: Entity) -> Option<u32> {
        Some(self.stack_indices.get(entity).ok()?.0).filter(|&index| self.is_stacked(entity, index))
    }

    /// `None` for a node that is in no UI tree.
    fn joint(&self, listed: &ListedItem) -> Option<Joint> {
        let &ListedItem { entity, child_of, has_mask, has_look, overrides_clip, leaves_stack, .. } = listed;
        let mut parent = child_of.and_then(|child_of| self.stack_index(child_of.parent()));
        // Ghost nodes may lie between a node and its parent.
        if parent.is_none()
            && let Some(ancestor) = self.children.get_parent(entity)
        {
            parent = Some(self.stack_index(ancestor)?);
        }
        self.is_stacked(entity, listed.place.stack_index.0).then_some(Joint {
            parent,
            has_mask,
            has_look,
            is_posed: self.overlays.cover(entity).is_some(),
            overrides_clip,
            leaves_stack,
        })
    }
}

type Ours = Or<(crate::paint::HasContent, With<UiMask>, With<UiLook>)>;

/// Reads the nodes in the order in which they are stored, which is several times as fast as walking the hierarchy.
pub(crate) fn update_tree(
    tree: ResMut<Tree>,
    hierarchy: Hierarchy,
    ours: Query<(), Ours>,
    mut joints: Local<Vec<Option<Joint>>>,
    mut waiting: Local<Vec<(u32, Joint)>>,
    mut followers: Local<Vec<Follower>>,
    mut scratch: Local<DrawList>,
) {
    let tree = tree.into_inner();
    tree.nodes.clear();
    tree.covers.clear();
    tree.shown.clear();
    tree.backdrops.clear();
    let following = hierarchy.masks.iter().filter(|(_, _, prepared)| prepared.follows_nodes);
    let shapes = following.flat_map(|(_, mask, _)| &mask.shapes);
    tree.sources.find(shapes, |entity| Some(hierarchy.nodes.get(entity).ok()?.place));
    if ours.is_empty() && !hierarchy.overlays.has_covers() {
        return;
    }
    let count = hierarchy.stack.uinodes.len();
    tree.nodes.resize(count, TreeNode::ABSENT);
    joints.resize(count, None);
    hierarchy.nodes.iter().for_each(|listed| {
        if let Some(joint) = hierarchy.joint(&listed) {
            let index = listed.place.stack_index.0 as usize;
            joints[index] = Some(joint);
            tree.nodes[index] = TreeNode::of(&listed);
        }
    });
    for index in 0..count as u32 {
        // Under a `GlobalZIndex`, a node can come before its ancestors.
        let mut next = Some(index);
        while let Some((index, joint)) = next.and_then(|index| Some((index, joints[index as usize].take()?))) {
            waiting.push((index, joint));
            next = joint.parent;
        }
        while let Some((index, joint)) = waiting.pop() {
            tree.inherit(index, joint, &hierarchy, &mut followers);
        }
    }
    cut_followers(tree, &hierarchy, &mut followers);
    if !tree.covers.looks.is_empty() {
        tree.covers.looks.find_rooms(&mut scratch);
        for node in &mut tree.nodes {
            if let Some(room) = node.look.map(|look| tree.covers.looks[look].room) {
                node.clip = node.overflow_clip.map_or(room, |clip| clip.intersect(room));
            }
        }
    }
}

/// Keeps the clips around a look from cutting the items inside it, since they act on its result.
///
/// Whoever extracts an item, Bevy or another plugin, reads this component. Bevy computes it anew in each frame.
pub(crate) fn lift_clips(tree: Res<Tree>, mut clips: Query<(&ComputedStackIndex, &mut CalculatedClip)>) {
    if tree.covers.looks.is_empty() {
        return;
    }
    for (stack_index, mut calculated) in &mut clips {
        let node = tree.node(stack_index.0);
        if node.look.is_some() && node.displayed {
            let emberlay::Rect { min, max } = node.overflow_clip.unwrap_or(emberlay::Rect::EVERYTHING);
            calculated.clip = Rect { min, max };
        }
    }
}

impl TreeNode {
    /// The node as if it had no parent and no mask.
    fn of(ListedItem { place, node, visibility, clip, .. }: &ListedItem) -> Self {
        let overflow_clip = clip.map(|clip| to_rect(clip.clip));
        Self {
            displayed: node.display != Display::None,
            shown: visibility.get(),
            transform: place.transform.affine(),
            size: place.computed.size,
            overflow_clip,
            clip: overflow_clip.map_or(place.viewport(), |clip| place.viewport().intersect(clip)),
            scrolls: [node.overflow.x, node.overflow.y].contains(&OverflowAxis::Scroll),
            clips_children: !node.overflow.is_visible(),
            ..Self::ABSENT
        }
    }
}

impl Tree {
    /// Completes a node whose parent is complete.
    fn inherit(&mut self, index: u32, joint: Joint, hierarchy: &Hierarchy, followers: &mut Vec<Follower>) {
        let entity = hierarchy.stack.uinodes[index as usize];
        let (mut outer, mut displayed, mut scroller) = (Cover::NONE, true, None);
        if let Some(parent_index) = joint.parent {
            let parent = self.node(parent_index);
            outer = parent.cover;
            displayed = parent.displayed;
            scroller =
                if parent.scrolls { Some(hierarchy.stack.uinodes[parent_index as usize]) } else { parent.scroller };
        }
        if joint.leaves_stack {
            outer = self.covers.leave_groups(outer, joint.overrides_clip);
        } else if joint.overrides_clip {
            outer = self.covers.lift(outer);
        }
        let look = self.covers.look_of(outer);
        if look.is_some() {
            let parent = joint.parent.filter(|_| !joint.overrides_clip);
            self.nodes[index as usize].overflow_clip = parent.and_then(|parent| self.clip_below(parent, hierarchy));
        }
        let node = &mut self.nodes[index as usize];
        node.displayed &= displayed;
        node.shown &= node.displayed;
        node.scroller = scroller;
        node.outer_cover = outer;
        node.look = look;
        if self.sources.bounds(entity).is_some() {
            outer = self.covers.add_source(outer, entity);
        }
        node.cover = outer;
        node.cover_if_rounded = outer;
        if joint.has_mask || joint.has_look || joint.is_posed {
            self.add_own_covers(index, joint, hierarchy, followers);
        }
    }

    /// What `Overflow` leaves of the children of a node in a look.
    fn clip_below(&self, index: u32, hierarchy: &Hierarchy) -> Option<emberlay::Rect> {
        let node = self.node(index);
        let own = node.clips_children.then(|| hierarchy.own_clip(index)).flatten();
        node.overflow_clip.into_iter().chain(own).reduce(emberlay::Rect::intersect)
    }

    /// Puts a node that has what it inherits under its own mask and look.
    fn add_own_covers(&mut self, index: u32, joint: Joint, hierarchy: &Hierarchy, followers: &mut Vec<Follower>) {
        let entity = hierarchy.stack.uinodes[index as usize];
        let TreeNode { cover: outer, look: outer_look, overflow_clip, shown, .. } = self.nodes[index as usize];
        let masked = joint.has_mask.then(|| hierarchy.masks.get(entity).ok()).flatten();
        let Ok(ListedItem { place, .. }) = hierarchy.nodes.get(entity) else { return };
        let posed = hierarchy.overlays.cover(entity);
        let own_look = || joint.has_look.then(|| hierarchy.looks.get(entity).ok()).flatten();
        let prepared_look = posed.and_then(|posed| posed.look()).or_else(own_look);
        let [backdrop, look] = [LookPart::Backdrop, LookPart::Subtree]
            .map(|part| prepared_look?.place(part, &place, outer_look, overflow_clip, &self.covers.looks));
        let opacity = masked.as_ref().map_or(1.0, |(_, mask, _)| mask.opacity)
            * posed.and_then(|posed| posed.opacity).unwrap_or(1.0);
        let is_opaque = opacity >= 1.0;

        let mut own = NodeCover { look, opacity: (!is_opaque).then_some(opacity), ..default() };
        let mut corners = NodeCover::default();
        if let Some((place, mask, prepared)) = &masked {
            let shapes = self.covers.add_shapes(mask, prepared.place(mask, place, |other| hierarchy.followed(other)));
            followers.extend(prepared.follows_nodes.then_some(Follower { entity, shapes, mask: None }));
            // The node's rounded box is its clip, which acts before its filters.
            if prepared.is_own_box && (own.look.is_some() || (is_opaque && !mask.isolate)) {
                corners.shapes = Some(shapes);
            } else {
                own.shapes = Some(shapes);
            }
            own.isolates = mask.isolate;
        }
        let camera = place.camera.get().filter(|_| shown);
        if let Some(camera) = camera.filter(|_| backdrop.is_some()) {
            let cover = self.covers.add(outer, NodeCover { look: backdrop, isolates: false, ..own });
            self.backdrops.push(Backdrop { cover, camera, stack_index: index });
        }
        if let Some((camera, (place, mask, prepared))) = camera.zip(masked.filter(|(_, mask, _)| mask.show)) {
            let unmasked = NodeCover { opacity: Some(opacity), look: own.look.clone(), ..default() };
            let clip = overflow_clip.filter(|_| own.look.is_none()).unwrap_or(emberlay::Rect::EVERYTHING);
            let cover = self.covers.add(outer, unmasked);
            let pictures = prepared.pictures(mask, &place, |other| Some(hierarchy.followed(other)?.node));
            self.shown.extend(pictures.map(|(picture, pixels)| Shown {
                picture,
                bounds: pixels.intersect(clip),
                cover,
                camera,
                stack_index: index,
            }));
        }

        let node = &mut self.nodes[index as usize];
        node.overflow_clip.take_if(|_| own.look.is_some());
        node.cover_if_rounded = self.covers.add(outer, own);
        node.cover = self.covers.add(node.cover_if_rounded, corners);
        node.look = self.covers.look_of(node.cover);
    }
}

/// A node whose mask has a shape that follows another node.
pub(crate) struct Follower {
    entity: Entity,
    shapes: ShapesId,
    mask: Option<PlacedMask>,
}

/// Cuts each such shape by the masks around the node that it follows, which may have been placed later.
fn cut_followers(tree: &mut Tree, hierarchy: &Hierarchy, followers: &mut Vec<Follower>) {
    for follower in followers.iter_mut() {
        let Ok((place, mask, prepared)) = hierarchy.masks.get(follower.entity) else { continue };
        let own = tree.node(place.stack_index.0);
        follower.mask = prepared.place(mask, &place, |entity| {
            let mut other = hierarchy.followed(entity)?;
            let in_tree = tree.node(other.node.stack_index.0);
            // The clips around a look that both are in act on its result.
            if in_tree.look == own.look {
                other.clip = in_tree.overflow_clip;
            }
            other.masks.extend(tree.covers.masks_apart(in_tree.outer_cover, own.cover));
            Some(other)
        });
    }
    // All are placed before any is replaced, so that masks which follow each other's nodes do not depend on an order.
    followers.drain(..).for_each(|follower| tree.covers.set_mask(follower.shapes, follower.mask));
}

pub(crate) fn to_rect(rect: Rect) -> emberlay::Rect {
    emberlay::Rect::new(rect.min, rect.max)
}
