//! Many notes as a report that can be read: like ones in a group, and the weightiest first.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
    ops::Range,
};

use super::{Impact, Level, Note};

/// Up to this many names that one thing is said of keep a note each.
const MAX_SEPARATE_NAMES: usize = 3;
/// The hexadecimal digits of a GUID.
const GUID_DIGITS: usize = 32;
/// The most words in a file's name at the start of a note.
const MAX_NAME_WORDS: usize = 6;

impl Note {
    /// Groups notes that say the same, and sorts them by [`Impact`], then by level from `Missing` down, then by count.
    ///
    /// Notes that differ only in one name are a group if there are more than three such names, or if their impact is
    /// unknown. A name is quoted text, a GUID, or a file's name at the start. Groups among `notes` are formed anew.
    pub fn summarize<'a>(notes: impl IntoIterator<Item = &'a Note>) -> Vec<Note> {
        let mut seen = HashSet::new();
        let mut notes: Vec<_> = notes.into_iter().flat_map(Note::each).collect();
        notes.sort_by_key(|note| note.impact);
        notes.retain(|note| seen.insert((note.level, &note.place, &note.what)));

        let mut names: HashMap<_, HashSet<_>> = HashMap::new();
        for note in &notes {
            names.entry(note.pattern()).or_default().insert(&note.what);
        }
        let mut groups: Vec<Note> = Vec::new();
        let mut places = HashMap::new();
        for note in notes {
            let key = match note.pattern() {
                _ if note.impact == Impact::Unknown => None,
                pattern if names[&pattern].len() > MAX_SEPARATE_NAMES => Some(pattern),
                _ => Some((note.level, &*note.what, "")),
            };
            let single = Note::new(note.level, &note.place, &note.what).with_impact(note.impact);
            let place = *places.entry(key).or_insert(groups.len());
            match groups.get_mut(place) {
                Some(group) => group.alike.push(single),
                None => groups.push(single),
            }
        }
        groups.sort_by_key(|group| (group.impact, Reverse(group.level), Reverse(group.count())));
        groups
    }

    /// The note's level, and its text before and after the name in it.
    fn pattern(&self) -> (Level, &str, &str) {
        let name = find_name(&self.what).unwrap_or(0..0);
        (self.level, &self.what[..name.start], &self.what[name.end..])
    }

    /// The names in the group's other notes that differ from its own, each once.
    pub(super) fn other_names(&self) -> Vec<&str> {
        let mut seen = HashSet::from([&*self.what]);
        let others = self.alike.iter().map(|note| &*note.what).filter(|what| seen.insert(what));
        others.map(|what| find_name(what).map_or(what, |name| &what[name])).collect()
    }
}

fn find_name(what: &str) -> Option<Range<usize>> {
    let is_guid = |word: &str| word.len() == GUID_DIGITS && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_file = |word: &str| {
        word.rsplit_once('.').is_some_and(|(_, extension)| {
            extension.starts_with(char::is_alphabetic) && extension.chars().all(char::is_alphanumeric)
        })
    };
    let mut start = 0;
    for (index, piece) in what.split_inclusive(' ').enumerate() {
        let word = piece.trim_end_matches([' ', ':', ';', ',']);
        if word.starts_with('"') {
            return what[start + 1..].find('"').map(|length| start..start + length + 2);
        } else if is_guid(word) {
            return Some(start..start + word.len());
        } else if index < MAX_NAME_WORDS && is_file(word) {
            return Some(0..start + word.len());
        }
        start += piece.len();
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(notes: &[Note]) -> Vec<String> {
        let summary = Note::summarize(notes);
        assert_eq!(Note::summarize(&summary), summary);
        summary.iter().map(Note::to_string).collect()
    }

    #[test]
    fn equal_notes_are_counted_and_the_weightiest_come_first() {
        let script = |place: &str, name| Note::new(Level::Dropped, place, name).with_impact(Impact::Unknown);
        let notes = [
            script("A", "Walk.cs is not run"),
            Note::new(Level::Missing, "Off", "it has no mesh").with_impact(Impact::Hidden),
            Note::new(Level::Approximated, "A", "it is flat"),
            Note::new(Level::Approximated, "Off", "it is plain").with_impact(Impact::Hidden),
            Note::new(Level::Approximated, "B", "it is plain"),
            Note::new(Level::Approximated, "B", "it is plain"),
            script("B", "Jump.cs is not run"),
            script("C", "Walk.cs is not run"),
            Note::new(Level::Dropped, "C", "lights have no effect"),
            Note::new(Level::Dropped, "All", "nothing shows").with_impact(Impact::Blank),
        ];
        let expected = [
            "dropped: All: nothing shows",
            "dropped: C: lights have no effect",
            "approximated: B (and 1 more): it is plain",
            "approximated: A: it is flat",
            "missing: Off: it has no mesh",
            "dropped: A (and 2 more): Walk.cs is not run; likewise Jump.cs",
        ];
        assert_eq!(lines(&notes), expected);
    }

    #[test]
    fn many_notes_that_differ_in_a_name_are_one_and_none_is_lost() {
        let forms: [fn(usize) -> String; 3] = [
            |number| format!("Big é {number}.png: there is no such file"),
            |number| format!("no model has the GUID {number:032x}; it is not drawn"),
            |number| format!("the path \"a b/{number}\" finds nothing"),
        ];
        for form in forms {
            let notes: Vec<_> = (0..50).map(|number| Note::new(Level::Missing, "A", form(number))).collect();
            assert_eq!(lines(&notes[..3]).len(), 3);
            assert!(matches!(&lines(&notes)[..], [line] if line.contains(&form(0)) && line.ends_with("and 41 more")));
            assert!(Note::summarize(&notes)[0].each().map(|note| &note.what).eq(notes.iter().map(|note| &note.what)));
        }
        let others =
            ["is 0.5 wide", "is tall", "is \"open", "is red", ""].map(|what| Note::new(Level::Missing, "A", what));
        assert_eq!(lines(&others).len(), others.len());
    }
}
