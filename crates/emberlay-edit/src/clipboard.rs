//! Copying and pasting, as RON text.

use std::{path::Path, sync::Arc};

use emberlay::{
    describe::{Describe, FieldPath, PathStep, Schema},
    look::Filter,
    motion::Timeline,
    particles::{Emitter, Prop},
};
use emberlay_assets::{Document, Error, resolve, to_ron};
use emberlay_scene::desc::{MaskDesc, NodeDesc, ShapeDesc};

use crate::{Description, Edit, EditError, Place, Project, paths, walk};

/// A type whose values can be copied.
struct Kind {
    schema: fn() -> Schema,
    write: fn(&dyn Describe) -> Option<Result<String, Error>>,
    /// A file in which any number of the values stand for `{}`, so that a text is read just as it would be in a file.
    file: &'static str,
    /// Where they are in that file.
    path: &'static str,
}

const fn kind<T: Describe + serde::Serialize>(file: &'static str, path: &'static str) -> Kind {
    Kind { schema: T::schema, write: |value| value.downcast_ref::<T>().map(to_ron), file, path }
}

const KINDS: [Kind; 7] = [
    kind::<NodeDesc>("Scene(version: 1, children: [{}])", "children"),
    kind::<Emitter>("Effect(version: 1, emitters: [{}])", "emitters"),
    kind::<Prop>("Effect(version: 1, props: [{}])", "props"),
    kind::<Filter>("Scene(version: 1, children: [(filters: [{}])])", "children[0].filters"),
    kind::<MaskDesc>("Scene(version: 1, children: [(mask: {})])", "children[0].mask"),
    kind::<ShapeDesc>("Scene(version: 1, children: [(mask: (shapes: [{}]))])", "children[0].mask.shapes"),
    kind::<Timeline>("Scene(version: 1, motion: [{}])", "motion.timelines"),
];

impl Kind {
    fn name(&self) -> &'static str {
        (self.schema)().name()
    }

    /// Whether a value that starts with this word is one of these.
    fn is_named(&self, word: &str) -> bool {
        match (self.schema)() {
            Schema::Choice(choice) => choice.variants.iter().any(|variant| variant.name == word),
            other => other.name() == word,
        }
    }

    /// The place for a new one, at or around what is selected.
    fn place_near(&self, root: &dyn Describe, selected: &FieldPath) -> Option<FieldPath> {
        walk::outward(selected).find_map(|path| {
            let value = root.at(&path).ok()?;
            let is_one = value.present().is_some_and(|value| value.value_schema().name() == self.name());
            match walk::split_entry(&path).filter(|_| is_one) {
                Some((list, index)) => Some(list.join(index + 1)),
                None => self.place_in(value, path),
            }
        })
    }

    fn place_in(&self, value: &dyn Describe, path: FieldPath) -> Option<FieldPath> {
        let holds_one = |inner: fn() -> Schema| inner().name() == self.name();
        let Schema::List(entry) = value.value_schema() else {
            let holder = value.present().filter(|holder| holder.struct_schema().is_some())?;
            return holder.parts().enumerate().find_map(|(index, part)| {
                let path = path.clone().join(walk::step_to(holder, index));
                match part.value_schema() {
                    Schema::List(_) => self.place_in(part, path),
                    Schema::Optional(inner) => holds_one(inner).then_some(path),
                    _ => None,
                }
            });
        };
        holds_one(entry).then(|| path.join(value.parts().count()))
    }
}

/// What was cut last. Pasted into the text that the cut left, it is moved, so that it keeps its tracks and comments.
#[derive(Clone, Debug)]
pub(crate) struct Cut {
    from: Place,
    copied: String,
    text_before: Arc<str>,
    text_after: Arc<str>,
}

impl Project {
    /// Whether a place has a node, an emitter, a prop, a filter, a mask, a mask's shape or a timeline.
    pub fn can_copy(&self, place: &Place) -> bool {
        let value = self.description(place.document).root().at(&place.path).ok().and_then(|value| value.present());
        let is_its_kind = |value: &dyn Describe| {
            let is_particle_shape = value.downcast_ref::<emberlay::particles::Shape>().is_some();
            !is_particle_shape && KINDS.iter().any(|kind| kind.name() == value.value_schema().name())
        };
        value.is_some_and(is_its_kind)
    }

