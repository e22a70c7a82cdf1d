//! Timelines as an editor sees them: which tracks drive a node, and how a change to a node becomes a key.

use emberlay::{
    describe::{Describe, FieldPath, InvalidValue},
    motion::{KeyValue, Motion, Property, PropertyKey, PropertyTrack, Timeline},
};
use emberlay_scene::desc::NodeDesc;

use crate::{Description, EditError, edit, names, walk};

/// Keys nearer than this, in seconds, are at the same moment.
const SAME_TIME: f32 = 1e-3;

/// A change to a node at one moment of a timeline.
///
/// Where the timeline has a track on the property, the change becomes a key. Otherwise it is made to the node at rest.
#[derive(Debug)]
pub struct Pose {
    /// The path to the timeline.
    pub timeline: FieldPath,
    /// Seconds from the timeline's start.
    pub time: f32,
    /// The path to the node.
    pub node: FieldPath,
    /// The way on from the node.
    pub property: FieldPath,
    /// The new value.
    pub value: Box<dyn Describe>,
    /// Whether a property that can have a track gets one.
    pub adds_track: bool,
}

/// The paths to the scene and the nodes whose motions can reach a node, from the innermost.
pub fn owners<'a>(description: &'a Description, node: &'a FieldPath) -> impl Iterator<Item = FieldPath> + 'a {
    walk::outward(node).filter(|owner| motion_of(description, owner).is_some())
}

/// The path to the scene, and those to the nodes that have motions of their own.
pub fn all_owners(description: &Description) -> Vec<FieldPath> {
    fn collect(nodes: &[NodeDesc], holder: &FieldPath, found: &mut Vec<FieldPath>) {
        for (index, node) in
            nodes.iter().enumerate().filter(|(_, node)| node.motion.is_some() || !node.children.is_empty())
        {
            let path = holder.clone().join("children").join(index);
            found.extend(node.motion.is_some().then(|| path.clone()));
            collect(&node.children, &path, found);
        }
    }
    let mut owners = vec![FieldPath::default()];
    collect(description.as_scene().map_or(&[][..], |scene| &scene.children), &FieldPath::default(), &mut owners);
    owners
}

/// The motion of the node at a path, or for the empty path that of the scene.
pub fn motion_of<'a>(description: &'a Description, owner: &FieldPath) -> Option<&'a Motion> {
    description.get(&owner.clone().join("motion"))
}

/// The path to the node or the scene that has a timeline.
pub fn owner_of(timeline: &FieldPath) -> FieldPath {
    timeline.prefix(timeline.steps().len().saturating_sub(["motion", "timelines", "[index]"].len()))
}

/// The seconds up to a timeline's `duration`, or else to its last key, cue or marker.
pub fn length(timeline: &Timeline) -> f32 {
    let keys = timeline.tracks.iter().filter_map(|track| Some(track.delay + track.keys.last()?.time));
    let moments = timeline.cues.iter().map(|cue| cue.time).chain(timeline.markers.iter().map(|(time, _)| *time));
    timeline.duration.unwrap_or_else(|| keys.chain(moments).fold(0.0, f32::max))
}

/// The indices of the tracks of a timeline that drive a node.
pub fn tracks_on(description: &Description, timeline: &FieldPath, node: &FieldPath) -> Vec<usize> {
    let owner = owner_of(timeline);
    let found = description.get::<Timeline>(timeline).zip(description.get::<NodeDesc>(node));
    let Some((timeline, desc)) = found.filter(|_| node.strip_prefix(&owner).is_some()) else { return Vec::new() };
    let drives_it =
        |track: &PropertyTrack| if track.node.is_empty() { *node == owner } else { means(&track.node, &desc.name) };
    (0..timeline.tracks.len()).filter(|&index| drives_it(&timeline.tracks[index])).collect()
}

/// Whether a track's or a cue's `node` can mean a node of this name.
fn means(written: &str, name: &str) -> bool {
    let pattern = written.rsplit('/').next().unwrap_or_default();
    match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern == name,
    }
}

