//! A file's objects as the tree of game objects that Unity's Hierarchy window shows.

use std::collections::HashMap;

use glam::{Affine3A, EulerRot, Quat, Vec3};

use super::{Field, FileId, Object, Objects, Project, Value, instances::MISSING_PREFAB, instances::ROOT_OF};
use crate::{Cause, Level, report::Report, script::Script};

/// Game objects are walked by recursion, and become nodes of a scene, whose depth is limited too.
const MAX_DEPTH: usize = 60;
/// The `m_RenderMode` of a canvas that lies in the world.
const WORLD_SPACE_CANVAS: i64 = 2;

/// The field of a transform through which clips turn it by degrees. Files do not save it.
pub(crate) const EULER_ANGLES: &str = "localEulerAnglesRaw";
/// The components that stay in a conversion if a clip can switch them on, and are then hidden while they are off.
const SWITCHED: [&str; 8] = [
    "Image",
    "RawImage",
    "Text",
    "TextMeshProUGUI",
    "SpriteRenderer",
    "MeshRenderer",
    "LineRenderer",
    "ParticleSystemRenderer",
];

/// A game object's place in its hierarchy's depth-first order.
pub(crate) type NodeId = usize;

/// A game object with its components.
pub(crate) struct GameObject<'a> {
    pub id: NodeId,
    pub name: &'a str,
    /// The names from the root down.
    pub path: String,
    /// Whether it was saved as switched on itself, whatever its ancestors are.
    pub active: bool,
    /// Its `m_IsActive`.
    pub activity: &'a Value,
    /// Its own id in the file, and its transform's.
    #[cfg_attr(not(feature = "screens"), expect(dead_code, reason = "only clips look for it"))]
    pub file_id: FileId,
    #[cfg_attr(not(feature = "screens"), expect(dead_code, reason = "only clips look for it"))]
    pub transform_id: FileId,
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
    /// One past its last descendant.
    end: NodeId,
    pub transform: Field<'a>,
    pub components: Vec<Component<'a>>,
}

/// A component, other than the transform.
pub(crate) struct Component<'a> {
    /// Its class, or for a known script that script's name.
    pub kind: &'a str,
    #[cfg_attr(not(feature = "screens"), expect(dead_code, reason = "only clips look for it"))]
    pub id: FileId,
    pub fields: Field<'a>,
}

impl<'a> GameObject<'a> {
    /// Its component of this kind, switched on or not.
    pub fn component(&self, kind: &str) -> Option<&Field<'a>> {
        self.components.iter().find(|component| component.kind == kind).map(|component| &component.fields)
    }

    /// Its component of this kind, if that is switched on, or is one that draws and that a clip switches.
    pub fn enabled(&self, kind: &str) -> Option<&Field<'a>> {
        let is_switched = |fields: &Field| SWITCHED.contains(&kind) && fields.value.get("m_Enabled").is_animated();
        self.component(kind).filter(|fields| fields.flag("m_Enabled", true) || is_switched(fields))
    }

    /// Whether it is switched on, or a clip can switch it on.
    pub fn may_be_active(&self) -> bool {
        self.active || self.activity.is_animated()
    }

    #[cfg(feature = "screens")]
    pub fn is_active_now(&self) -> bool {
        self.activity.live_number().map_or(self.active, |activity| activity > 0.0)
    }

    /// Whether a clip changes any of its fields.
    #[cfg(feature = "screens")]
    pub fn is_animated(&self) -> bool {
        let components = self.components.iter().map(|component| component.fields.value);
        [self.activity, self.transform.value].into_iter().chain(components).any(Value::is_animated)
    }

    pub fn is_rect(&self) -> bool {
        self.transform.get("m_Pivot").exists()
    }

    pub fn position(&self) -> Vec3 {
        let position = self.transform.vec3("m_LocalPosition", Vec3::ZERO);
        // A rectangle saves its offset from its anchors in place of x and y.
        self.transform.vec2("m_AnchoredPosition", position.truncate()).extend(position.z)
    }

    pub fn rotation(&self) -> Quat {
        let is_set = |axis: &(Box<str>, Value)| axis.1.live_number().is_some();
        if self.transform.value.get(EULER_ANGLES).entries().iter().any(is_set) {
            return from_degrees(self.euler_angles());
        }
        self.transform.rotation("m_LocalRotation")
    }

    /// Its rotation as degrees about z, then x, then y. They are those that the artist typed, where the file has them.
    pub fn euler_angles(&self) -> Vec3 {
        /// The cosine of half the angle by which a saved rotation may differ from its saved angles.
        const SAME_TURN: f32 = 0.99999;
        let rotation = self.transform.rotation("m_LocalRotation");
        let typed = self.transform.vec3("m_LocalEulerAnglesHint", Vec3::ZERO);
        let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
        let is_typed = from_degrees(typed).dot(rotation).abs() > SAME_TURN;
        self.transform.vec3(EULER_ANGLES, if is_typed { typed } else { Vec3::new(x, y, z).map(f32::to_degrees) })
    }

    pub fn scale(&self) -> Vec3 {
        // By default a `UIParticle` drives its own scale, which is then saved as 0 or as whatever the editor last needed.
        const SCALES_TRANSFORM: i64 = 2;
        let is_driven = self.enabled("UIParticle").is_some_and(|script| {
            script.get("m_Scale3D").exists()
                && script.integer("m_AutoScalingMode", SCALES_TRANSFORM) == SCALES_TRANSFORM
        });
        let saved = self.transform.vec3("m_LocalScale", Vec3::ONE);
        // So does a canvas on the screen.
        let is_unset_canvas = saved == Vec3::ZERO
            && self.component("Canvas").is_some_and(|canvas| canvas.integer("m_RenderMode", 0) != WORLD_SPACE_CANVAS);
        if is_driven || is_unset_canvas { Vec3::ONE } else { saved }
    }

    pub fn parent_from_local(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale(), self.rotation(), self.position())
    }
}