    /// The text of what [can be copied](Self::can_copy). Its paths are in full, so that it can be pasted into any file.
    pub fn copy(&self, place: &Place) -> Option<String> {
        let document = self.document(place.document);
        let mut value = document.description().root().at(&place.path).ok()?.present()?.clone_boxed();
        paths::rename_files(&mut *value, &mut |path| *path = paths::slashed(&resolve(document.path(), path.as_str())));
        let text = KINDS.iter().find_map(|kind| (kind.write)(&*value))?.ok()?;
        // Only a mask is ever written as a path alone, which would not say what it is.
        Some(if text.starts_with('"') { format!("Mask(image: {})\n", text.trim()) } else { text })
    }

    /// Deletes an entry that [can be copied](Self::can_copy), and returns its text.
    pub fn cut(&mut self, place: &Place) -> Result<String, EditError> {
        let copied = self.copy(place).ok_or_else(|| EditError::Refused("that cannot be copied".into()))?;
        self.documents[place.document.0].write_draft()?;
        let text_before = self.document(place.document).text.clone();
        self.apply(place.document, Edit::Remove(place.path.clone()))?;
        let text_after = self.document(place.document).text.clone();
        self.last_cut = Some(Cut { from: place.clone(), copied: copied.clone(), text_before, text_after });
        Ok(copied)
    }

    /// `to` is a place in the text that the cut has left.
    fn move_cut(&mut self, cut: Cut, to: FieldPath) -> Result<Place, EditError> {
        let Place { document, path: from } = cut.from;
        let mut steps = to.steps().to_vec();
        if let Some((list, gap)) = walk::split_entry(&from)
            && to.strip_prefix(&list).is_some()
            && let Some(PathStep::Index(index)) = steps.get_mut(list.steps().len())
        {
            *index += usize::from(*index >= gap);
        }
        let edit = Edit::Move { from, to: steps.into_iter().collect() };
        Ok(Place::new(document, self.apply_to_text(document, cut.text_before, edit)?))
    }

    /// Adds what a text holds after or within what is selected, and returns where the last of that went.
    ///
    /// The text may be a part of a file, with several entries. Entries with no struct's name are nodes or emitters.
    pub fn paste(&mut self, selected: &Place, whole: &str) -> Result<Place, EditError> {
        self.documents[selected.document.0].write_draft()?;
        let text = whole.trim().trim_end_matches(',');
        let start = Document::new("the clipboard", text.as_bytes())?;
        let description = self.description(selected.document);
        let word = start.struct_name().unwrap_or(if description.as_effect().is_some() { "Emitter" } else { "Node" });
        let kind = KINDS.iter().find(|kind| kind.is_named(word)).ok_or_else(|| {
            EditError::Refused("the clipboard holds no node, emitter, prop, filter, mask or timeline".into())
        })?;
        // A comment may end the text.
        let file = kind.file.replace("{}", &format!("{text}\n"));
        let pasted = Description::parse(Path::new("the clipboard"), file.as_bytes())?;

        let node = description.get::<NodeDesc>(&selected.path);
        let mut last = match node.and_then(|node| self.effect_of(node)).filter(|_| pasted.as_effect().is_some()) {
            Some(effect) => Place::new(effect, FieldPath::default()),
            None => selected.clone(),
        };
        for value in pasted.root().at(&kind.path.into())?.parts() {
            let mut value = value.clone_boxed();
            let is_full = |path: &emberlay::AssetPath| Path::new(path.as_str()).has_root();
            paths::rename_files(&mut *value, &mut |path| {
                if is_full(path) {
                    *path = self.path_from(last.document, Path::new(path.as_str()));
                }
            });
            let place = kind.place_near(self.description(last.document).root(), &last.path).ok_or_else(|| {
                EditError::Refused(format!("what is selected has no place for the {}", kind.name().to_lowercase()))
            })?;
            let is_as_cut = |cut: &Cut| {
                cut.from.document == last.document
                    && cut.text_after == self.document(last.document).text
                    && cut.copied.lines().eq(whole.lines())
            };
            if let Some(cut) = self.last_cut.clone().filter(is_as_cut) {
                return self.move_cut(cut, place);
            }
            let edit = if walk::split_entry(&place).is_some() {
                Edit::Insert(place, Some(value))
            } else {
                Edit::Set(place, value)
            };
            last.path = self.apply(last.document, edit)?;
        }
        Ok(last)
    }
}
