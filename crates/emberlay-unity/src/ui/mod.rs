//! uGUI screens to scenes.
//!
//! Layout groups, fitters, sliders and scroll views move their rectangles first, as they do when Unity loads a
//! screen. Each game object then becomes a node with the anchors that result.

mod animated;
mod animated_effect;
mod camera;
mod canvas;
mod controls;
mod coverage;
mod depth;
mod effects;
mod graphic;
mod groups;
mod layout;
mod line;
mod node;
mod particles;
mod rig;
mod scroll;
mod shadows;
mod text;
mod world;

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    rc::Rc,
};

use emberlay_assets::{Loader, MemoryFiles};
use emberlay_scene::desc::{ModelDesc, NodeSize, SceneDesc};
use glam::Vec3;

use self::{
    camera::{is_seen_by_camera, report_unused_camera},
    controls::Driven,
    layout::RectTransform,
    rig::Rig,
};
use crate::{
    Cause,
    animation::Animations,
    assets::Assets,
    effect::unique_names,
    report::Report,
    source::{Asset, Field, GameObject, Hierarchy, NodeId},
    widgets::{graphic, is_screen},
};

/// Degrees. A model that is shown by itself is turned so that three of its sides show.
const MODEL_ROTATION: Vec3 = Vec3::new(20.0, 30.0, 0.0);
/// Logical pixels around such a model.
const MODEL_MARGIN: f32 = 20.0;

/// A file's game objects on their way to a scene.
struct Screen<'a> {
    hierarchy: &'a Hierarchy<'a>,
    assets: &'a Assets<'a>,
    animations: &'a Animations,
    /// The rig of each joint that has been converted.
    rigs: RefCell<HashMap<NodeId, Rc<Rig<'a>>>>,
    names: HashMap<NodeId, String>,
    /// For each game object.
    rects: Vec<RectTransform>,
    is_hidden: Vec<bool>,
    driven: Vec<Driven<'a>>,
    /// The game objects above a `CanvasGroup` that ignores its parents. Their nodes cannot fade all that is in them.
    above_own_fade: HashSet<NodeId>,
    /// For each emitter, a time at which it shows well.
    still_times: RefCell<Vec<f32>>,
}

/// A description at its defaults, with some changes.
fn default_with<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut description = T::default();
    change(&mut description);
    description
}

/// A file as a scene, if it has widgets, a camera that frames it, or clips that change it. Any other is an effect.
pub(crate) fn convert(
    saved: &Hierarchy,
    assets: &Assets,
    report: &Report,
    is_prefab: bool,
) -> Result<Option<SceneDesc>, Cause> {
    let (animations, objects) = Animations::find(saved, assets.project).unzip();
    let animations = animations.unwrap_or_default();
    let mut live = objects.as_ref().map(|objects| Hierarchy::new(objects, assets.project, report)).transpose()?;
    live.iter_mut().for_each(|hierarchy| hierarchy.plays_clips = true);
    let hierarchy = live.as_ref().unwrap_or(saved);
    if is_screen(hierarchy, is_prefab) || (!is_prefab && is_seen_by_camera(hierarchy)) {
        hierarchy.report_behaviours();
        return convert_with(hierarchy, assets, &animations, Screen::scene).map(Some);
    }
    if !is_prefab {
        report_unused_camera(hierarchy);
    }
    let is_animated = hierarchy.nodes.iter().any(GameObject::is_animated);
    is_animated.then(|| convert_with(hierarchy, assets, &animations, |it| it.animated_effect(report))).transpose()
}

fn convert_with<'a>(
    hierarchy: &'a Hierarchy<'a>,
    assets: &'a Assets<'a>,
    animations: &'a Animations,
    scene: impl FnOnce(&mut Screen<'a>) -> Result<SceneDesc, Cause>,
) -> Result<SceneDesc, Cause> {
    let mut screen = Screen {
        hierarchy,
        assets,
        animations,
        rigs: RefCell::default(),
        names: unique_names(&hierarchy.nodes),
        rects: hierarchy.nodes.iter().map(RectTransform::saved).collect(),
        is_hidden: hierarchy.nodes.iter().map(|object| !object.active).collect(),
        driven: vec![Driven::default(); hierarchy.nodes.len()],
        above_own_fade: (hierarchy.nodes.iter().filter(|object| node::ignores_parent_groups(object)))
            .flat_map(|object| hierarchy.ancestry(object.id).skip(1).map(|above| above.id))
            .collect(),
        still_times: RefCell::default(),
    };
    let mut scene = scene(&mut screen)?;
    let mut still_times = screen.still_times.into_inner();
    still_times.sort_by(f32::total_cmp);
    scene.still = still_times.get(still_times.len() / 2).copied();
    scene.validate().map_err(Cause::invalid)?;
    Ok(scene)
}

/// A scene that shows a model file, for a package that has nothing else to show.
pub(crate) fn around_model(asset: &Asset, assets: &Assets) -> Result<SceneDesc, Cause> {
    let name = asset.name().into_owned();
    let bytes = assets.project.read(asset)?.into_owned();
    // Loading the model by itself proves that the scene will open.
    Loader::new(MemoryFiles::new().with(&name, bytes.clone())).model(name)?;
    let path = assets.add_file("meshes/", &asset.stem(), &asset.extension(), bytes);
    let model = default_with(|model: &mut ModelDesc| {
        model.path = path.into();
        model.rotation = MODEL_ROTATION;
    });
    let mut node = node::filling();
    node.model = Some(model.into());
    node.size = NodeSize::px(-2.0 * MODEL_MARGIN, -2.0 * MODEL_MARGIN);
    Ok(default_with(|scene: &mut SceneDesc| scene.children = vec![node]))
}

impl<'a> Screen<'a> {
    fn object(&self, id: NodeId) -> &'a GameObject<'a> {
        &self.hierarchy.nodes[id]
    }

    /// The game object of the component that a field points at.
    fn target(&self, fields: &Field, key: &str) -> Option<NodeId> {
        self.hierarchy.owner(&fields.get(key)).map(|object| object.id)
    }
}