fn from_degrees(degrees: Vec3) -> Quat {
    Quat::from_euler(EulerRot::YXZ, degrees.y.to_radians(), degrees.x.to_radians(), degrees.z.to_radians())
}

/// Every game object of a file, in depth-first order.
pub(crate) struct Hierarchy<'a> {
    pub objects: &'a Objects,
    pub nodes: Vec<GameObject<'a>>,
    pub roots: Vec<NodeId>,
    /// Whether its animators become motions.
    pub plays_clips: bool,
    /// The game object that each component belongs to.
    owners: HashMap<FileId, NodeId>,
}

/// The objects of a file, by what they hang from.
struct Links<'a> {
    children: HashMap<Option<FileId>, Vec<&'a Object>>,
    components: HashMap<FileId, Vec<&'a Object>>,
    project: &'a Project<'a>,
    report: &'a Report,
}

impl<'a> Hierarchy<'a> {
    pub fn new(objects: &'a Objects, project: &'a Project<'a>, report: &'a Report) -> Result<Self, Cause> {
        let mut links = Links { children: HashMap::new(), components: HashMap::new(), project, report };
        for object in objects.values() {
            let Some(owner) = object.body.get("m_GameObject").local_id() else { continue };
            match &*object.class {
                "Transform" | "RectTransform" => {
                    links.children.entry(object.body.get("m_Father").local_id()).or_default()
                }
                _ => links.components.entry(owner).or_default(),
            }
            .push(object);
        }
        let listed =
            objects.values().find(|object| &*object.class == "SceneRoots").map(|list| list.body.get("m_Roots"));
        let mut hierarchy =
            Self { objects, nodes: Vec::new(), roots: Vec::new(), plays_clips: false, owners: HashMap::new() };
        hierarchy.roots = hierarchy.add_children(&mut links, None, listed.unwrap_or(&Value::Absent), 0)?;
        Ok(hierarchy)
    }

    /// Adds the children of a transform and its game object, or the roots.
    fn add_children(
        &mut self,
        links: &mut Links<'a>,
        parent: Option<(FileId, NodeId)>,
        listed: &Value,
        depth: usize,
    ) -> Result<Vec<NodeId>, Cause> {
        let mut transforms = links.children.remove(&parent.map(|parent| parent.0)).unwrap_or_default();
        if depth == MAX_DEPTH && !transforms.is_empty() {
            return Err(Cause::Limit { limit: MAX_DEPTH, what: "levels of game objects" });
        }
        let places: HashMap<_, _> = listed.items().iter().filter_map(Value::local_id).zip(0..).collect();
        // Children that were added to an instance are in no list, and say themselves where they go.
        transforms.sort_by_key(|transform| {
            match places.get(&transform.id).or_else(|| places.get(&transform.body.get(ROOT_OF).local_id()?)) {
                Some(&place) => (place, true),
                None => (transform.body.get("m_RootOrder").text().parse().unwrap_or(usize::MAX), false),
            }
        });
        let mut children = Vec::new();
        for transform in transforms {
            let owner = transform.body.get("m_GameObject").local_id().and_then(|id| self.objects.get(&id));
            let Some(owner) = owner else { continue };
            let id = self.add(links, owner, transform, parent.map(|parent| parent.1));
            let listed = transform.body.get("m_Children");
            self.nodes[id].children = self.add_children(links, Some((transform.id, id)), listed, depth + 1)?;
            self.nodes[id].end = self.nodes.len();
            children.push(id);
        }
        Ok(children)
    }

