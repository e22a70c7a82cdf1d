//! How many bytes things take. Those that cannot be asked for are rounded up from measurements.

use std::collections::BTreeMap;

use emberlay::{
    MaterialDesc, ModelInstance,
    list::ModelPicture,
    look::{Fill, LookView, Transition},
    motion::{KeyValue, Motion, PropertyKey, PropertyTrack, Timeline},
    particles::Gradient,
};

use crate::{
    content::Content,
    desc::{
        EffectDesc, Filter, GradientDesc, ImageDesc, LineDesc, MaskDesc, ModelDesc, NodeDesc, ShapeOutline, TextDesc,
        Track, Variation,
    },
    tree::Node,
};

/// A draw with its clip and its hit area, in the painter and in the list.
pub(crate) const DRAW: usize = 512;
/// The layers, steps and operations of a filter or a tilt in the draw list.
const PAINTED_FILTER: usize = 2048;
/// A shaped text, and each of its letters.
const SHAPED_TEXT: usize = 2560;
const SHAPED_LETTER: usize = 192;
/// A span's style and runs in a shaped text.
const SHAPED_SPAN: usize = 1024;
/// A letter that is not shaped. It takes less, but counts for the time that measuring it takes.
const LETTER: usize = 24;
/// Each level of the tree above a node that names another, while names are looked up.
pub(crate) const LINK_LEVEL: usize = 96;
/// A corner of a line's path, and the same while it is stroked.
const KNOT: usize = 32;
const STROKED_KNOT: usize = 640;
/// A column or a row of a grid while it is laid out.
const TRACK: usize = 64;
/// A box on the heap beyond its content, and the state that a node keeps for that part of it.
const PART: usize = 160;

impl NodeDesc {
    /// What a node of this description takes, without its children, its files and what it makes as it plays.
    pub(crate) fn bytes(&self) -> usize {
        let text = self.text.as_ref().map_or(0, |text| LETTER * text.shown_length());
        let tracks = self.item.as_ref().map_or(0, |item| TRACK * (item.span[0] + item.span[1]) as usize);
        let model = if self.model.is_some() { size_of::<(ModelInstance, [ModelPicture; 2])>() } else { 0 };
        // The list of all nodes may have twice the room that it needs.
        2 * size_of::<Node>() + size_of::<Content>() + model + tracks + self.written_bytes() + text
    }

    /// What the description itself takes, without its children.
    fn written_bytes(&self) -> usize {
        let tracks = part(&self.animate, |all| {
            let pairs = [&all.pos, &all.size, &all.scale, &all.tilt, &all.scroll, &all.threshold, &all.range].map(keys);
            let numbers = [&all.rotation, &all.opacity, &all.wipe, &all.dissolve, &all.along].map(keys);
            pairs.iter().chain(&numbers).sum::<usize>() + keys(&all.tint) + keys(&all.pose)
        });
        let parts = [
            self.name.len(),
            self.item.as_deref().map_or(0, size_of_val) + self.layout.as_deref().map_or(0, size_of_val),
            part(&self.ride, |ride| 2 * ride.line.len()),
            part(&self.fill, |fill| gradient(&fill.gradient)),
            part(&self.image, image),
            part(&self.mesh, |mesh| list(&mesh.vertices) + list(&mesh.triangles) + material(&mesh.material)),
            // A line keeps a copy of its description.
            2 * part(&self.line, line),
            part(&self.model, |model| {
                name(&model.animation) + framed_bone(model) + model.effects.iter().map(effect).sum::<usize>()
            }),
            part(&self.text, written_text),
            self.effect.as_deref().map_or(0, effect),
            part(&self.scene, |scene| variations(&scene.with)),
            part(&self.clip, |clip| name(&clip.node)),
            part(&self.mask, mask),
            filters_bytes(self.look_view()),
            tracks,
            // A player keeps a copy of its description.
            2 * part(&self.motion, motion),
        ];
        size_of::<Self>() + parts.iter().sum::<usize>()
    }

    /// The same with all that is below it, as the node whose drawn mask it is in keeps it.
    pub(crate) fn kept_bytes(&self) -> usize {
        let changes = self.repeat.iter().flat_map(|repeat| &repeat.each).map(variations);
        self.written_bytes() + changes.chain(self.children.iter().map(Self::kept_bytes)).sum::<usize>()
    }
}

/// What the filters of a look's description take.
pub(crate) fn filters_bytes(look: LookView) -> usize {
    filters(look.filters) + filters(look.backdrop)
}

/// What a look adds to the draw list, which has each key of a gradient as up to two stops.
pub(crate) fn painted_look(look: LookView) -> usize {
    PAINTED_FILTER * (1 + look.filters.len() + look.backdrop.len()) + 4 * filters_bytes(look)
}

/// What a text takes while it is shaped.
pub(crate) fn shaped_text(desc: &TextDesc) -> usize {
    SHAPED_TEXT + SHAPED_LETTER * desc.shown_length() + SHAPED_SPAN * desc.spans.len()
}

fn written_text(desc: &TextDesc) -> usize {
    let spans: usize = desc.spans.iter().map(|span| name(&span.font) + list(&span.fonts)).sum();
    desc.shown_length() + name(&desc.font) + list(&desc.fonts) + gradient(&desc.gradient) + list(&desc.spans) + spans
}

