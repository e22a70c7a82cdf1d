//! Replaces each prefab instance in a file by the objects of its source, with overrides and removals applied.
//!
//! A variant is a file whose root is an instance, so it needs nothing of its own.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use indexmap::IndexMap;

use super::{Asset, FileId, Guid, Object, Project, Value, parse_objects};
use crate::{Cause, ImportError, Level, assets::model_as_prefab, report::Report};

/// Nested prefabs multiply, so a few small files could otherwise fill the memory.
const MAX_OBJECTS: usize = 200_000;
/// Sources are loaded by recursion.
const MAX_NESTING: usize = 64;
/// Knuth's multiplier for a 64-bit linear congruential generator, which finds another id when one is taken.
const ID_MULTIPLIER: FileId = 6_364_136_223_846_793_005;
// The ids of a missing prefab's stand-in, where the file names none.
const STAND_IN_GAME_OBJECT: FileId = -1;
const STAND_IN_TRANSFORM: FileId = -2;
const STAND_IN_MARKER: FileId = -3;

/// The class of the object that stands in for an instance whose source is not to be had.
pub(crate) const MISSING_PREFAB: &str = "MissingPrefab";

/// A field that we add to an instance's root: a scene's list of roots names the instance, not its transform.
pub(super) const ROOT_OF: &str = "rootOf";

/// A file's objects in their order, with no instance left.
pub(crate) type Objects = IndexMap<FileId, Object>;

/// The fields in which objects name their instance and their original, before and after Unity 2018.3.
const INSTANCE: &[&str] = &["m_PrefabInstance", "m_PrefabInternal"];
const ORIGINAL: &[&str] = &["m_CorrespondingSourceObject", "m_PrefabParentObject"];
const SOURCE: &[&str] = &["m_SourcePrefab", "m_ParentPrefab"];

/// Loads prefabs and scenes, each source prefab once.
pub(crate) struct PrefabReader<'a> {
    project: &'a Project<'a>,
    report: &'a Report,
    sources: HashMap<Guid, Result<Rc<Objects>, String>>,
    /// The sources being loaded, outermost first.
    open: Vec<&'a Asset>,
}

/// One instance in the file being loaded.
struct Instance<'a> {
    id: FileId,
    changes: &'a Value,
    /// Whether Unity 2018.3 or later saved it.
    is_modern: bool,
    source: Result<Rc<Objects>, String>,
    /// The ids that the file's stripped objects give to objects of the source.
    named: HashMap<FileId, FileId>,
}

impl<'a> PrefabReader<'a> {
    pub fn new(project: &'a Project<'a>, report: &'a Report) -> Self {
        Self { project, report, sources: HashMap::new(), open: Vec::new() }
    }

