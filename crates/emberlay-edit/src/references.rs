//! Keeps what refers to a node, an emitter or a timeline true when that is renamed, moved or deleted.

use std::collections::HashSet;

use emberlay::{
    describe::{Describe, FieldPath, PathStep},
    motion::{Condition, Motion, Property, Timeline},
    particles::{Effect, Emitter},
};
use emberlay_scene::desc::{NodeDesc, Repeat};

use crate::{Description, EditError, keys, names, walk};

/// After the text at `path` has changed from `old`: if it is a name, has the references use the new one.
pub(crate) fn follow_name(description: &mut Description, path: &FieldPath, old: &str) -> Result<(), EditError> {
    let Some((holder, _)) = path.split_last().filter(|(_, step)| **step == PathStep::Field("name".into())) else {
        return Ok(());
    };
    let Some(new) = description.get::<String>(path).filter(|new| *new != old && !old.is_empty()).cloned() else {
        return Ok(());
    };
    let namesakes = match description.get::<NodeDesc>(&holder) {
        Some(_) => names::of_nodes(description.root()),
        None => names::of_siblings(description, &holder),
    };
    let is_taken = namesakes.iter().filter(|name| **name == new).count() > 1;
    let is_still_used = namesakes.iter().any(|name| name == old);
    let before = (new.is_empty() || is_taken).then(|| description.clone());
    let rename = &mut renaming(old, &new);
    if is_still_used {
        return Ok(());
    } else if description.get::<NodeDesc>(&holder).is_some() {
        each_node_reference(description.root_mut(), rename);
    } else if description.get::<Timeline>(&holder).is_some() {
        description
            .get_mut::<Motion>(&holder.prefix(holder.steps().len() - 2))
            .into_iter()
            .for_each(|motion| each_timeline_reference(motion, rename));
    } else if description.get::<Emitter>(&holder).is_some()
        && let Description::Effect(effect) = description
    {
        each_emitter_reference(effect, rename);
    }
    match before {
        Some(before) if before != *description => {
            let need = if new.is_empty() { "one" } else { "one that no other has" };
            Err(EditError::Refused(format!("{old:?} is referred to by its name, so it needs {need}")))
        }
        _ => Ok(()),
    }
}

fn renaming(old: &str, new: &str) -> impl FnMut(&mut String) {
    move |name| {
        if name == old {
            *name = new.into();
        }
    }
}

/// Renames the nodes of one name in a value, and the references to them that it holds.
pub(crate) fn rename_nodes(value: &mut dyn Describe, old: &str, new: &str) {
    walk::each_mut::<NodeDesc>(value, &mut |node| renaming(old, new)(&mut node.name));
    each_node_reference(value, &mut renaming(old, new));
}

/// After a key of the map at `map` has changed: if it is a flag or a value of a motion, has the conditions use the new one.
pub(crate) fn follow_key(description: &mut Description, map: &FieldPath, old: &str, new: &str) {
    let Some((holder, field)) = map.split_last() else { return };
    let are_flags = *field == PathStep::Field("flags".into());
    let Some(motion) = description.get_mut::<Motion>(&holder) else { return };
    walk::each_mut::<Condition>(motion, &mut |condition| {
        if matches!(condition, Condition::Is(_) | Condition::Not(_)) == are_flags {
            walk::each_mut(condition, &mut renaming(old, new));
        }
    });
}

/// How many tracks and cues name a node that their motion does not reach.
pub(crate) fn count_out_of_reach(description: &Description) -> usize {
    let count = |owner: FieldPath| {
        let timelines = keys::motion_of(description, &owner).into_iter().flat_map(|motion| &motion.timelines);
        let first = owner.clone().join("motion.timelines").join(0);
        let named = timelines.flat_map(|timeline| {
            timeline.tracks.iter().map(|track| &track.node).chain(timeline.cues.iter().map(|cue| &cue.node))
        });
        named.filter(|node| keys::node_named(description, &first, node).is_none()).count()
    };
    keys::all_owners(description).into_iter().map(count).sum()
}

/// How many of the names that `/` joins are those of this scene's nodes. The rest are in a scene that one of them holds.
fn own_steps(joined: &str, holders: &[String]) -> usize {
    let holder = joined.split('/').position(|step| holders.iter().any(|holder| holder == step));
    holder.map_or(usize::MAX, |index| index + 1)
}

