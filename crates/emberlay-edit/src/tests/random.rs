//! Seeded runs of edits of every kind, on the example files.

use std::{fs, path::Path};

use emberlay::{
    AssetPath, Color, Curve,
    describe::{Describe, FieldPath, PathStep, Schema},
    motion::{PropertyKey, Timeline},
    particles::{Angles, ColorValue, Gradient, Size, Value, Vector},
};
use emberlay_scene::desc::{Length, NodeDesc};
use fastrand::Rng;

use super::MAIN;
use crate::{Description, Edit, EditError, Place, Project, keys::Pose, walk};

const FILES: [&str; 8] = [
    "../../examples/inventory.scene.ron",
    "../../examples/lines.scene.ron",
    "../../examples/motion/timeline.scene.ron",
    "../../examples/effects/looks.effect.ron",
    "../../examples/fx/embers.effect.ron",
    "../emberlay-scene/presets/reward-popup.scene.ron",
    "../emberlay-scene/fixtures/version-1.scene.ron",
    "../emberlay-assets/fixtures/version-1.effect.ron",
];
const STEPS: usize = 25;

#[test]
fn any_run_of_edits_is_saved_as_it_was_made_and_undone_to_the_byte() {
    let seeds = std::env::var("EMBERLAY_SEEDS").map_or(4, |count| count.parse().unwrap());
    let mut steps = 0;
    for (file, seed) in FILES.into_iter().flat_map(|file| (0..seeds).map(move |seed| (file, seed))) {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
        let original = as_people_save_it(&fs::read_to_string(&path).unwrap(), seed);
        let mut project = Project::open(&path, original.as_bytes()).unwrap();
        let mut rng = Rng::with_seed(seed);
        let mut texts = vec![original];
        for _ in 0..STEPS {
            let done = edit_at_random(&mut project, &mut rng);
            let edited = project.main().description().clone();
            let context = format!("{file}, seed {seed}, {done}");
            project.commit().unwrap_or_else(|error| panic!("{context}: {error}"));
            let text = project.main().text();
            let loaded = Description::parse(&path, text.as_bytes()).unwrap();
            assert!(loaded.to_ron().unwrap() == edited.to_ron().unwrap(), "{context}");
            if !["Remove", "Reset", "Switch", "Set(", "Pose"].iter().any(|drops| done.contains(drops)) {
                let before = texts.last().unwrap();
                let lost = before
                    .lines()
                    .filter_map(|line| line.split_once("// "))
                    .find(|(_, comment)| !comment.contains('"') && !text.contains(comment));
                assert_eq!(lost, None, "{context}");
            }
            if text != texts.last().unwrap() {
                texts.push(text.into());
            }
        }
        steps += texts.len() - 1;
        for text in texts.iter().rev().skip(1) {
            project.undo().unwrap();
            assert!(project.main().text() == text, "{file}, seed {seed}");
        }
        assert!(!project.is_modified() && project.undo().is_none());
        while project.redo().is_some() {}
        assert!(project.main().text() == texts.last().unwrap(), "{file}, seed {seed}");
    }
    assert!(steps > FILES.len() * seeds as usize * STEPS / 2, "only {steps} edits changed anything");
}

fn as_people_save_it(text: &str, seed: u64) -> String {
    let numbered = |(index, line): (usize, &str)| match index % 3 {
        _ if line.contains("//") => format!("{line}\n"),
        0 => format!("{line} // after {index}.\n"),
        1 => format!("/* in */ // before {index}.\n{line}\n"),
        _ => format!("{line}\n"),
    };
    match seed % 4 {
        0 => text.into(),
        1 => text.lines().enumerate().map(numbered).collect(),
        2 => format!("\u{feff}{}", text.replace('\n', "\r\n")),
        _ => text.replace("    ", "\t").replace(",\n", " ,\n"),
    }
}

/// Makes a few edits as one step, and says which.
fn edit_at_random(project: &mut Project, rng: &mut Rng) -> String {
    let mut done = String::new();
    for _ in 0..rng.usize(1..=2) {
        let description = project.main().description().clone();
        let root = description.root();
        let path = random_path(root, rng);
        let outcome = match random_edit(root, &path, rng) {
            Some(edit) => {
                done += &format!("{edit:?} ").chars().take(300).collect::<String>();
                project.apply(MAIN, edit).map(drop)
            }
            None => {
                let copied = walk::outward(&path).find_map(|path| project.copy(&Place::new(MAIN, path)));
                done +=
                    if copied.as_ref().is_some_and(|text| text.starts_with("Mask")) { "Set(mask) " } else { "Paste " };
                copied.map_or(Ok(()), |text| project.paste(&Place::new(MAIN, random_path(root, rng)), &text).map(drop))
            }
        };
        assert!(matches!(outcome, Ok(()) | Err(EditError::Invalid(_) | EditError::Refused(_))), "{done}: {outcome:?}");
    }
    done
}

/// Leans to the parts that hold something, since most fields are left out.
fn random_path(root: &dyn Describe, rng: &mut Rng) -> FieldPath {
    let (mut path, mut value) = (FieldPath::default(), root);
    while let Some(holder) = value.present().filter(|holder| holder.part(0).is_some()) {
        let default = holder.struct_schema().map(|record| (record.default)());
        let all: Vec<_> = (0..holder.parts().count()).collect();
        let is_written = |&&index: &&usize| {
            default.as_ref().is_none_or(|default| !default.part(index).unwrap().equals(holder.part(index).unwrap()))
        };
        let written: Vec<_> = all.iter().filter(is_written).copied().collect();
        let index = *rng.choice(&written).filter(|_| rng.u8(..4) > 0).or(rng.choice(&all)).unwrap();
        path = path.join(walk::step_to(holder, index));
        value = holder.part(index).unwrap();
        if rng.u8(..8) == 0 {
            break;
        }
    }
    path
}