    pub fn load(&mut self, asset: &Asset) -> Result<Objects, ImportError> {
        let fail = |cause: Cause| cause.at(&asset.path);
        let parsed = parse_objects(&self.project.read(asset).map_err(fail)?).map_err(fail)?;
        let (stripped, whole): (Vec<_>, Vec<_>) = parsed.into_iter().partition(|object| object.stripped);
        let (instances, own): (Vec<_>, Vec<_>) =
            whole.into_iter().partition(|object| matches!(&*object.class, "Prefab" | "PrefabInstance"));
        // Early editors wrote an instance's objects out in full.
        let written: HashSet<_> = own.iter().filter_map(|object| object.body.any(INSTANCE).local_id()).collect();
        let mut named: HashMap<FileId, HashMap<FileId, FileId>> = HashMap::new();
        for Object { id, body, .. } in &stripped {
            if let (Some(instance), Some(original)) = (body.any(INSTANCE).local_id(), body.any(ORIGINAL).reference()) {
                named.entry(instance).or_default().insert(original.id, *id);
            }
        }
        let mut pending = Vec::new();
        for Object { id, body, class, .. } in instances.iter().filter(|instance| !written.contains(&instance.id)) {
            if let Some(guid) = body.any(SOURCE).reference().and_then(|source| source.guid) {
                let changes = body.get("m_Modification");
                let named = named.remove(id).unwrap_or_default();
                pending.push(Instance {
                    id: *id,
                    changes,
                    is_modern: &**class == "PrefabInstance",
                    source: self.source(guid)?,
                    named,
                });
            }
        }
        if own.len() + pending.iter().flat_map(|each| &each.source).map(|s| s.len()).sum::<usize>() > MAX_OBJECTS {
            return Err(fail(Cause::Limit { limit: MAX_OBJECTS, what: "objects, with those of nested prefabs" }));
        }
        let mut taken: HashSet<_> = own.iter().chain(&stripped).map(|object| object.id).chain([0]).collect();
        let listed = own.iter().flat_map(|object| object.body.get("m_Component").items());
        if listed.filter_map(|entry| entry.entries().first()?.1.local_id()).any(|id| !taken.contains(&id)) {
            let what = "a component is listed that the file does not hold, so it may be cut short";
            self.report.add(Level::Missing, format!("{}: m_Component", asset.name()), what);
        }
        let mut objects: Objects = own.into_iter().map(|object| (object.id, object)).collect();
        for instance in &pending {
            let source = instance.source.clone().unwrap_or_else(|why| instance.stand_in(&why, &stripped).into());
            objects.extend(instance.expand(&source, &mut taken, self.report, asset).into_values().map(|o| (o.id, o)));
        }
        Ok(objects)
    }

    /// A source prefab, or why it is not to be had. Only cycles and limits stop the whole load.
    fn source(&mut self, guid: Guid) -> Result<Result<Rc<Objects>, String>, ImportError> {
        if let Some(known) = self.sources.get(&guid) {
            return Ok(known.clone());
        }
        let Some(asset) = self.project.find(guid) else { return Ok(Err(format!("no prefab has the GUID {guid}"))) };
        if let Some(first) = self.open.iter().position(|open| open.path == asset.path) {
            let names = self.open[first..].iter().chain([&asset]).map(|asset| asset.name().into_owned());
            return Err(Cause::Cycle(names.collect()).at(&asset.path));
        }
        if self.open.len() == MAX_NESTING {
            return Err(Cause::Limit { limit: MAX_NESTING, what: "levels of nested prefabs" }.at(&asset.path));
        }
        self.open.push(asset);
        let loaded = match &*asset.extension() {
            "prefab" => self.load(asset),
            _ => model_as_prefab(self.project, asset, guid).map_err(|cause| cause.at(&asset.path)),
        };
        self.open.pop();
        let source = match loaded {
            Err(error) if matches!(error.cause, Cause::Cycle(_) | Cause::Limit { .. }) => return Err(error),
            Err(error) => Err(format!("{}: {}", asset.name(), error.cause)),
            Ok(objects) => Ok(Rc::new(objects)),
        };
        self.sources.insert(guid, source.clone());
        Ok(source)
    }
}

fn is_transform(object: &Object) -> bool {
    matches!(&*object.class, "Transform" | "RectTransform")
}

