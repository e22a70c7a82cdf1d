//! The handles on the stage: where each lies, and what dragging it does. Points are pixels of the scene's output.

mod emitter;
mod node;

use emberlay::{describe::Describe, particles::Emitter};
use emberlay_edit::Place;
use emberlay_scene::NodeRef;
use glam::Vec2;

pub use self::node::{insert_point, moving, rebased_pos};
use super::{Editor, preview::posed_node};
use crate::state::session::Session;

/// The handles and outlines of what is selected.
#[derive(Default)]
pub struct Handles {
    /// Where several overlap, the last is taken.
    pub handles: Vec<Handle>,
    pub outlines: Vec<Vec<Vec2>>,
}

pub struct Handle {
    pub look: Look,
    pub at: Vec2,
    /// What the handle changes, for a tooltip.
    pub name: &'static str,
    pub drag: Drag,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Move,
    Size,
    Turn,
    /// A point of a line, by its index.
    Point(usize),
    Target,
}

/// What a drag from one point to another changes. It holds the values from before the drag, so errors do not add up.
pub type Drag = Box<dyn Fn(Gesture) -> Vec<Change>>;

#[derive(Clone, Copy)]
pub struct Gesture {
    pub from: Vec2,
    pub to: Vec2,
    /// Keeps a move to one axis, a size to its aspect and a turn to steps.
    pub is_constrained: bool,
    /// Has a corner scale a node, and not size it.
    pub scales: bool,
}

pub enum Change {
    Value(Place, Box<dyn Describe>),
    /// The place of the stand's target.
    StandTarget(Vec2),
}

/// Degrees that a constrained turn keeps to.
const TURN_STEP: f32 = 15.0;

impl Gesture {
    fn step(self) -> Vec2 {
        let step = self.to - self.from;
        if self.is_constrained { step * Vec2::AXES[step.abs().max_position()] } else { step }
    }

    /// `start` plus the degrees gone clockwise about a point, times `sign`.
    fn turned(self, center: Vec2, start: f32, sign: f32) -> f32 {
        let angle = start + sign * (self.from - center).angle_to(self.to - center).to_degrees();
        round_to(angle, if self.is_constrained { TURN_STEP } else { 1.0 })
    }
}

impl Handles {
    /// `reach` is the length of an arm that holds a handle away from its node.
    pub fn of(editor: &Editor, session: &Session, reach: f32) -> Self {
        let mut handles = Self::default();
        let Some(live) = session.selected.and_then(|id| session.scene.node(id)).filter(|node| node.is_shown()) else {
            return handles;
        };
        let Place { document, path } = editor.selected();
        let description = editor.project.description(*document);
        if let Some((effect, selected)) = description.as_effect().zip(description.get::<Emitter>(path)) {
            let scale = session.scene.players(live.id()).next().map_or(effect.pixels_per_unit, |player| player.scale());
            emitter::add(&mut handles, editor.selected(), effect, selected, live, scale, reach);
        } else if let Some(desc) = posed_node(editor, Some(session), path).filter(|_| editor.selected_node().is_some())
        {
            node::add(&mut handles, editor.selected(), &desc, live, reach);
        }
        handles.add_target(editor, session, live);
        handles.handles.retain(|handle| handle.at.is_finite());
        handles
    }

    fn push(&mut self, look: Look, name: &'static str, at: Vec2, drag: impl Fn(Gesture) -> Vec<Change> + 'static) {
        self.handles.push(Handle { look, at, name, drag: Box::new(drag) });
    }

    fn add_target(&mut self, editor: &Editor, session: &Session, live: NodeRef) {
        let attractor = live.desc().effect.as_ref().and_then(|effect| effect.attractor.as_ref());
        let Some(target) = attractor.and_then(|attractor| live.linked(&attractor.target)) else { return };
        let at = target.bounds().center();
        self.outlines.push(vec![live.bounds().center(), at]);
        let (start, scale) = (editor.stand.target, session.scene.viewport().scale);
        let drag: Option<Drag> = match editor.main().as_scene() {
            Some(_) => moving(editor, session, target),
            None => Some(Box::new(move |gesture| vec![Change::StandTarget(start + gesture.step() / scale)])),
        };
        self.handles.extend(drag.map(|drag| Handle { look: Look::Target, at, name: "Target", drag }));
    }
}

impl Editor {
    pub fn carry_out(&mut self, change: Change) {
        match change {
            Change::Value(place, value) => self.change(place, value),
            Change::StandTarget(pos) => self.stand.target = pos,
        }
    }
}

/// The change of a field of what is at a place.
fn set(place: &Place, field: &str, value: impl Describe) -> Change {
    Change::Value(Place::new(place.document, place.path.clone().join(field)), Box::new(value))
}

fn round_to(number: f32, step: f32) -> f32 {
    // Dividing by a whole number gives the nearest `f32` to a decimal, which multiplying by a tenth does not.
    let rounded =
        if step < 1.0 { (number / step).round() / step.recip().round() } else { (number / step).round() * step };
    // Adding 0 turns -0 into 0.
    rounded + 0.0
}

/// The power of ten that is about as fine as a pointer can aim, where a unit is so many pixels long.
fn precision(pixels_per_unit: f32) -> f32 {
    /// A step may be this many pixels before the next finer one is taken.
    const COARSEST: f32 = 4.0;
    10_f32.powi((COARSEST / pixels_per_unit).log10().floor().clamp(-6.0, 0.0) as i32)
}