/// The path to the first node that a `node` in a timeline means.
pub fn node_named(description: &Description, timeline: &FieldPath, written: &str) -> Option<FieldPath> {
    fn search(holder: &dyn Describe, path: FieldPath, written: &str) -> Option<FieldPath> {
        if holder.downcast_ref::<NodeDesc>().is_some_and(|node| means(written, &node.name)) {
            return Some(path);
        }
        let mut children = holder.at(&"children".into()).ok()?.parts().enumerate();
        children.find_map(|(index, child)| search(child, path.clone().join("children").join(index), written))
    }
    let owner = owner_of(timeline);
    if written.is_empty() { Some(owner) } else { search(description.root().at(&owner).ok()?, owner, written) }
}

/// The first node that is driven by the track which a path leads into, and the track.
pub fn driven_by<'a>(description: &'a Description, path: &FieldPath) -> Option<(&'a NodeDesc, &'a PropertyTrack)> {
    let (timeline, _) = walk::nearest::<Timeline>(description.root(), path)?;
    let (_, track) = walk::nearest::<PropertyTrack>(description.root(), path)?;
    Some((description.get(&node_named(description, &timeline, &track.node)?)?, track))
}

/// If there is a key at a path, refuses a value that its property cannot have.
pub(crate) fn check_key(description: &Description, path: &FieldPath) -> Result<(), InvalidValue> {
    let check = || {
        let (key, (node, track)) = (description.get::<PropertyKey>(path)?, driven_by(description, path)?);
        let property = property(node, &track.property)?;
        property.with_key(property.get(node)?, &key.value).err()
    };
    check().map_or(Ok(()), |fault| Err(fault.within(path.clone())))
}

/// The property at a path in a node, if a track may drive it.
pub fn property(node: &NodeDesc, path: &FieldPath) -> Option<Property> {
    NodeDesc::check_animatable(path).and_then(|()| Property::find(node, path)).ok()
}

/// The index of a track's key at a time of its timeline.
pub fn key_at(track: &PropertyTrack, time: f32) -> Option<usize> {
    track.keys.iter().position(|key| (track.delay + key.time - time).abs() < SAME_TIME)
}

pub(crate) fn pose(description: &mut Description, pose: Pose) -> Result<FieldPath, EditError> {
    let whole_path = pose.node.clone().join(pose.property.clone());
    let rest =
        description.get::<NodeDesc>(&pose.node).ok_or_else(|| InvalidValue::at(pose.node.clone(), "is no node"))?;
    let is_in_reach = pose.node.strip_prefix(&owner_of(&pose.timeline)).is_some();
    let found = property(rest, &pose.property).filter(|_| is_in_reach);
    let Some((target, timeline)) = found.zip(description.get::<Timeline>(&pose.timeline)) else {
        return edit::set(description, whole_path, &*pose.value);
    };
    let mut posed = rest.clone();
    (&mut posed as &mut dyn Describe)
        .set(&pose.property, &*pose.value)
        .map_err(|error| error.within(pose.node.clone()))?;
    let key_in = |node: &NodeDesc, property: &Property| property.key_of(property.get(node)?);
    let Some(key) = key_in(&posed, &target) else { return edit::set(description, whole_path, &*pose.value) };

    let with_property = |index: usize| Some((index, property(rest, &timeline.tracks[index].property)?));
    let tracks = tracks_on(description, &pose.timeline, &pose.node).into_iter().filter_map(with_property);
    let tracks: Vec<_> = tracks.filter(|(_, driven)| driven.overlaps(&target)).collect();
    let value = pose.value.present().unwrap_or(&*pose.value);
    let is_whole_vector = matches!(key, KeyValue::Numbers(_)) || (value.parts().count() > 1 && target.is_numeric());
    let has_own_track =
        |&(index, _): &(usize, Property)| pose.property.strip_prefix(&timeline.tracks[index].property).is_some();
    match tracks.iter().rfind(|track| has_own_track(track) || !target.is_numeric()) {
        Some((index, driven)) => {
            let key = key_in(&posed, driven).unwrap_or(key);
            set_key(description, pose.timeline.join("tracks").join(*index), pose.time, key)
        }
        // Some of the vector's numbers have tracks of their own, so each number goes its own way.
        None if is_whole_vector && !tracks.is_empty() => {
            let at_rest = target.get(rest).and_then(|value| value.present()).map(|value| value.clone_boxed());
            let driven: Vec<_> = tracks.iter().map(|(index, _)| timeline.tracks[*index].property.clone()).collect();
            for (index, number) in value.parts().enumerate() {
                let property = pose.property.clone().join(walk::step_to(value, index));
                let is_at_rest =
                    at_rest.as_ref().and_then(|value| value.part(index)).is_some_and(|old| old.equals(number));
                if driven.contains(&property) || !is_at_rest {
                    let (timeline, node) = (pose.timeline.clone(), pose.node.clone());
                    self::pose(description, Pose { timeline, node, property, value: number.clone_boxed(), ..pose })?;
                }
            }
            Ok(whole_path)
        }
        None if pose.adds_track => {
            let start =
                key_in(rest, &target).filter(|_| pose.time >= SAME_TIME).map(|rest| PropertyKey::new(0.0, rest));
            // A track names a variant with one value, such as `Blur(4)`, and not the value in it.
            let variant = walk::split_entry(&pose.property).map(|(holder, _)| holder);
            let variant = variant.filter(|holder| property(rest, holder).is_some_and(|whole| whole.overlaps(&target)));
            let is_one_number = target.get(rest).is_some_and(|value| value.part(0).is_none());
            let written = variant.filter(|_| is_one_number).unwrap_or(pose.property);
            let track = PropertyTrack::of(written, start.into_iter().chain([PropertyKey::new(pose.time, key)]));
            add_track(description, &pose.timeline, &pose.node, track)
        }
        None => edit::set(description, whole_path, &*pose.value),
    }
}

