//! Paints each camera's effects, lines, models and scenes into a draw list, with one segment for each node.
//!
//! Masks, looks and order are left to the render world, which knows what Bevy draws between the segments, and replays them.

use bevy::{
    ecs::{entity::EntityHashMap, query::QueryData},
    math::Affine2,
    prelude::*,
};
use emberlay::{DrawList, Painter, Segment, Viewport, effect::EffectPool, list::HostTexture};

use crate::{
    ComputedUiLine, UiEffect, UiEffectPlayer, UiEffectPool, UiLine, UiModel,
    assets::Library,
    effect::Clocks,
    look::LookTimes,
    model::ModelState,
    tree::{NodeBox, Tree},
};

/// One camera's share of a frame.
#[derive(Default)]
pub(crate) struct Picture {
    pub list: DrawList,
    /// Each segment with its node's stack index, in order.
    pub segments: Vec<(Segment, u32)>,
}

#[derive(Resource, Default)]
pub(crate) struct Pictures {
    pub by_camera: EntityHashMap<Picture>,
    pub host_textures: Vec<(HostTexture, AssetId<Image>)>,
    pub times: LookTimes,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Content {
    entity: Entity,
    node: NodeBox,
    line: Option<(&'static UiLine, &'static mut ComputedUiLine)>,
    model: Option<(&'static UiModel, &'static mut ModelState)>,
    #[cfg(feature = "scene")]
    scene: Option<(&'static crate::UiScene, &'static mut crate::UiScenePlayer)>,
    effect: Option<&'static UiEffectPlayer>,
    on_parent: Option<(&'static UiEffect, &'static ChildOf)>,
}

#[cfg(feature = "scene")]
pub(crate) type HasContent = Or<(With<UiEffect>, With<UiLine>, With<UiModel>, With<crate::UiScene>)>;
#[cfg(not(feature = "scene"))]
pub(crate) type HasContent = Or<(With<UiEffect>, With<UiLine>, With<UiModel>)>;

/// A node to paint. They sort by camera, and then as they are stacked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PaintOrder {
    camera: Entity,
    stack_index: u32,
    entity: Entity,
}

#[expect(clippy::too_many_arguments, reason = "it is a system")]
pub(crate) fn paint(
    mut pictures: ResMut<Pictures>,
    mut contents: Query<Content, HasContent>,
    mut pool: ResMut<UiEffectPool>,
    cameras: Query<&Camera>,
    tree: Res<Tree>,
    clocks: Clocks,
    library: Library,
    mut nodes: Local<Vec<PaintOrder>>,
) {
    nodes.clear();
    nodes.extend(contents.iter().filter_map(|content| {
        let stack_index = content.node.stack_index.0;
        let in_tree = tree.node(stack_index);
        let is_effect_in_view = content.effect.is_some_and(|player| player.in_view);
        let may_show = is_effect_in_view || content.line.is_some() || content.model.is_some();
        #[cfg(feature = "scene")]
        let may_show = may_show || content.scene.is_some();
        let camera = content.node.camera.get().filter(|_| may_show && in_tree.shown && !in_tree.clip.is_empty())?;
        Some(PaintOrder { camera, stack_index, entity: content.entity })
    }));
    nodes.sort_unstable();

    let Pictures { by_camera, host_textures, times } = &mut *pictures;
    *times = clocks.elapsed();
    host_textures.clear();
    host_textures.extend(library.host_textures());
    by_camera.retain(|&camera, picture| {
        picture.list.clear();
        picture.segments.clear();
        cameras.contains(camera)
    });
    for nodes in nodes.chunk_by(|a, b| a.camera == b.camera) {
        let PaintOrder { camera, entity, .. } = nodes[0];
        let size = cameras.get(camera).ok().filter(|camera| camera.is_active).and_then(Camera::physical_viewport_size);
        let (Some(size), Ok(first)) = (size, contents.get(entity)) else { continue };
        let viewport = Viewport::new(size.x, size.y).with_scale(first.node.scale());
        let Picture { list, segments } = by_camera.entry(camera).or_default();
        let mut painter = Painter::new(list, viewport.with_time(times.game));
        painter.set_target_from_local(Affine2::IDENTITY);
        painter.defer_backdrops();
        for node in nodes {
            segments.push((painter.split(), node.stack_index));
            painter.scoped(|painter| {
                let in_tree = tree.node(node.stack_index);
                if tree.covers.is_faded_out(in_tree.cover) {
                    painter.opacity(0.0);
                }
                tree.covers.looks.enter_space(in_tree.look, painter);
                if in_tree.overflow_clip.is_some() {
                    painter.clip(in_tree.clip);
                }
                share_depth_of_parent(painter, &mut contents, node.entity);
                let Ok(content) = contents.get_mut(node.entity) else { return };
                painter.transform(content.node.target_from_node());
                paint_node(painter, content, &mut pool.0);
            });
        }
    }
}

/// For an effect on a bone of its parent's model.
fn share_depth_of_parent(painter: &mut Painter, contents: &mut Query<Content, HasContent>, entity: Entity) {
    let on_parent = contents.get(entity).ok().filter(|content| content.model.is_none()).and_then(|it| it.on_parent);
    let Some(parent) = on_parent.and_then(|(effect, child_of)| effect.bone.as_ref().map(|_| child_of.parent())) else {
        return;
    };
    let Ok(ContentItem { node, model: Some((_, state)), .. }) = contents.get_mut(parent) else { return };
    let Some(model) = &mut state.into_inner().instance else { return };
    let outer = painter.target_from_local();
    painter.transform(node.target_from_node());
    painter.share_depth(model, node.rect());
    painter.set_target_from_local(outer);
}

fn paint_node(painter: &mut Painter, content: ContentItem, pool: &mut EffectPool) {
    let ContentItem { node, line, model, effect, .. } = content;
    #[cfg(feature = "scene")]
    if let Some((_, mut scene)) = content.scene {
        scene.bypass_change_detection().paint(painter);
    }
    if let Some((_, mut line)) = line
        && let Some(line) = line.bypass_change_detection().get_mut()
    {
        line.paint(painter);
    }
    if let Some((_, model)) = model
        && let Some(model) = &mut model.into_inner().instance
    {
        painter.model(model, node.rect());
        if effect.is_some() {
            painter.share_depth(model, node.rect());
        }
    }
    if let Some(effect) = effect.filter(|player| player.in_view).and_then(UiEffectPlayer::effect) {
        pool.paint(effect, painter);
    }
}