/// Visits each name of a node in a scene's references. Those that `/` joins come one by one.
fn each_node_reference(scene: &mut dyn Describe, visit: &mut dyn FnMut(&mut String)) {
    let holders = names::of_scene_holders(scene);
    let mut each_step = |joined: &mut String| {
        visit(joined);
        let mut names: Vec<_> = joined.split('/').map(String::from).collect();
        if names.len() > 1 {
            for count in 1..=names.len() {
                visit(&mut names[count - 1]);
                if own_steps(&names[..count].join("/"), &holders) == count {
                    break;
                }
            }
            *joined = names.join("/");
        }
    };
    walk::each_mut::<NodeDesc>(scene, &mut |node| node.for_each_reference(|_, name| each_step(name)));
    walk::each_mut::<Timeline>(scene, &mut |timeline| {
        timeline.tracks.iter_mut().for_each(|track| each_step(&mut track.node));
        timeline.cues.iter_mut().for_each(|cue| each_step(&mut cue.node));
    });
    walk::each_mut::<Repeat>(scene, &mut |repeat| {
        for changes in &mut repeat.each {
            let renamed = std::mem::take(changes).into_iter().map(|(mut name, change)| {
                each_step(&mut name);
                (name, change)
            });
            *changes = renamed.collect();
        }
    });
}

fn each_timeline_reference(motion: &mut Motion, visit: &mut dyn FnMut(&mut String)) {
    motion.timelines.iter_mut().flat_map(|timeline| &mut timeline.tracks_of).for_each(&mut *visit);
    motion.transitions.iter_mut().flat_map(|way| way.from.iter_mut().chain([&mut way.to])).for_each(visit);
}

fn each_emitter_reference(effect: &mut Effect, visit: &mut dyn FnMut(&mut String)) {
    effect.emitters.iter_mut().flat_map(|emitter| &mut emitter.sub_emitters).for_each(|link| visit(&mut link.emitter));
    for drive in effect.parameters.values_mut().flat_map(|parameter| &mut parameter.drives) {
        let mut steps = drive.path.steps().to_vec();
        if let [_, PathStep::Field(name) | PathStep::Key(name), ..] = &mut steps[..] {
            visit(name);
        }
        drive.path = steps.into_iter().collect();
    }
}

/// After an entry has been taken out of the list at `list`: drops what has nothing to refer to now.
pub(crate) fn forget(description: &mut Description, list: &FieldPath, gone: &dyn Describe) {
    if gone.downcast_ref::<NodeDesc>().is_some() {
        let left: HashSet<_> = names::of_nodes(description.root()).into_iter().collect();
        let lost: Vec<_> = names::of_nodes(gone).into_iter().filter(|name| !left.contains(name)).collect();
        let holders = names::of_scene_holders(description.root());
        forget_nodes(description.root_mut(), &|name| {
            let own = || name.split('/').take(own_steps(name, &holders));
            lost.iter().any(|lost| lost == name || own().any(|step| step == lost))
        });
    } else if let Some(Timeline { name, .. }) = gone.downcast_ref()
        && let Some(motion) = description.get_mut::<Motion>(&list.prefix(list.steps().len() - 1))
        && motion.timelines.iter().all(|timeline| timeline.name != *name)
    {
        motion.transitions.retain(|way| way.to != *name && way.from.as_ref() != Some(name));
        motion.timelines.iter_mut().for_each(|timeline| _ = timeline.tracks_of.take_if(|other| other == name));
    } else if let Some(Emitter { name, .. }) = gone.downcast_ref()
        && let Description::Effect(effect) = description
        && effect.emitters.iter().all(|emitter| emitter.name != *name)
    {
        effect.emitters.iter_mut().for_each(|emitter| emitter.sub_emitters.retain(|link| link.emitter != *name));
        let names_it = |path: &FieldPath| matches!(path.steps(), [_, PathStep::Field(named) | PathStep::Key(named), ..] if named == name);
        effect.parameters.values_mut().for_each(|parameter| parameter.drives.retain(|drive| !names_it(&drive.path)));
    }
}