/// What a line takes as soon as it is made.
pub(super) fn path_bytes(desc: &LineDesc) -> usize {
    usize::try_from(desc.piece_count()).unwrap_or(usize::MAX).saturating_mul(KNOT)
}

/// What a line may take when it is painted.
pub(crate) fn stroked_line(desc: &LineDesc) -> usize {
    (path_bytes(desc) / KNOT).saturating_mul(STROKED_KNOT)
}

fn part<T>(part: &Option<Box<T>>, held: impl Fn(&T) -> usize) -> usize {
    part.as_deref().map_or(0, |part| PART + size_of::<T>() + held(part))
}

fn list<T>(items: &[T]) -> usize {
    size_of_val(items)
}

/// A name of a node is kept twice.
fn name(name: &Option<String>) -> usize {
    name.as_ref().map_or(0, |name| 2 * name.len())
}

fn keys<T: emberlay_base::Animatable>(track: &Option<Track<T>>) -> usize {
    track.as_ref().map_or(0, |track| list(&track.keys))
}

fn motion(desc: &Motion) -> usize {
    let value = |key: &PropertyKey| if let KeyValue::Text(text) = &key.value { text.len() } else { 0 };
    let track = |track: &PropertyTrack| {
        PART + track.node.len() + list(&track.keys) + track.keys.iter().map(value).sum::<usize>()
    };
    let timeline = |timeline: &Timeline| {
        let moments = PART * (timeline.cues.len() + timeline.markers.len());
        let names = timeline.name.len() + timeline.markers.iter().map(|(_, name)| name.len()).sum::<usize>();
        list(&timeline.tracks) + timeline.tracks.iter().map(track).sum::<usize>() + moments + names
    };
    let others = PART * (2 * desc.transitions.len() + desc.flags.len() + desc.values.len());
    list(&desc.timelines) + desc.timelines.iter().map(timeline).sum::<usize>() + others
}

fn variations(changes: &BTreeMap<String, Variation>) -> usize {
    let held = |change: &Variation| {
        let scene = change.scene.as_ref().map_or(0, |scene| variations(&scene.with));
        name(&change.text) + change.filters.as_deref().map_or(0, filters) + scene
    };
    changes.iter().map(|(node, change)| size_of_val(change) + node.len() + held(change)).sum()
}

fn gradient(desc: &Option<GradientDesc>) -> usize {
    desc.as_ref().map_or(0, |gradient| list(&gradient.stops))
}

fn keyed_colors(desc: &Option<Gradient>) -> usize {
    desc.as_ref().map_or(0, |gradient| list(&gradient.colors) + list(&gradient.alphas))
}

fn filters(filters: &[Filter]) -> usize {
    let held = |filter: &Filter| match filter {
        Filter::Fill(Fill { gradient, .. }) | Filter::Transition(Transition { gradient, .. }) => keyed_colors(gradient),
        Filter::Custom(custom) => list(&custom.parameters) + PART * custom.textures.len(),
        _ => 0,
    };
    list(filters) + filters.iter().map(held).sum::<usize>()
}

fn material(desc: &MaterialDesc) -> usize {
    desc.shader.as_ref().map_or(0, |shader| 2 * list(&shader.parameters) + list(&shader.textures))
}

fn image(desc: &ImageDesc) -> usize {
    desc.material.as_ref().map_or(0, material)
}

fn framed_bone(desc: &ModelDesc) -> usize {
    desc.framing.iter().flat_map(|framing| &framing.bone).map(|bone| bone.name.len()).sum()
}

fn effect(desc: &EffectDesc) -> usize {
    let target = desc.attractor.as_ref().map_or(0, |attractor| 2 * attractor.target.len());
    let parameters = desc.parameters.keys().map(|key| PART + key.len()).sum::<usize>();
    let bone = desc.bone.as_ref().map_or(0, |bone| bone.name.len());
    // An effect's run keeps a copy of its description.
    2 * (size_of_val(desc) + name(&desc.space) + target + parameters + bone + list(&desc.material.parameters))
}

fn line(desc: &LineDesc) -> usize {
    let strips = desc.strips.iter().map(|strip| size_of_val(strip) + list(strip)).sum::<usize>();
    let taper = desc.taper.as_ref().map_or(0, |curve| list(&curve.keys));
    let colors = keyed_colors(&desc.gradient);
    let names = name(&desc.from) + name(&desc.to);
    list(&desc.points) + strips + taper + colors + list(&desc.dashes) + names + material(&desc.material)
}

fn mask(desc: &MaskDesc) -> usize {
    // A corner is kept, and becomes a path command of 28 bytes. So can two letters of a path.
    const CORNER: usize = 36;
    const PATH_LETTER: usize = 16;
    let shapes = desc.shapes.iter().map(|shape| match &shape.shape {
        ShapeOutline::Polygon(corners) => PART + CORNER * corners.len() + name(&shape.node),
        ShapeOutline::Path(data) => PART + PATH_LETTER * data.len() + name(&shape.node),
        _ => PART + name(&shape.node),
    });
    let sources = desc.image.as_ref().map_or(0, image) + gradient(&desc.gradient) + name(&desc.node);
    sources + shapes.chain(desc.drawn.iter().map(NodeDesc::kept_bytes)).sum::<usize>()
}
