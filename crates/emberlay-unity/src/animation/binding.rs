//! Finds the field that each curve of a file's animators sets, and makes it live.

use std::{collections::HashMap, rc::Rc};

use super::{
    Machine,
    clip::{Clip, Curve, TRANSFORM},
    controller, legacy,
    library::Library,
};
use crate::source::{EULER_ANGLES, Field, FileId, GameObject, Hierarchy, Live, NodeId, Objects, Project, Setting};

// Classes by their `classID`.
const GAME_OBJECT: i64 = 1;
const SCRIPT: i64 = 114;
const RECT_TRANSFORM: i64 = 224;
const COMPONENTS: [(i64, &str); 9] = [
    (23, "MeshRenderer"),
    (96, "TrailRenderer"),
    (120, "LineRenderer"),
    (198, "ParticleSystem"),
    (199, "ParticleSystemRenderer"),
    (212, "SpriteRenderer"),
    (223, "Canvas"),
    (225, "CanvasGroup"),
    (331, "SpriteMask"),
];
/// Animators, audio sources, colliders and bodies, whose fields do not show.
const UNSEEN_CLASSES: [i64; 12] = [50, 54, 58, 60, 61, 64, 65, 70, 82, 95, 135, 136];
/// The scripts that act once, when a screen is converted, by the ends of their names.
const RUN_ONCE: [&str; 11] = [
    "UIParticle",
    "Attractor",
    "LayoutGroup",
    "Fitter",
    "LayoutElement",
    "Slider",
    "Scrollbar",
    "ScrollRect",
    "Toggle",
    "Button",
    "CanvasScaler",
];

/// A file's animators.
#[derive(Default)]
pub(crate) struct Animations {
    pub animators: Vec<Animator>,
    /// The numbers of transforms that clips change.
    neutral: Vec<NeutralField>,
}

struct NeutralField {
    object: NodeId,
    field: Rc<Live>,
    /// What changes nothing. A position has none, and counts as saved.
    value: Option<f32>,
    /// The axis, if it is a part of a turn.
    turn: Option<usize>,
}

pub(crate) struct Animator {
    pub object: NodeId,
    /// The component's place among those of its game object.
    pub(super) component: usize,
    pub(super) machine: Machine,
    /// For each timeline, the curves that have found their fields.
    pub(super) curves: Vec<Vec<BoundCurve>>,
}

pub(super) struct BoundCurve {
    clip: Rc<Clip>,
    index: usize,
    pub object: NodeId,
    pub field: Rc<Live>,
}

impl BoundCurve {
    pub fn curve(&self) -> &Curve {
        &self.clip.curves[self.index]
    }

    /// Whether it switches its game object or its component on and off.
    pub fn is_flag(&self) -> bool {
        ["m_IsActive", "m_Enabled"].contains(&&*self.curve().attribute)
    }
}

impl Animations {
    /// Reads the animators, and gives the objects again with the fields that they change made live.
    pub fn find(hierarchy: &Hierarchy, project: &Project) -> Option<(Self, Objects)> {
        let objects = hierarchy.objects;
        if !objects.values().any(|object| ["Animator", "Animation"].contains(&&*object.class)) {
            return None;
        }
        let mut library = Library::new(project, objects);
        let (mut animations, mut live) = (Self::default(), objects.clone());
        for object in &hierarchy.nodes {
            for (component, fields) in
                object.components.iter().enumerate().map(|(index, it)| (index, (it.kind, &it.fields)))
            {
                let mut machine = match fields {
                    ("Animator", fields) => controller::read(fields, &mut library),
                    ("Animation", fields) => legacy::read(fields, &mut library),
                    _ => continue,
                };
                if !fields.1.flag("m_Enabled", true) {
                    machine.motion.timelines.iter_mut().for_each(|timeline| timeline.autoplay = false);
                    machine.motion.transitions.retain(|transition| transition.from.is_some());
                }
                let mut binder = Binder { hierarchy, object, animator: fields.1, live: &mut live };
                let curves: Vec<_> =
                    machine.clips.iter().map(|clip| clip.iter().flat_map(|it| binder.bind(it)).collect()).collect();
                if !curves.is_empty() {
                    animations.animators.push(Animator { object: object.id, component, machine, curves });
                }
            }
        }
        animations.neutral = neutral_fields(&animations.animators, hierarchy);
        Some((animations, live))
    }

    /// Runs `convert` with each changing turn and scale at the value that changes nothing, and each position as it was saved.
    ///
    /// `chosen` picks them by their game object, and by whether they are turns.
    ///
    /// A node can then turn and scale what was converted, also from a saved scale of 0.
    pub fn with_neutral_poses<R>(&self, chosen: impl Fn(NodeId, bool) -> bool, convert: impl FnOnce() -> R) -> R {
        let fields = self.neutral.iter().filter(|neutral| chosen(neutral.object, neutral.turn.is_some()));
        let before: Vec<_> = fields.map(|it| (it, it.field.now.replace(it.value.map(Setting::Number)))).collect();
        let result = convert();
        before.into_iter().for_each(|(neutral, setting)| neutral.field.now.set(setting));
        result
    }

