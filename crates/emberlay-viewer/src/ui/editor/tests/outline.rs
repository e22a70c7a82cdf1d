use egui::{Event, Key, Modifiers, OutputCommand, vec2};
use emberlay_edit::{DocumentId, Place};

use super::{Artist, EFFECT, SCENE};

fn names(artist: &Artist) -> Vec<String> {
    artist.panels().editor.main().as_effect().unwrap().emitters.iter().map(|emitter| emitter.name.clone()).collect()
}

#[test]
fn emitters_are_added_duplicated_renamed_moved_and_deleted() {
    let mut artist = Artist::editing(EFFECT);
    artist.key(Modifiers::COMMAND, Key::D);
    artist.key(Modifiers::NONE, Key::F2);
    artist.type_text("embers");
    artist.key(Modifiers::NONE, Key::Enter);
    artist.click("+ Add");
    artist.click("Emitter");
    assert_eq!(names(&artist), ["core", "embers", "halo", "emitter"]);
    artist.key(Modifiers::ALT, Key::ArrowUp);
    artist.drag(artist.rect("halo").center(), artist.rect("core").center() - vec2(0.0, 9.0));
    assert_eq!(names(&artist), ["halo", "core", "embers", "emitter"]);
    artist.key(Modifiers::NONE, Key::Delete);
    assert_eq!(
        (names(&artist).len(), artist.panels().editor.selected()),
        (3, &Place::new(DocumentId::MAIN, "emitters[0]"))
    );
    (0..6).for_each(|_| artist.undo());
    assert_eq!(artist.text(), EFFECT);
}

#[test]
fn a_node_that_gets_another_parent_stays_where_it_is_seen() {
    let mut artist = Artist::editing(SCENE);
    let before = artist.node("card").bounds();
    artist.drag(artist.rect("card").center(), artist.rect("coin").center());
    assert_eq!(
        (artist.node("card").parent().unwrap().id(), artist.node("card").bounds()),
        (artist.node("coin").id(), before)
    );
    assert!(
        artist.text().contains("// The card.\n            Node(name: \"card\", pos: (-260, 0),"),
        "{}",
        artist.text()
    );
    artist.undo();
    assert_eq!(artist.text(), SCENE);
}

#[test]
fn solo_and_the_eye_change_the_picture_and_not_the_file() {
    let mut artist = Artist::editing(SCENE);
    let seen =
        |artist: &Artist| [artist.color_at(100.0, 100.0), artist.color_at(320.0, 60.0)].map(|color| color != [0; 3]);
    artist.click("Solo coin");
    assert_eq!(seen(&artist), [false, true]);
    artist.click("Solo coin");
    artist.click("Show coin");
    assert_eq!((seen(&artist), artist.text()), ([true, false], SCENE));

    let mut artist = Artist::editing(EFFECT);
    let hidden = |artist: &mut Artist| {
        artist.key(Modifiers::NONE, Key::S);
        artist.enter("Speed", "50");
        artist.panels().preview.session.as_ref().unwrap().has_hidden_emitters()
    };
    assert!(hidden(&mut artist) && !hidden(&mut artist));
}

#[test]
fn an_emitter_goes_to_another_file_as_text() {
    let mut source = Artist::editing(EFFECT);
    source.send(Event::Copy);
    let copied = source.harness.output().platform_output.commands.iter().find_map(|command| match command {
        OutputCommand::CopyText(text) => Some(text.clone()),
        _ => None,
    });
    assert_eq!(copied.as_deref(), Some("Emitter(name: \"core\", rate: 40, size: 12, noise: (frequency: 3))\n"));

    let mut target = Artist::editing("Effect(version: 1, emitters: [])");
    target.send(Event::Paste(copied.unwrap()));
    assert_eq!(names(&target), ["core"]);
    target.send(Event::Paste("a letter".into()));
    target.frames(2);
    assert!(target.sees("the clipboard holds no node"));
}

#[test]
fn an_effect_is_edited_in_the_scene_where_it_plays() {
    let scene = r#"Scene(version: 1, children: [(name: "slot", anchor: Center, effect: "fx.effect.ron"), (name: "glow", effect: (preset: "tap"))])"#;
    let mut artist = Artist::with_files(&[("a.scene.ron", scene), ("fx.effect.ron", EFFECT)]);
    artist.click("slot");
    artist.click("Edit its emitters");
    artist.enter("Rate", "5");
    let playing = artist.scene().players(artist.node("slot").id()).next().unwrap();
    assert_eq!(playing.asset().effect().emitters[0].rate, 5.into());
    artist.click("glow");
    artist.click("Copy the ready effect to edit it");
    artist.key(Modifiers::COMMAND, Key::S);
    assert_eq!(artist.read("fx.effect.ron"), EFFECT.replace("40.0", "5"));
    assert_eq!(artist.read("a.scene.ron"), scene.replace("preset: \"tap\"", "path: \"glow.effect.ron\""));
    assert!(artist.read("glow.effect.ron").starts_with("Effect("));
}
