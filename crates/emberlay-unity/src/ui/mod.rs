//! uGUI screens to scenes.
//!
//! Layout groups, fitters, sliders and scroll views move their rectangles first, as they do when Unity loads a
//! screen. Each game object then becomes a node with the anchors that result.

mod canvas;
mod controls;
mod coverage;
mod graphic;
mod groups;
mod layout;
mod line;
mod node;
mod particles;
mod scroll;
mod shadows;
mod text;

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
};

use emberlay_assets::{Loader, MemoryFiles};
use emberlay_scene::{
    TextMeasurer,
    desc::{ModelDesc, SceneDesc, Size},
};
use glam::Vec3;

use self::{controls::Driven, layout::Frame};
use crate::{
    Cause,
    assets::Assets,
    effect::{is_part, unique_names},
    source::{Asset, Field, GameObject, Hierarchy, NodeId},
};

/// The components that draw in a canvas, other than particles.
const GRAPHICS: [&str; 6] = ["Image", "RawImage", "Text", "TextMeshProUGUI", "UILineRenderer", "UILineRendererList"];

/// A file's game objects on their way to a scene.
struct Screen<'a> {
    hierarchy: &'a Hierarchy<'a>,
    assets: &'a Assets<'a>,
    names: HashMap<NodeId, String>,
    /// For each game object.
    frames: Vec<Frame>,
    is_hidden: Vec<bool>,
    driven: Vec<Driven<'a>>,
    /// The game objects above a `CanvasGroup` that ignores its parents. Their nodes cannot fade all that is in them.
    above_own_fade: HashSet<NodeId>,
    measurer: RefCell<TextMeasurer>,
    /// For each emitter, a time at which it shows well.
    moments: RefCell<Vec<f32>>,
}

/// The kind and the fields of the graphic on a game object.
fn graphic<'a, 'b>(object: &'b GameObject<'a>) -> Option<(&'static str, &'b Field<'a>)> {
    GRAPHICS.into_iter().find_map(|kind| Some((kind, object.enabled(kind)?)))
}

/// A description at its defaults, with some changes.
fn with<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut description = T::default();
    change(&mut description);
    description
}

/// Whether a file is better shown as a scene than as an effect.
pub(crate) fn is_screen(hierarchy: &Hierarchy, is_prefab: bool) -> bool {
    let has_widgets = hierarchy.nodes.iter().any(|object| graphic(object).is_some());
    let has_parts = hierarchy.nodes.iter().any(is_part);
    match is_prefab {
        true => {
            // Each of these has a scale and anchors of its own, which one effect cannot hold.
            let has_inner_effects = hierarchy.nodes.iter().any(|object| {
                object.parent.is_some()
                    && object.component("UIParticle").is_some_and(|script| script.get("m_Particles").exists())
            });
            let is_in_ui = |part: &GameObject| {
                hierarchy
                    .ancestry(part.id)
                    .any(|above| above.component("Canvas").is_some() || (above.is_rect() && above.parent.is_none()))
            };
            (has_widgets || has_inner_effects) && hierarchy.nodes.iter().filter(|object| is_part(object)).all(is_in_ui)
        }
        false => has_widgets || !has_parts || hierarchy.nodes.iter().any(|object| object.component("Canvas").is_some()),
    }
}

pub(crate) fn convert<'a>(hierarchy: &'a Hierarchy<'a>, assets: &'a Assets<'a>) -> Result<SceneDesc, Cause> {
    hierarchy.report_behaviours(assets.project);
    let mut screen = Screen {
        hierarchy,
        assets,
        names: unique_names(&hierarchy.nodes),
        frames: hierarchy.nodes.iter().map(Frame::saved).collect(),
        is_hidden: hierarchy.nodes.iter().map(|object| !object.active).collect(),
        driven: vec![Driven::default(); hierarchy.nodes.len()],
        above_own_fade: (hierarchy.nodes.iter().filter(|object| node::ignores_parent_groups(object)))
            .flat_map(|object| hierarchy.ancestry(object.id).skip(1).map(|above| above.id))
            .collect(),
        measurer: RefCell::new(TextMeasurer::new()),
        moments: RefCell::default(),
    };
    let mut scene = screen.scene()?;
    let mut moments = screen.moments.into_inner();
    moments.sort_by(f32::total_cmp);
    scene.still = moments.get(moments.len() / 2).copied();
    scene.validate().map_err(Cause::invalid)?;
    Ok(scene)
}

/// A scene that shows a model file, for a package that has nothing else to show.
pub(crate) fn around_model(asset: &Asset, assets: &Assets) -> Result<SceneDesc, Cause> {
    let (name, bytes) = (asset.name().into_owned(), asset.read()?.into_owned());
    Loader::new(MemoryFiles::new().with(&name, bytes.clone()))
        .model(name)
        .map_err(|error| Cause::invalid(error.message()))?;
    let path = assets.add_file("meshes/", &asset.stem(), &asset.extension(), bytes);
    let model = with(|model: &mut ModelDesc| (model.path, model.rotation) = (path.into(), Vec3::new(20.0, 30.0, 0.0)));
    let mut node = node::filling();
    (node.model, node.size) = (Some(model.into()), Size::px(-40.0, -40.0));
    Ok(with(|scene: &mut SceneDesc| scene.children = vec![node]))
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