impl Instance<'_> {
    fn overrides(&self) -> impl Iterator<Item = (FileId, &str, &Value)> {
        let all = self.changes.get("m_Modifications").items().iter();
        all.filter_map(|change| Some((change.get("target").reference()?.id, change.get("propertyPath").text(), change)))
    }

    /// The source's objects under their ids in the source, but renumbered within for this file.
    fn expand(&self, source: &Objects, taken: &mut HashSet<FileId>, report: &Report, file: &Asset) -> Objects {
        let mut new_id = |old: FileId| {
            // Files that nest this one refer to an object by this mix of the two ids.
            let mut id = (self.id ^ old) & FileId::MAX;
            while !taken.insert(id) {
                id = id.wrapping_mul(ID_MULTIPLIER).wrapping_add(1);
            }
            id
        };
        let ids: HashMap<_, _> =
            source.keys().map(|&old| (old, self.named.get(&old).copied().unwrap_or_else(|| new_id(old)))).collect();
        // A reference to nothing must not become null: the children of a removed object would turn into roots.
        let renumber = |old| ids.get(&old).copied().unwrap_or(FileId::MIN);
        let mut objects = source.clone();
        for object in objects.values_mut() {
            let is_root = is_transform(object) && object.body.get("m_Father").reference().is_none();
            object.id = renumber(object.id);
            object.body = object.body.renumbered(&renumber).unwrap_or_else(|| object.body.clone());
            if is_root {
                object.body.set("m_Father", self.changes.get("m_TransformParent").clone());
                object.body.set(ROOT_OF, Value::local(self.id));
            }
        }
        // Sizes first, outermost first, so that the items which the other overrides name are there.
        let mut overrides: Vec<_> = self.overrides().collect();
        overrides.sort_by_key(|(_, path, _)| if path.ends_with(".Array.size") { path.len() } else { usize::MAX });
        for (target, path, change) in overrides {
            // Unity keeps the overrides of objects that the source no longer has, and ignores them.
            let Some(object) = objects.get_mut(&target) else { continue };
            let reference = change.get("objectReference");
            let value = if reference.reference().is_some() { reference } else { change.get("value") };
            // It was a flag before version 5, but an editor that has nested prefabs overrides it as a choice.
            let is_old = object.body.get("serializedVersion").integer().unwrap_or(1) < 5;
            if path == "moveWithTransform" && is_old && self.is_modern {
                object.body.set("serializedVersion", "5".into());
            }
            if object.body.set(path, value.clone()).is_none() {
                report.add(Level::Dropped, format!("{}: {path}", file.name()), "this override cannot be applied");
            }
        }
        let removed = ["m_RemovedComponents", "m_RemovedGameObjects"].map(|list| self.changes.get(list).items());
        let removed: HashSet<_> = removed.into_iter().flatten().filter_map(|item| Some(item.reference()?.id)).collect();
        objects.retain(|id, _| !removed.contains(id));
        for added in self.changes.get("m_AddedGameObjects").items() {
            let parent = added.get("targetCorrespondingSourceObject").reference();
            if let Some(parent) = parent.and_then(|parent| objects.get_mut(&parent.id)) {
                let mut children = parent.body.get("m_Children").items().to_vec();
                let index = added.get("insertIndex").text().parse().unwrap_or(usize::MAX);
                children.insert(index.min(children.len()), added.get("addedObject").clone());
                parent.body.set("m_Children", Value::List(children.into()));
            }
        }
        objects
    }

    /// An empty object in place of a source that is not to be had. It has the ids that the overrides of a root name,
    /// so it gets the instance's name and place, and the file's own objects keep their parent.
    fn stand_in(&self, why: &str, stripped: &[Object]) -> Objects {
        let target = |path: &str| self.overrides().find(|change| change.1 == path).map(|change| change.0);
        let named = |class: &str| {
            let has_class = |id: FileId| stripped.iter().any(|object| object.id == id && object.class.ends_with(class));
            self.named.iter().filter(|(_, id)| has_class(**id)).map(|(original, _)| *original).min()
        };
        let game_object = target("m_Name").or_else(|| named("GameObject")).unwrap_or(STAND_IN_GAME_OBJECT);
        let root = target("m_RootOrder").or_else(|| target("m_Pivot.x")).or_else(|| named("Transform"));
        let root = root.or_else(|| target("m_LocalPosition.x")).unwrap_or(STAND_IN_TRANSFORM);
        let class = if target("m_AnchorMin.x").is_some() { "RectTransform" } else { "Transform" };
        let owner = ("m_GameObject", Value::local(game_object));
        [
            (game_object, "GameObject", Value::map([("m_Name", "Missing prefab".into())])),
            (root, class, Value::map([owner.clone()])),
            (STAND_IN_MARKER, MISSING_PREFAB, Value::map([owner, ("why", why.into())])),
        ]
        .into_iter()
        .map(|(id, class, body)| (id, Object { id, class: class.into(), stripped: false, body }))
        .collect()
    }
}