fn random_edit(root: &dyn Describe, path: &FieldPath, rng: &mut Rng) -> Option<Edit> {
    let value = root.at(path).unwrap();
    let entry = walk::outward(path).find(|path| walk::split_entry(path).is_some());
    Some(match (rng.u8(..14), value.value_schema(), entry) {
        (0, ..) => return None,
        (1, ..) => Edit::Reset(path.clone()),
        (2, _, Some(entry)) => Edit::Remove(entry),
        (3, _, Some(entry)) => Edit::Duplicate(entry),
        (4 | 5, _, Some(from)) => {
            let elsewhere =
                walk::nearest::<NodeDesc>(root, &random_path(root, rng)).map(|(node, _)| node.join("children"));
            let list = elsewhere.filter(|_| rng.bool()).unwrap_or(walk::split_entry(&from)?.0);
            let index = rng.usize(..=root.at(&list).unwrap().parts().count());
            Edit::Move { from, to: list.join(index) }
        }
        (6, _, Some(key)) if root.at(&key).unwrap().downcast_ref::<PropertyKey>().is_some() => {
            Edit::MoveKey(key, rng.f32())
        }
        (7 | 8, ..)
            if root.at(&"motion.timelines[0]".into()).is_ok_and(|it| it.downcast_ref::<Timeline>().is_some()) =>
        {
            let (node, _) = walk::nearest::<NodeDesc>(root, path)?;
            let (property, value) = (path.strip_prefix(&node)?, random_value(value.present()?, rng)?);
            Edit::Pose(Pose {
                timeline: "motion.timelines[0]".into(),
                time: rng.f32(),
                node,
                property,
                value,
                adds_track: true,
            })
        }
        (_, Schema::Optional(_), _) if value.present().is_none() || rng.bool() => {
            Edit::Switch(path.clone(), value.present().is_none())
        }
        (_, Schema::List(_), _) => Edit::Insert(path.clone().join(rng.usize(..=value.parts().count())), None),
        (_, Schema::Map(_), _) => Edit::Insert(path.clone().join(PathStep::Key(random_text(rng))), None),
        _ => match path.steps().last() {
            Some(PathStep::Key(_)) => Edit::RenameKey(path.clone(), random_text(rng)),
            _ => Edit::Set(path.clone(), random_value(value.present()?, rng)?),
        },
    })
}

fn random_text(rng: &mut Rng) -> String {
    let words = ["spark", "火花", "a \"b\" \\", "// no comment", "two\nlines", "{n}", "(", "/*", ""];
    format!("{}{}", rng.choice(words).unwrap(), rng.choice(words).unwrap())
}

fn random_value(old: &dyn Describe, rng: &mut Rng) -> Option<Box<dyn Describe>> {
    let mut value = old.clone_boxed();
    if let Schema::Choice(choice) = old.value_schema() {
        return Some((rng.choice(choice.variants)?.default)());
    }
    let number = |rng: &mut Rng| [0.0, 1.0, 100.0, 255.0, rng.f32(), rng.f32() * 90.0][rng.usize(..6)];
    let color = |rng: &mut Rng| match rng.bool() {
        true => Color::from_rgba8([(); 4].map(|()| rng.u8(..))),
        false => Color::new(number(rng), rng.f32(), 0.0, 1.0),
    };
    let curve = |rng: &mut Rng| Curve::new((0..rng.usize(1..4)).map(|index| (index as f32 / 2.0, number(rng))));
    let gradient = |rng: &mut Rng| Gradient::new([(0.0, color(rng)), (1.0, color(rng))]).stepped(rng.bool());
    let varying = |rng: &mut Rng| match rng.u8(..4) {
        0 => Value::Constant(number(rng)),
        1 => Value::Range(number(rng), number(rng)),
        2 => Value::Curve(curve(rng)),
        _ => Value::Curves(curve(rng), curve(rng)),
    };
    let colors = match rng.u8(..5) {
        0 => ColorValue::Constant(color(rng)),
        1 => ColorValue::Range(color(rng), color(rng)),
        2 => ColorValue::Gradient(gradient(rng)),
        3 => ColorValue::Gradients(gradient(rng), gradient(rng)),
        _ => ColorValue::pick([color(rng), color(rng)]),
    };
    let candidates: [&dyn Describe; 12] = [
        &rng.bool(),
        &random_text(rng),
        &AssetPath::from(random_text(rng)),
        &color(rng),
        &curve(rng),
        &gradient(rng),
        &varying(rng),
        &colors,
        &if rng.bool() { Size::Uniform(varying(rng)) } else { Size::xy(varying(rng), varying(rng)) },
        &Angles::xyz(0, varying(rng), varying(rng)),
        &Vector::xyz(varying(rng), 0, varying(rng)),
        &if rng.bool() { Length::Percent(number(rng)) } else { Length::Px(number(rng)) },
    ];
    (candidates.into_iter().any(|candidate| value.assign(candidate)) || value.set_to_number(number(rng).into()))
        .then_some(value)
}
