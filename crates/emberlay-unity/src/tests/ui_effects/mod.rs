//! The UIEffect package. Expected colours come from the formulas of its shader.

mod tweens;
mod version4;
mod version5;

use emberlay::look::Filter;
use emberlay_scene::desc::NodeDesc;

use super::{
    pictures::{BLACK, BLUE, Picture, RED, WHITE},
    screens::{CANVAS, named, widget},
    *,
};

const GREEN: [u8; 3] = [0, 255, 0];
const PURE_RED: &str = "{r: 1, g: 0, b: 0, a: 1}";
const PURE_BLUE: &str = "{r: 0, g: 0, b: 1, a: 1}";

/// A project with `ramp.png`, whose alpha rises to the right, and `halves.png`: 4 by 2 texels, red and then blue.
fn project() -> TestProject {
    let project = TestProject::new();
    let ramp = Vec::from_iter((0..=255).map(|alpha| [255, 255, 255, alpha]));
    project.add_with("ramp.png", png(256, &ramp), "TextureImporter: {textureSettings: {wrapU: 1, wrapV: 1}}");
    let [red, blue] = [[255, 0, 0, 255], [0, 0, 255, 255]];
    project.add_with("halves.png", png(4, &[red, red, blue, blue].repeat(2)), "TextureImporter: {spriteMode: 1}");
    project
}

/// An image of 200 by 100 in the middle of the screen. In its fields, `RAMP` and `HALVES` stand for those textures.
fn card(image: &str) -> Thing {
    widget(20, "Card", CANVAS, [200, 100]).with("Image", &with_textures(image))
}

fn with_textures(fields: &str) -> String {
    fields.replace("RAMP", &link("ramp.png", 2_800_000)).replace("HALVES", &link("halves.png", 21_300_000))
}

fn picture(image: &str, component: &str, fields: &str) -> Picture {
    Picture::of_screen(&project(), [card(image).with(component, &with_textures(fields))])
}

fn converted(image: &str, component: &str, fields: &str) -> (NodeDesc, Conversion) {
    let (scene, conversion) = project().screen([card(image).with(component, &with_textures(fields))]);
    (named(&scene, "Card").clone(), conversion)
}

/// The colours at these shares of the card's width, along its middle.
fn across<const N: usize>(picture: &Picture, shares: [f32; N]) -> [[u8; 3]; N] {
    shares.map(|share| picture.at([(share * 200.0).round() as i32 - 100, 0]))
}

#[track_caller]
fn assert_near<const N: usize>(found: [[u8; 3]; N], expected: [[u8; 3]; N]) {
    let mut channels = found.as_flattened().iter().zip(expected.as_flattened());
    assert!(channels.all(|(found, expected)| found.abs_diff(*expected) <= 4), "{found:?} is not {expected:?}");
}
