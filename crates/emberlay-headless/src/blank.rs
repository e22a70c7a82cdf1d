//! Finds out whether a scene comes out as one flat colour, and why.

use std::path::Path;

use emberlay::{
    DrawList,
    particles::{DrawMode, Effect, Emitter},
};
use emberlay_assets::{Impact, Level, Note, is_unity_file};
use emberlay_scene::{NodeRef, Scene};
use glam::UVec2;

use crate::{
    backend::{Backend, BackendChoice},
    motion::{Ending, Script},
};

/// The longest side, in pixels, of the pictures that are looked at.
const MAX_SIDE: f32 = 480.0;
/// The seconds after the still at which a flat scene is looked at again.
const LATER: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
/// Where timelines end with nothing to see, the shares of their length that are tried instead, and then the seconds after.
const EARLIER: [f64; 4] = [0.5, 0.25, 0.75, 0.0];
const SOON_AFTER: [f64; 3] = [0.5, 0.25, 1.0];
/// A pixel that differs from the first by no more levels than this cannot be told from it.
const UNSEEN_LEVELS: u8 = 3;

/// What a thing must pass to show, and the reason to give if nothing does.
type Test<T> = (fn(&T) -> bool, &'static str);

/// Whether a flat picture of this file needs a reason. A scene file says itself what it holds, and may mean to be flat.
pub fn needs_reason(path: &Path) -> bool {
    is_unity_file(path) || path.to_string_lossy().to_lowercase().ends_with(".effect.ron")
}

/// Whether a picture of RGBA bytes looks like one colour.
pub fn is_flat(pixels: &[u8]) -> bool {
    let mut pixels = pixels.chunks_exact(4);
    let Some(first) = pixels.next() else { return true };
    pixels.all(|pixel| pixel.iter().zip(first).all(|(own, first)| own.abs_diff(*first) <= UNSEEN_LEVELS))
}

/// Takes small pictures of a scene.
struct Glances {
    backend: Backend,
    list: DrawList,
}

impl Glances {
    /// Restarts and resizes the scene.
    fn new(scene: &mut Scene) -> Option<Self> {
        let ratio = (MAX_SIDE / scene.design_size().max_element()).min(1.0);
        let size = (scene.design_size() * ratio).round().as_uvec2().max(UVec2::ONE);
        scene.restart();
        scene.resize(size, ratio);
        Some(Self { backend: Backend::new(BackendChoice::Cpu, size, Vec::new()).ok()?, list: DrawList::default() })
    }

    fn picture_at(&mut self, scene: &mut Scene, time: f64) -> Option<Vec<u8>> {
        if time < scene.time() {
            scene.restart();
        }
        scene.fast_forward((time - scene.time()).max(0.0));
        scene.paint(&mut self.list);
        self.backend.render(&self.list, scene.background(), scene.color_space()).ok()
    }

    fn shows_at(&mut self, scene: &mut Scene, time: f64) -> bool {
        self.picture_at(scene, time).is_some_and(|pixels| !is_flat(&pixels))
    }
}

/// The time for a picture of a scene that is given no orders: its own `still`, or else the end of its first timelines,
/// or if nothing shows then, a time at which something does. The scene is left restarted, and may be resized.
pub fn still_time(scene: &mut Scene) -> f64 {
    let own = f64::from(scene.still_time());
    if scene.has_still_time() || scene.nodes().all(|node| node.desc().motion.is_none()) {
        return own;
    }
    let still = Ending::find(scene, &mut Script::default()).map_or(own, |ending| ending.still);
    let Some(mut glances) = Glances::new(scene) else { return still };
    let earlier = EARLIER.into_iter().filter(|_| still > 0.0).map(|share| still * share);
    let mut times = [still].into_iter().chain(earlier).chain(SOON_AFTER.map(|seconds| still + seconds));
    let found = times.find(|&time| glances.shows_at(scene, time));
    scene.restart();
    found.unwrap_or(still)
}

/// A note on the file at `path` that says why the scene's still is one flat colour, if it is. The scene is restarted and played.
pub fn explain(scene: &mut Scene, path: &Path) -> Option<Note> {
    scene.restart();
    let still = still_time(scene);
    let mut glances = Glances::new(scene)?;
    let picture = glances.picture_at(scene, still).filter(|pixels| is_flat(pixels))?;
    let is_covered =
        picture.iter().zip(scene.background().to_rgba8()).any(|(own, usual)| own.abs_diff(usual) > UNSEEN_LEVELS);
    let reason = if is_covered { "one plain colour covers the whole picture" } else { reason(scene) };
    let mut later = LATER.into_iter().map(|seconds| still + seconds);
    let what = match later.find(|&time| glances.shows_at(scene, time)) {
        Some(time) => format!("nothing shows until about {time:.1} s: {reason}"),
        None if has_other_states(scene) => format!("nothing shows: {reason}; another of its states may show more"),
        None => format!("nothing shows: {reason}"),
    };
    let place = path.file_name().unwrap_or_default().to_string_lossy();
    Some(Note::new(Level::Dropped, place, what).with_impact(Impact::Blank))
}

fn has_other_states(scene: &Scene) -> bool {
    let mut players = scene.nodes().filter_map(|node| scene.motion(node.id()));
    players.any(|player| player.asset().description().timelines.len() > player.timelines().count())
}

/// Why nothing is drawn now: the first test that nothing passes.
fn reason(scene: &Scene) -> &'static str {
    let effects = |node: NodeRef| scene.players(node.id()).map(|player| player.asset().effect());
    let has_graphic = |node: NodeRef| {
        let desc = node.desc();
        let shapes = [desc.fill.is_some(), desc.image.is_some(), desc.mesh.is_some(), desc.line.is_some()];
        shapes.contains(&true) || desc.model.is_some() || desc.text.is_some()
    };
    let has_parts = |effect: &Effect| !(effect.emitters.is_empty() && effect.props.is_empty());
    let has_effect = |node: NodeRef| node.desc().effect.is_some() && (!node.is_shown() || effects(node).any(has_parts));
    let mut nodes: Vec<_> = scene.nodes().filter(|&node| has_graphic(node) || has_effect(node)).collect();
    if nodes.is_empty() {
        return "it has no graphic, particle system, sprite or mesh that can be drawn";
    }
    let tests: [Test<NodeRef>; 3] = [
        (|node| node.is_shown(), "all that it could draw is inactive"),
        (|node| node.opacity() > 0.0, "all that it could draw has an opacity of 0"),
        (|node| node.target_from_local().matrix2.determinant() != 0.0, "all that it could draw has a scale of 0"),
    ];
    for (passes, reason) in tests {
        nodes.retain(passes);
        if nodes.is_empty() {
            return reason;
        }
    }
    let effects: Vec<_> = nodes.iter().flat_map(|&node| effects(node)).collect();
    if !nodes.iter().any(|&node| has_graphic(node)) && effects.iter().all(|effect| effect.props.is_empty()) {
        return particle_reason(effects.iter().flat_map(|effect| &effect.emitters).collect(), scene.particle_count());
    }
    nodes.retain(|&node| !has_graphic(node) || node.desc().text.is_some() || node.size().abs().min_element() > 0.0);
    if nodes.is_empty() {
        return "all that it could draw has a size of 0, which a layout around it would set";
    }
    "what it draws is transparent, empty, masked or out of view"
}

