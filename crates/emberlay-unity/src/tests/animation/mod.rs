//! Clips and controllers, judged by the scenes that play them.

mod controllers;
mod curves;
mod worlds;

use emberlay_scene::{Scene, desc::NodeDesc};

use super::{
    screens::{CANVAS, widget},
    *,
};

const CLIP: i64 = 7400000;
const CONTROLLER: i64 = 9100000;

/// A curve of one number through `(time, value, slope)`.
fn curve(path: &str, class: &str, attribute: &str, keys: &[(f32, f32, f32)]) -> String {
    let binding = match (class.parse::<i64>(), Script::reference_to(class)) {
        (Ok(class), _) => format!("classID: {class}"),
        (_, script) => format!("classID: 114, script: {}", script.unwrap()),
    };
    let key = |(time, value, slope): &(f32, f32, f32)| {
        let slope = slope.to_string().replace("inf", "Infinity");
        format!("{{time: {time}, value: {value}, inSlope: {slope}, outSlope: {slope}}}")
    };
    let keys = keys.iter().map(key).collect::<Vec<_>>().join(", ");
    format!("{{path: '{path}', {binding}, attribute: {attribute}, curve: {{m_Curve: [{keys}]}}}}")
}

/// A straight line over one second.
fn line(path: &str, class: &str, attribute: &str, [from, to]: [f32; 2]) -> String {
    curve(path, class, attribute, &[(0.0, from, to - from), (1.0, to, to - from)])
}

fn steps(path: &str, class: &str, attribute: &str, keys: &[(f32, f32)]) -> String {
    curve(path, class, attribute, &Vec::from_iter(keys.iter().map(|&(time, value)| (time, value, f32::INFINITY))))
}

fn state(id: i64, name: &str, clip: &str, fields: &str) -> String {
    let motion = if clip.is_empty() { "{fileID: 0}".into() } else { link(&format!("{clip}.anim"), CLIP) };
    document("AnimatorState", id, &format!("m_Name: {name}, m_Motion: {motion}, {fields}"))
}

fn locals(ids: &[i64]) -> String {
    format!("[{}]", ids.iter().map(|id| format!("{{fileID: {id}}}")).collect::<Vec<_>>().join(", "))
}

/// A state machine whose first state is its default.
fn machine(id: i64, states: &[i64], fields: &str) -> String {
    let children = states.iter().map(|id| format!("{{m_State: {{fileID: {id}}}}}")).collect::<Vec<_>>().join(", ");
    let states = format!("m_DefaultState: {{fileID: {}}}, m_ChildStates: [{children}]", states[0]);
    document("AnimatorStateMachine", id, &format!("{states}, {fields}"))
}

impl TestProject {
    fn clip(&self, name: &str, curves: &[String], fields: &str) {
        let fields = format!("m_Name: {name}, m_FloatCurves: [{}], {fields}", curves.join(", "));
        self.add(&format!("{name}.anim"), HEADER.to_owned() + &document("AnimationClip", CLIP, &fields));
    }

    /// Adds a controller whose first layer is the machine 1. Gives the fields of an animator that uses it.
    fn controller(&self, name: &str, parameters: &str, more_layers: &str, objects: &[String]) -> String {
        let layers =
            format!("m_AnimatorLayers: [{{m_StateMachine: {{fileID: 1}}, m_DefaultWeight: 0}}, {more_layers}]");
        let head =
            document("AnimatorController", CONTROLLER, &format!("m_AnimatorParameters: [{parameters}], {layers}"));
        let name = format!("{name}.controller");
        self.add(&name, HEADER.to_owned() + &head + &objects.concat());
        format!("m_Controller: {}", link(&name, CONTROLLER))
    }

    /// The fields of an animator that plays one clip.
    fn playing(&self, name: &str, curves: &[String], fields: &str) -> String {
        self.clip(name, curves, fields);
        self.controller(name, "", "", &[machine(1, &[2], ""), state(2, name, name, "")])
    }

    fn played(&self, things: impl IntoIterator<Item = Thing>) -> (Scene, Conversion) {
        let (_, conversion) = self.screen(things);
        (conversion.scene().unwrap(), conversion)
    }
}

fn node_at(scene: &mut Scene, time: f64, name: &str) -> NodeDesc {
    scene.fast_forward(time - scene.time());
    scene.lay_out();
    let id = scene.find(name).unwrap_or_else(|| panic!("no node is named {name}"));
    scene.node(id).unwrap().desc().clone()
}

fn picture(scene: &mut Scene) -> emberlay::DrawList {
    let mut list = emberlay::DrawList::default();
    scene.paint(&mut list);
    list
}

#[track_caller]
fn assert_near(found: f32, wanted: f32, tolerance: f32) {
    assert!((found - wanted).abs() <= tolerance, "{found} is not {wanted}");
}
