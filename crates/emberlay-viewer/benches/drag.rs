//! What a frame of the editor costs while a slider is dragged on the inventory scene, against one in which it only plays.
//!
//! Run `cargo bench -p emberlay-viewer`. No GPU is installed, so the time for drawing, which both frames share, is in neither.

use std::time::Instant;

use egui::{Event, Modifiers, PointerButton, Pos2, Rect, vec2};
use egui_kittest::{Harness, kittest::Queryable};
use emberlay_viewer::{App, Start, ViewerOptions};

const ROUNDS: usize = 5;
const FRAMES: usize = 120;
const TARGET: f64 = 2.0;

/// What is clicked in the outline and the inspector to bring a slider into view, and that slider.
const CASES: [(&str, &[&str], &str); 4] = [
    ("a node", &["crystal"], "Opacity slider"),
    ("a repeated row", &["row ×2"], "Opacity slider"),
    ("the whole list", &["list"], "Opacity slider"),
    ("an emitter", &["emitter 1"], "Reverse spin slider"),
];

/// The app, and the seconds that its last frame took.
type Timed = (Option<App>, f64);

fn main() {
    println!("{:<16} {:>9} {:>9} {:>6}   (target: at most {TARGET})", "slider of", "plain", "dragged", "ratio");
    for (name, clicks, slider) in CASES {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let mut editor = open(ViewerOptions {
            start: Start::Demo,
            edits: true,
            state_folder: Some(folder.path().into()),
            ..Default::default()
        });
        for label in clicks {
            let place = rect(&editor, label).center();
            [true, false].into_iter().for_each(|is_down| press(&mut editor, place, is_down));
            editor.run_steps(3);
        }
        let slider = rect(&editor, slider);
        let (mut plain, mut dragged) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            plain.extend(frames(&mut editor, slider));
            press(&mut editor, slider.center(), true);
            dragged.extend(frames(&mut editor, slider));
            press(&mut editor, slider.center(), false);
        }
        assert!(editor.query_all_by_label_contains("Reset").count() > 0, "the drag has changed nothing");
        let [plain, dragged] = [plain, dragged].map(median);
        println!("{name:<16} {:>6.2} ms {:>6.2} ms {:>6.2}", 1000.0 * plain, 1000.0 * dragged, dragged / plain);
    }
}

fn open(options: ViewerOptions) -> Harness<'static, Timed> {
    let show = move |ui: &mut egui::Ui, (app, seconds): &mut Timed| {
        let app = app.get_or_insert_with(|| App::new(ui.ctx(), options.clone()));
        let start = Instant::now();
        app.show(ui);
        *seconds = start.elapsed().as_secs_f64();
    };
    let mut editor =
        Harness::builder().with_size([1360.0, 1800.0]).with_step_dt(1.0 / 60.0).build_ui_state(show, (None, 0.0));
    while editor.query_by_label("Ruler").is_none() {
        editor.step();
    }
    editor.run_steps(FRAMES);
    editor
}

fn rect(editor: &Harness<Timed>, label: &str) -> Rect {
    editor.query_all_by_label(label).last().unwrap_or_else(|| panic!("{label} is not in view")).rect()
}

fn press(editor: &mut Harness<Timed>, pos: Pos2, pressed: bool) {
    let button = Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
    editor.input_mut().events.extend([Event::PointerMoved(pos), button]);
    editor.step();
}

/// The seconds of each frame, while the pointer goes to another place on the slider in each.
fn frames(editor: &mut Harness<Timed>, slider: Rect) -> Vec<f64> {
    let frame = |index: usize| {
        editor
            .input_mut()
            .events
            .push(Event::PointerMoved(slider.lerp_inside(vec2(0.5 + 0.04 * (index % 10) as f32, 0.5))));
        editor.step();
        editor.state().1
    };
    (0..FRAMES).map(frame).collect()
}

fn median(mut seconds: Vec<f64>) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds[seconds.len() / 2]
}
