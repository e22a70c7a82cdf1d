//! Edits to a file. The first bytes choose them, and the rest is the file. Undoing must give its bytes back.
#![no_main]

use emberlay::describe::{Describe, FieldPath};
use emberlay_edit::{DocumentId, Edit, Place, Project, walk};

const EDITS: usize = 3;
const BYTES_OF_AN_EDIT: usize = 8;

/// Each byte chooses a part of what the one before has chosen.
fn path_in(mut value: &dyn Describe, choices: &[u8]) -> FieldPath {
    let mut path = FieldPath::default();
    for &choice in choices.iter().take_while(|choice| **choice != u8::MAX) {
        let Some(holder) = value.present().filter(|holder| holder.part(0).is_some()) else { break };
        let index = usize::from(choice) % holder.parts().count();
        path = path.join(walk::step_to(holder, index));
        value = holder.part(index).expect("the part was counted");
    }
    path
}

fn edit(project: &mut Project, kind: u8, choices: &[u8]) -> Option<()> {
    let description = project.main().description().clone();
    let path = path_in(description.root(), choices);
    let entry = walk::outward(&path).find(|path| walk::split_entry(path).is_some());
    let edit = match kind % 8 {
        0 => Edit::Reset(path),
        1 => Edit::Switch(path, kind > 127),
        2 => Edit::Insert(path.join(0), None),
        3 => Edit::Remove(entry?),
        4 => Edit::Duplicate(entry?),
        5 => Edit::Move { to: walk::split_entry(entry.as_ref()?)?.0.join(0), from: entry? },
        6 => {
            let place = Place::new(DocumentId::MAIN, entry?);
            let text = project.cut(&place).ok()?;
            return project.paste(&Place::default(), &text).ok().map(drop);
        }
        _ => {
            let mut value = description.root().at(&path).ok()?.present()?.clone_boxed();
            (value.set_to_number(f64::from(kind) / 8.0) || value.assign(&"a \"b\" // c".to_owned())).then_some(())?;
            Edit::Set(path, value)
        }
    };
    project.apply(DocumentId::MAIN, edit).ok().map(drop)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((edits, file)) = bytes.split_at_checked(EDITS * BYTES_OF_AN_EDIT) else { return };
    let Ok(mut project) = Project::open("input.ron", file) else { return };
    for choices in edits.chunks(BYTES_OF_AN_EDIT) {
        edit(&mut project, choices[0], &choices[1..]);
        let _ = project.commit();
        Project::open("input.ron", project.main().text().as_bytes()).expect("what is saved opens");
    }
    while project.undo().is_some() {}
    assert!(project.main().text().as_bytes() == file);
});
