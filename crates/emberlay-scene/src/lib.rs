//! A small retained tree with layout and text: a stage for previews, tests and hosts that have no UI of their own.
//!
//! A [`Scene`] is loaded from a `.scene.ron` file or built from a [`desc::SceneDesc`]. Each frame it is
//! [updated](Scene::update) and [painted](Scene::paint) into a draw list, which either renderer draws.
//!
//! ```
//! use emberlay::{DrawList, glam::vec2};
//! use emberlay_assets::{Loader, MemoryFiles};
//! use emberlay_scene::Scene;
//!
//! let file = br##"Scene(version: 1, size: (200, 100), children: [
//!     Node(name: "list", size: (200, 100), clip: (), scroll: (0, 0), layout: (flow: Column), children: [
//!         Node(name: "row {n}", repeat: 20, size: (200, 50), fill: "#20283a", text: "Row {n}"),
//!     ]),
//! ])"##;
//! let mut scene = Scene::load(Loader::new(MemoryFiles::new().with("list.scene.ron", file)), "list.scene.ron")?;
//! let mut list = DrawList::default();
//!
//! scene.set_scroll(scene.find("list").unwrap(), vec2(0.0, 100.0));
//! scene.update(1.0 / 60.0);
//! scene.paint(&mut list);
//! assert_eq!(scene.nodes_at(&list, vec2(150.0, 10.0), 0.5).next(), scene.find("row 3"));
//! # Ok::<(), emberlay_assets::Error>(())
//! ```
//!
//! To show a scene inside another UI, load a [`SceneAsset`] once and give each copy a [`SceneWidget`].
//!
//! The cargo feature `text`, on by default, lays out and draws texts. `system-fonts` also looks in the system's fonts.

mod asset;
mod budget;
mod build;
mod content;
pub mod desc;
mod effects;
mod file;
mod layout;
mod motion;
mod paint;
mod preset;
mod scene;
#[cfg(all(test, feature = "text"))]
mod tests;
#[cfg_attr(not(feature = "text"), path = "text/absent.rs")]
mod text;
mod tree;
mod widget;

pub use emberlay;
pub use emberlay_assets;
use emberlay_base::decimal;

#[cfg(feature = "text")]
pub use crate::text::{FontFace, TextMeasurer};
pub use crate::{
    asset::SceneAsset,
    effects::NodeEvent,
    motion::{AnimationEnded, NodeMotionEvent},
    preset::{ScenePreset, UnknownScenePreset},
    scene::{NodeClip, NodeRef, Scene, TreeError},
    tree::NodeId,
    widget::{SceneEvent, SceneEventKind, SceneHit, SceneWidget},
};