    fn add(
        &mut self,
        links: &mut Links<'a>,
        owner: &'a Object,
        transform: &'a Object,
        parent: Option<NodeId>,
    ) -> NodeId {
        let id = self.nodes.len();
        let name = owner.body.get("m_Name").text();
        let path = parent.map_or_else(|| name.into(), |parent| format!("{}/{name}", self.nodes[parent].path));
        let field = |object: &'a Object, kind: &str| Field::new(&object.body, format!("{path}: {kind}"), links.report);
        let mut components = Vec::new();
        self.owners.insert(transform.id, id);
        for object in links.components.remove(&owner.id).unwrap_or_default() {
            self.owners.insert(object.id, id);
            if &*object.class == MISSING_PREFAB {
                let what = format!("{}; an empty object stands in", object.body.get("why").text());
                links.report.add(Level::Missing, format!("{path}: m_SourcePrefab"), what);
                continue;
            }
            let script = object.body.get("m_Script").reference().and_then(|script| Script::find(script, links.project));
            let kind = script.map_or(&*object.class, |script| script.name);
            components.push(Component { kind, id: object.id, fields: field(object, kind) });
        }
        let activity = owner.body.get("m_IsActive");
        let transform_id = transform.id;
        let transform = field(transform, &transform.class);
        self.nodes.push(GameObject {
            id,
            name,
            path,
            active: activity.text() != "0",
            activity,
            file_id: owner.id,
            transform_id,
            parent,
            children: Vec::new(),
            end: 0,
            transform,
            components,
        });
        id
    }

    /// The game object of the component that a field points at.
    pub fn owner(&self, field: &Field) -> Option<&GameObject<'a>> {
        Some(&self.nodes[*self.owners.get(&field.value.local_id()?)?])
    }

    /// The sprite masks that are switched on, with their game objects.
    pub fn sprite_masks(&self) -> impl Iterator<Item = (&GameObject<'a>, &Field<'a>)> {
        let masks = self.nodes.iter().filter_map(|object| Some((object, object.enabled("SpriteMask")?)));
        masks.filter(|(object, _)| self.ancestry(object.id).all(|above| above.active || above.parent.is_none()))
    }

    /// Reports the animations and other components that would change things while the game runs.
    pub fn report_behaviours(&self) {
        for Component { kind, fields, .. } in self.nodes.iter().flat_map(|object| &object.components) {
            match *kind {
                _ if !fields.flag("m_Enabled", true) => {}
                "Animator" | "Animation" if self.plays_clips => {}
                "Animator" | "Animation" | "PlayableDirector" => fields.dropped("animations are not played"),
                "VideoPlayer" => fields.dropped("videos are not played"),
                "LODGroup" => fields.dropped("every level of detail is drawn"),
                "Rigidbody" | "Rigidbody2D" => fields.dropped("physics does not move it"),
                _ if kind.ends_with("Constraint") => fields.dropped("constraints do not move it"),
                _ => {}
            }
        }
    }

    pub fn world_from_local(&self, id: NodeId) -> Affine3A {
        self.ancestry(id).fold(Affine3A::IDENTITY, |below, above| above.parent_from_local() * below)
    }

    /// A game object and all below it.
    pub fn subtree(&self, id: NodeId) -> &[GameObject<'a>] {
        &self.nodes[id..self.nodes[id].end]
    }

    /// A game object and all above it.
    pub fn ancestry(&self, id: NodeId) -> impl Iterator<Item = &GameObject<'a>> {
        std::iter::successors(Some(&self.nodes[id]), |node| Some(&self.nodes[node.parent?]))
    }
}
