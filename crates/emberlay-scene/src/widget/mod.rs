//! A scene in a host's box: all that does not depend on the host.

mod calls;
mod events;
mod hit;
mod mistakes;
mod playing;
mod settings;

use std::{
    collections::VecDeque,
    fmt,
    sync::atomic::{AtomicU64, Ordering},
};

use emberlay::{DrawList, Rect};
use emberlay_assets::Error;
use glam::Vec2;

use self::{calls::Call, mistakes::Mistakes, playing::Playing, settings::Settings};
pub use self::{
    events::{SceneEvent, SceneEventKind},
    hit::SceneHit,
};
use crate::{Scene, SceneAsset};

/// The least side of the box, in logical pixels, which keeps the scene's scale above 0.
const MIN_SIDE: f32 = 1e-3;

/// One playing copy of a [`SceneAsset`], in a box of the host's.
///
/// In each frame the host gives it its [size](Self::set_size), [updates](Self::update) it, reads its
/// [events](Self::events) and [paints](Self::paint) it. Points are in logical pixels from the box's top left.
///
/// ```
/// use emberlay::{DrawList, Painter, Viewport, glam::vec2};
/// use emberlay_scene::{ScenePreset, SceneWidget};
///
/// let mut toast = SceneWidget::new(&ScenePreset::Toast.asset());
/// toast.set_text("message", "Game saved");
///
/// toast.set_size(vec2(300.0, 60.0));
/// toast.update(1.0 / 60.0);
/// let mut list = DrawList::default();
/// toast.paint(&mut Painter::new(&mut list, Viewport::new(320, 240)));
/// assert!(toast.errors().is_empty());
/// ```
pub struct SceneWidget {
    /// Tells this copy from the others in a draw list.
    id: u64,
    asset: Option<SceneAsset>,
    scene: Option<Scene>,
    size: Option<Vec2>,
    settings: Settings,
    /// The calls that wait for the asset.
    waiting: VecDeque<Call<String>>,
    playing: Playing,
    events: Vec<SceneEvent>,
    mistakes: Mistakes,
    /// Memory for hit tests, from the first one on.
    hit_list: Option<Box<DrawList>>,
}

impl Default for SceneWidget {
    /// A widget whose [asset](Self::set_asset) is still to come. Calls wait for it, and no time passes.
    fn default() -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Self {
            id: MADE.fetch_add(1, Ordering::Relaxed),
            asset: None,
            scene: None,
            size: None,
            settings: Settings::default(),
            waiting: VecDeque::new(),
            playing: Playing::default(),
            events: Vec::new(),
            mistakes: Mistakes::default(),
            hit_list: None,
        }
    }
}

impl SceneWidget {
    /// A copy of the scene at time 0, in a box of its design size.
    pub fn new(asset: &SceneAsset) -> Self {
        let mut widget = Self::default();
        widget.set_asset(asset);
        widget
    }

    /// Gives the widget its asset, or a reloaded one. The same asset again changes nothing.
    ///
    /// A reload keeps the time, the states and all that was set by name. Effects play on if their nodes still describe them.
    /// To show another scene, make a new widget.
    pub fn set_asset(&mut self, asset: &SceneAsset) {
        if self.asset.as_ref().is_some_and(|known| known.is_same(asset)) {
            return;
        }
        self.asset = Some(asset.clone());
        self.mistakes = Mistakes::default();
        let earlier = match asset.copy() {
            Ok(scene) => self.scene.replace(scene),
            Err(error) => return self.mistakes.report(error),
        };
        self.fit_scene();
        self.apply_settings();
        if let Some((scene, mut earlier)) = self.scene.as_mut().zip(earlier) {
            scene.take_over_from(&mut earlier);
        }
        self.run_waiting_calls();
        self.playing.note_change();
    }

    /// The asset, once there is one.
    pub fn asset(&self) -> Option<&SceneAsset> {
        self.asset.as_ref()
    }

    /// The scene's design size, once it has loaded.
    pub fn natural_size(&self) -> Option<Vec2> {
        self.asset.as_ref().map(SceneAsset::design_size)
    }

    /// Sets the size of the box, which the scene fills by its own `scaling`. Nothing is cut to the box.
    pub fn set_size(&mut self, size: Vec2) {
        if size.is_finite() && self.size.replace(size) != Some(size) {
            self.fit_scene();
            self.playing.note_change();
        }
    }

    fn rect(&self) -> Rect {
        Rect::from_size(self.size.or(self.natural_size()).unwrap_or_default().max(Vec2::splat(MIN_SIDE)))
    }

    fn fit_scene(&mut self) {
        let size = self.rect().size();
        self.scene.iter_mut().for_each(|scene| scene.set_output(size, 1.0));
    }

    /// Whether some node filters what lies behind it, for a host that must then paint its own widgets into the list.
    pub fn has_backdrop(&self) -> bool {
        self.scene.iter().flat_map(|scene| scene.tree().nodes.values()).any(|node| !node.desc.backdrop.is_empty())
    }

    /// The mistakes in the calls since the asset came, such as a name that no node has. Each is also logged, once.
    pub fn errors(&self) -> &[Error] {
        self.mistakes.errors()
    }

    /// The scene, once it has loaded. Its output is the widget's box.
    pub fn scene(&self) -> Option<&Scene> {
        self.scene.as_ref()
    }

    /// The scene, for all that the widget has no method for. Such changes do not outlive a reload.
    pub fn scene_mut(&mut self) -> Option<&mut Scene> {
        self.settings.distrust();
        self.playing.note_change();
        self.scene.as_mut()
    }
}

impl fmt::Debug for SceneWidget {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("SceneWidget").field("scene", &self.scene).finish_non_exhaustive()
    }
}