/// Returns the path to the track's last key.
fn add_track(
    description: &mut Description,
    timeline: &FieldPath,
    node: &FieldPath,
    mut track: PropertyTrack,
) -> Result<FieldPath, EditError> {
    if *node != owner_of(timeline) {
        let taken = names::of_nodes(description.root());
        let node = description.get_mut::<NodeDesc>(node).expect("the node was found");
        if node.name.is_empty() {
            node.name = names::unique(names::contents(node).next().unwrap_or("group"), &taken);
        }
        track.node = node.name.replace("{n}", "*");
    }
    let last_key = track.keys.len() - 1;
    let tracks = &mut description.get_mut::<Timeline>(timeline).expect("the timeline was found").tracks;
    tracks.push(track);
    Ok(timeline.clone().join("tracks").join(tracks.len() - 1).join("keys").join(last_key))
}

/// A key that is at that time already keeps its ease.
fn set_key(description: &mut Description, path: FieldPath, time: f32, value: KeyValue) -> Result<FieldPath, EditError> {
    let track = track_at(description, &path)?;
    let index = key_at(track, time).unwrap_or_else(|| {
        let time = rounded(time - track.delay);
        let index = track.keys.partition_point(|key| key.time <= time);
        track.keys.insert(index, PropertyKey::new(time, false));
        index
    });
    track.keys[index].value = value;
    Ok(path.join("keys").join(index))
}

pub(crate) fn move_key(description: &mut Description, path: &FieldPath, time: f32) -> Result<FieldPath, EditError> {
    description.get::<PropertyKey>(path).ok_or_else(|| InvalidValue::at(path.clone(), "is no key"))?;
    let (list, old_index) = walk::split_entry(path).expect("a key is in a list");
    let keys = &mut track_at(description, &list.prefix(list.steps().len() - 1))?.keys;
    let mut key = keys.remove(old_index);
    key.time = time;
    key.validate().map_err(|error| error.within(path.clone()))?;
    // Among keys of the same time it keeps its place.
    let index =
        old_index.clamp(keys.partition_point(|key| key.time < time), keys.partition_point(|key| key.time <= time));
    keys.insert(index, key);
    Ok(list.join(index))
}

fn track_at<'a>(description: &'a mut Description, path: &FieldPath) -> Result<&'a mut PropertyTrack, InvalidValue> {
    description.get_mut(path).ok_or_else(|| InvalidValue::at(path.clone(), "is no track"))
}

/// To a thousandth of a second, and not below 0.
pub fn rounded(time: f32) -> f32 {
    ((time * 1000.0).round() / 1000.0).max(0.0)
}