    /// Runs `visit` in a few poses of the first states, with all animators at the same share of a clip.
    pub fn for_each_pose(&self, mut visit: impl FnMut()) {
        /// Enough to see how far things go, and few enough to play an effect for each.
        const STATES: usize = 4;
        const STEPS: u8 = 8;
        for state in 0..self.animators.iter().map(|animator| animator.curves.len()).max().unwrap_or(0).min(STATES) {
            let curves = || self.animators.iter().filter_map(|animator| animator.curves.get(state)).flatten();
            for share in
                (0..=STEPS).map(|step| f32::from(step) / f32::from(STEPS)).filter(|_| curves().next().is_some())
            {
                curves().for_each(|bound| bound.field.now.set(Some(bound.curve().keys.at(share * bound.clip.length))));
                visit();
            }
            curves().for_each(|bound| bound.field.now.set(None));
        }
    }

    /// Whether a clip turns or scales a game object.
    pub fn changes_pose(&self, object: NodeId) -> bool {
        self.neutral.iter().any(|neutral| neutral.object == object && neutral.value.is_some())
    }

    /// The axes about which clips turn a game object.
    pub fn turned_axes(&self, object: NodeId) -> impl Iterator<Item = usize> {
        self.neutral.iter().filter(move |it| it.object == object).filter_map(|it| it.turn).filter(|&axis| axis < 3)
    }
}

fn neutral_fields(animators: &[Animator], hierarchy: &Hierarchy) -> Vec<NeutralField> {
    let mut found = HashMap::new();
    for bound in animators.iter().flat_map(|animator| animator.curves.iter().flatten()) {
        let (object, Curve { attribute, keys, .. }) = (&hierarchy.nodes[bound.object], bound.curve());
        let Some((field, axis)) = attribute.split_once('.') else { continue };
        let Some(axis) = ["x", "y", "z", "w"].iter().position(|known| *known == axis) else { continue };
        let (saved, value, turn) = match field {
            "m_LocalPosition" | "m_AnchoredPosition" => (f32::NAN, None, None),
            "m_LocalScale" => (object.scale().extend(1.0)[axis], Some(1.0), None),
            EULER_ANGLES => (object.euler_angles().extend(0.0)[axis], Some(0.0), Some(axis)),
            "m_LocalRotation" => (object.rotation().to_array()[axis], Some(f32::from(axis == 3)), Some(axis)),
            _ => continue,
        };
        if !keys.numbers().all(|number| (number - saved).abs() < 1e-3) {
            let field = bound.field.clone();
            found.insert(Rc::as_ptr(&field), NeutralField { object: bound.object, field, value, turn });
        }
    }
    found.into_values().collect()
}

struct Binder<'a> {
    hierarchy: &'a Hierarchy<'a>,
    /// The game object with the animator.
    object: &'a GameObject<'a>,
    animator: &'a Field<'a>,
    live: &'a mut Objects,
}

impl Binder<'_> {
    fn bind(&mut self, clip: &Rc<Clip>) -> Vec<BoundCurve> {
        let bind = |(index, curve): (usize, &Curve)| {
            let object = self.follow(&curve.path)?;
            let owner = self.owner(&self.hierarchy.nodes[object], curve)?;
            let field = self.live.get_mut(&owner)?.body.make_live(&curve.attribute)?;
            Some(BoundCurve { clip: clip.clone(), index, object, field })
        };
        clip.curves.iter().enumerate().filter_map(bind).collect()
    }

    fn follow(&self, path: &str) -> Option<NodeId> {
        let mut names = path.split('/').filter(|_| !path.is_empty());
        let found = names.try_fold(self.object.id, |id, name| {
            self.hierarchy.nodes[id].children.iter().copied().find(|&child| self.hierarchy.nodes[child].name == name)
        });
        if found.is_none() {
            self.animator.missing("a clip has curves for game objects that are not there, which Unity ignores too");
        }
        found
    }

    /// The serialized object that has a curve's field, if a change of that shows.
    fn owner(&self, object: &GameObject, curve: &Curve) -> Option<FileId> {
        let class = COMPONENTS.iter().find(|(class, _)| *class == curve.class).map(|(_, name)| *name);
        let component = match curve.class {
            GAME_OBJECT => return Some(object.file_id),
            TRANSFORM => return Some(object.transform_id),
            RECT_TRANSFORM => return Some(object.transform_id).filter(|_| object.is_rect()),
            SCRIPT => object
                .components
                .iter()
                .find(|it| curve.script.is_some() && it.fields.reference("m_Script") == curve.script)?,
            _ if class.is_some() => object.components.iter().find(|component| Some(component.kind) == class)?,
            _ if UNSEEN_CLASSES.contains(&curve.class) => return None,
            _ => {
                self.animator.dropped("curves on lights, cameras and other such components are not played");
                return None;
            }
        };
        if RUN_ONCE.iter().any(|end| component.kind.ends_with(end)) {
            component.fields.dropped("a clip changes it, but it acts only as it was saved");
            return None;
        }
        // A script that is not run has its own note.
        Some(component.id).filter(|_| component.kind != "MonoBehaviour")
    }
}