fn forget_nodes(scene: &mut dyn Describe, is_lost: &dyn Fn(&str) -> bool) {
    walk::each_mut::<NodeDesc>(scene, &mut |node| {
        let mut fields = Vec::new();
        node.for_each_reference(|field, name| fields.extend(is_lost(name).then_some(field)));
        // A whole list is too much to drop for one name, which is left for the loader to point at.
        for field in fields.into_iter().filter(|field| !["mask.shapes", "model.effects"].contains(field)) {
            _ = node.reset_at(&field.into());
        }
    });
    walk::each_mut::<Timeline>(scene, &mut |timeline| {
        timeline.tracks.retain(|track| !is_lost(&track.node));
        timeline.cues.retain(|cue| !is_lost(&cue.node));
    });
    walk::each_mut::<Repeat>(scene, &mut |repeat| {
        repeat.each.iter_mut().for_each(|changes| changes.retain(|name, _| !is_lost(name)))
    });
}

/// After entries of the list at `list` have changed places: has paths into it follow. `None` is for an entry that has gone.
pub(crate) fn follow_indices(
    description: &mut Description,
    list: &FieldPath,
    new_index: &dyn Fn(usize) -> Option<usize>,
) {
    let follow = |path: &mut FieldPath, list: &FieldPath| {
        let mut steps = path.steps().to_vec();
        if path.strip_prefix(list).is_some()
            && let Some(PathStep::Index(index)) = steps.get_mut(list.steps().len())
        {
            let Some(new) = new_index(*index) else { return false };
            *index = new;
            *path = steps.into_iter().collect();
        }
        true
    };
    if let Description::Effect(effect) = description {
        effect
            .parameters
            .values_mut()
            .for_each(|parameter| parameter.drives.retain_mut(|drive| follow(&mut drive.path, list)));
    } else if let Some((node, _)) = walk::nearest::<NodeDesc>(description.root(), list) {
        let within = list.strip_prefix(&node).unwrap_or_default();
        retain_tracks_of(description, &node, &mut |property| follow(property, &within));
    }
}

/// After the value at a path in a node has changed: drops the tracks and cues on parts of it that are no longer there.
pub(crate) fn drop_tracks_into(description: &mut Description, path: &FieldPath) {
    let Some((node_path, node)) = walk::nearest::<NodeDesc>(description.root(), path) else { return };
    let within = path.strip_prefix(&node_path).unwrap_or_default();
    let mut lost = Vec::new();
    for motion in keys::owners(description, &node_path).filter_map(|owner| keys::motion_of(description, &owner)) {
        let properties = motion.timelines.iter().flat_map(|timeline| &timeline.tracks).map(|track| &track.property);
        // An effect's parameters are found by the scene, and not in the node.
        let is_in_effect =
            |property: &FieldPath| property.strip_prefix(&"effect".into()).is_some() && node.effect.is_some();
        let is_lost = |property: &&FieldPath| {
            property.strip_prefix(&within).is_some()
                && !is_in_effect(property)
                && Property::find(node, property).is_err()
        };
        lost.extend(properties.filter(is_lost).cloned());
    }
    let could_be_cued = ["effect", "scene", "motion"].iter().any(|field| within == (*field).into());
    let cued = (could_be_cued && !names::can_be_cued(node)).then(|| node.name.clone());
    if !lost.is_empty() {
        retain_tracks_of(description, &node_path, &mut |property| !lost.contains(property));
    }
    let is_sole =
        |name: &String| names::of_nodes(description.root()).iter().filter(|other| *other == name).count() == 1;
    if let Some(name) = cued.filter(is_sole) {
        walk::each_mut::<Timeline>(description.root_mut(), &mut |timeline| {
            timeline.cues.retain(|cue| cue.node != name)
        });
    }
}

/// Lets `keep` change the property of each track that drives this node alone, or refuse the track.
fn retain_tracks_of(description: &mut Description, node: &FieldPath, keep: &mut dyn FnMut(&mut FieldPath) -> bool) {
    let name = description.get::<NodeDesc>(node).map(|node| node.name.clone()).unwrap_or_default();
    for owner in keys::owners(description, node).collect::<Vec<_>>() {
        let within_owner = description.root().at(&owner).map(names::of_nodes).unwrap_or_default();
        let is_sole = within_owner.iter().filter(|other| **other == name).count() == 1;
        let is_about_it = |named: &str| if named.is_empty() { owner == *node } else { is_sole && named == name };
        for timeline in description
            .get_mut::<Motion>(&owner.clone().join("motion"))
            .into_iter()
            .flat_map(|motion| &mut motion.timelines)
        {
            timeline.tracks.retain_mut(|track| !is_about_it(&track.node) || keep(&mut track.property));
        }
    }
}
