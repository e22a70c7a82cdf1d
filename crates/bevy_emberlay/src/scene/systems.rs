//! A frame in the life of a scene: hand its widget the asset and the box, update it, and pass on its events.

use bevy::{math::Affine2, prelude::*};
use emberlay::effect::FrameTime;
use emberlay_scene::{SceneEvent, SceneEventKind};

use super::{SceneEffectEvent, UiScene, UiScenePlayer, player::ScenePlace};
use crate::{
    AnimationEnded, Clock, UiSceneAsset,
    assets::Library,
    effect::Clocks,
    timeline_events::trigger_motion_event,
    tree::{NodeBox, Tree},
};

/// Runs before layout, which needs the design size.
pub(super) fn bind_scenes(mut scenes: Query<(&UiScene, &mut UiScenePlayer)>, assets: Res<Assets<UiSceneAsset>>) {
    for (component, mut player) in &mut scenes {
        if let Some(asset) = assets.get(&component.asset) {
            player.bypass_change_detection().widget.set_asset(&asset.scene());
        }
    }
}

/// What Bevy itself draws in a node's box.
type OwnPaint = (Option<&'static BackgroundColor>, Has<ImageNode>);

pub(super) fn place_scenes(
    mut scenes: Query<(&UiScene, &mut UiScenePlayer, NodeBox, OwnPaint)>,
    tree: Res<Tree>,
    mut library: Library,
) {
    for (component, mut player, node, (background, has_image)) in &mut scenes {
        let UiScenePlayer { widget, images, place, .. } = player.bypass_change_detection();
        for named in images {
            if let Some((image, revision)) = library.image(named.handle.id()).ready()
                && named.given.replace(revision) != Some(revision)
            {
                widget.set_image(&named.node, image);
            }
        }
        let content = node.content_rect();
        // A node that is not displayed has no box, and its scene must not shrink to that.
        if tree.node(node.stack_index.0).displayed {
            widget.set_size(content.size());
        }
        let has_background = background.is_some_and(|color| !color.0.is_fully_transparent());
        *place = ScenePlace {
            origin: content.min,
            node_size: node.rect().size(),
            scene_from_flat: (node.target_from_node() * Affine2::from_translation(content.min)).inverse(),
            is_solid: !component.affects_picking || has_background || has_image,
        };
    }
}

pub(super) fn update_scenes(mut scenes: Query<(&UiScene, &mut UiScenePlayer)>, clocks: Clocks) {
    scenes.par_iter_mut().for_each(|(component, mut player)| {
        let time = FrameTime::new(clocks.delta(component.clock) * component.speed, clocks.delta(Clock::Real));
        player.bypass_change_detection().widget.update(time);
    });
}

pub(super) fn report_events(scenes: Query<(Entity, &UiScenePlayer), With<UiScene>>, mut commands: Commands) {
    for (entity, player) in &scenes {
        for SceneEvent { node, kind, .. } in player.widget.events() {
            match kind {
                SceneEventKind::Motion(event) => trigger_motion_event(&mut commands, entity, node, event),
                &SceneEventKind::Effect(kind) => {
                    commands.trigger(SceneEffectEvent { entity, node: node.clone(), kind })
                }
                SceneEventKind::AnimationEnded(clip) => {
                    commands.trigger(AnimationEnded { entity, animation: clip.clone(), node: node.clone() });
                }
                _ => {}
            }
        }
    }
}