fn particle_reason(mut emitters: Vec<&Emitter>, particles: usize) -> &'static str {
    let tests: [Test<&Emitter>; 3] = [
        (|it| it.draw.mode != DrawMode::Hidden || it.trail.is_some(), "none of its particles are set to be drawn"),
        (|it| it.material.tint.a > 0.0 || it.trail.is_some(), "the materials of its particles are transparent"),
        (|it| !it.size.values().iter().all(|size| size.is_zero()), "its particles have a size of 0"),
    ];
    for (passes, reason) in tests {
        emitters.retain(passes);
        if emitters.is_empty() {
            return reason;
        }
    }
    if particles == 0 {
        "it has emitted no particle"
    } else {
        "its particles are too small or too faint to see, or out of view"
    }
}

#[cfg(test)]
mod tests {
    use emberlay_assets::{Loader, MemoryFiles};

    use super::*;

    fn explained(children: &str, emitter: &str) -> Option<String> {
        let files = MemoryFiles::new()
            .with("a.scene.ron", format!("Scene(version: 1, size: (60, 40), children: [{children}])").into_bytes())
            .with("a.effect.ron", format!("Effect(version: 1, emitters: [({emitter})])").into_bytes());
        explain(&mut Scene::load(Loader::new(files), "a.scene.ron").unwrap(), Path::new("a")).map(|note| note.what)
    }

    #[test]
    fn a_still_is_taken_while_something_shows() {
        let motion =
            r#"(timelines: [(name: "flash", tracks: [(property: "opacity", keys: [(0, 0), (1, 1), (2, 0)])])])"#;
        let text = format!("Scene(version: 1, children: [(size: (99, 99), fill: \"#fff\", motion: {motion})])");
        let files = MemoryFiles::new().with("a.scene.ron", text.into_bytes());
        let mut scene = Scene::load(Loader::new(files), "a.scene.ron").unwrap();
        assert!((still_time(&mut scene) - 1.0).abs() < 0.1 && scene.time() == 0.0);
        assert_eq!(explain(&mut scene, Path::new("a")), None);
    }

    #[test]
    fn a_flat_picture_has_its_reason() {
        let square = |fields: &str| format!("(size: (9, 9), fill: \"#fff\", {fields})");
        let effect = || "(size: (60, 40), effect: \"a.effect.ron\")".to_owned();
        let opens =
            r#"motion: (timelines: [(name: "shut"), (name: "open", tracks: [(property: "opacity", keys: [(0, 1)])])])"#;
        assert_eq!(explained(&square(""), ""), None);
        for (children, emitter, words) in [
            ("()".into(), "", "it has no graphic"),
            (square("hidden: true"), "", "inactive"),
            (square(&format!("opacity: 0, {opens}")), "", "opacity of 0; another of its states"),
            (square("scale: (0, 1)"), "", "scale of 0"),
            (square("pos: (500, 0)"), "", "out of view"),
            ("(size: (0, 0), fill: \"#fff\")".into(), "", "size of 0, which a layout"),
            ("(size: (60, 40), fill: \"#fff\")".into(), "", "one plain colour covers"),
            (effect(), "size: 0", "particles have a size of 0"),
            (effect(), "rate: 0", "nothing shows: it has emitted no particle"),
            (effect(), "delay: 1.5, speed: 0", "nothing shows until about 2.0 s"),
        ] {
            let found = explained(&children, emitter);
            assert!(found.as_ref().is_some_and(|what| what.contains(words)), "{children} {emitter}: {found:?}");
        }
    }
}
