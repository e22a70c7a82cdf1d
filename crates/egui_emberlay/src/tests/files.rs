//! Scenes and motions by their paths.

use std::{
    fs,
    path::Path,
    time::{Duration, Instant},
};

use super::*;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// The messages that have been logged about a folder.
fn logged(folder: &Path) -> Vec<String> {
    static LOG: Log = Log(Mutex::new(Vec::new()));
    struct Log(Mutex<Vec<String>>);
    impl log::Log for Log {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }

        fn log(&self, record: &log::Record) {
            self.0.lock().unwrap().push(record.args().to_string());
        }

        fn flush(&self) {}
    }
    _ = log::set_logger(&LOG);
    log::set_max_level(log::LevelFilter::Warn);
    LOG.0.lock().unwrap().iter().filter(|message| message.contains(folder.to_str().unwrap())).cloned().collect()
}

impl<State> App<'_, State> {
    /// Saves a file while the app is idle, and runs only the frames that are requested, until `is_done`.
    fn save(&mut self, path: &Path, content: impl AsRef<[u8]>, is_done: impl Fn(&mut Self) -> bool) {
        assert!(!self.wants_repaint() && !self.harness.ctx.has_requested_repaint());
        fs::write(path, content).unwrap();
        let start = Instant::now();
        loop {
            assert!(start.elapsed() < PATIENCE, "the save of {} went unnoticed", path.display());
            std::thread::sleep(Duration::from_millis(10));
            if self.harness.ctx.has_requested_repaint() {
                self.harness.step();
                if is_done(self) {
                    return;
                }
            }
        }
    }

    fn color_at(&mut self, x: u32, y: u32) -> [u8; 3] {
        Picture(self.harness.render().unwrap()).at(x, y)
    }
}

#[cfg(feature = "scene")]
#[test]
fn a_scene_follows_its_files_and_outlasts_an_error_in_them() {
    let folder = tempfile::tempdir().unwrap();
    let [path, texture] = ["a.scene.ron", "dot.png"].map(|name| folder.path().join(name));
    let scene = |content: &str| {
        let set = r#"Node(name: "set", pos: (50, 0), size: (9, 9), fill: ())"#;
        format!("Scene(version: 1, size: (100, 50),\nchildren: [Node(size: (9, 9), {content}), {set}])")
    };
    let png = |[r, g, b]: [u8; 3]| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image::RgbImage::from_pixel(1, 1, image::Rgb([r, g, b])).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        bytes.into_inner()
    };
    logged(folder.path());
    let mut app = App::with_state((None, Vec::new()), |ui, (error, assets)| {
        assets.clear();
        for _ in 0..2 {
            let view = SceneView::new(&path).color("set", Color32::RED);
            *error = view.control(|copy| assets.extend(copy.asset().cloned())).show(ui).error;
        }
    });
    assert_eq!(app.state().0.as_ref().and_then(|error| error.missing_file()), Some(&*path));

    app.save(&path, scene(r##"fill: "#00f""##), |app| app.color_at(5, 5) == BLUE);
    assert!(matches!(&app.state().1[..], [first, second] if first.is_same(second)));

    app.save(&path, scene("fil: ()"), |app| app.state().0.is_some());
    assert_eq!(app.state().0.as_ref().and_then(|error| error.location()).map(|at| at.line), Some(2));
    assert_eq!((app.picture().at(5, 5), logged(folder.path()).len()), (BLUE, 2));

    let lacks_texture = |app: &mut App<(Option<emberlay_assets::Error>, _)>| {
        app.state().0.as_ref().is_some_and(|error| error.missing_file().is_some())
    };
    app.save(&path, scene(r#"image: "dot.png""#), lacks_texture);
    app.save(&texture, png(RED), |app| app.color_at(5, 5) == RED);
    app.save(&texture, png(BLUE), |app| app.color_at(5, 5) == BLUE);
    assert_eq!((app.color_at(55, 5), app.state().0.take(), logged(folder.path()).len()), (RED, None, 3));

    assert!(!app.wants_repaint());
    fs::write(folder.path().join("game.log"), "a line").unwrap();
    std::thread::sleep(Duration::from_millis(200));
    assert!(!app.harness.ctx.has_requested_repaint());
    crate::forget_files(&app.harness.ctx);
}

#[test]
fn a_motion_follows_its_file_and_an_unknown_part_is_logged_once_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.motion.ron");
    let motion = |node: &str, x: u32| {
        format!(
            r#"Motion(version: 1, timelines: [(tracks: [{}(node: "{node}", property: "pos.x", keys: [(0, {x})])])])"#,
            "\n"
        )
    };
    fs::write(&path, motion("card", 20)).unwrap();
    logged(folder.path());
    let mut app = App::new(|ui| {
        ui.with_motion(&path, |ui| ui.motion_part("card", |ui| block(ui, xywh(0.0, 0.0, 9.0, 9.0), Color32::BLUE)));
    });
    assert_eq!((app.picture().at(25, 5), logged(folder.path())), (BLUE, Vec::new()));
    app.save(&path, motion("card", 40), |app| app.color_at(45, 5) == BLUE);
    app.save(&path, motion("cart", 40), |app| app.color_at(5, 5) == BLUE);
    app.play(0.2);
    let log = logged(folder.path());
    assert!(matches!(&log[..], [only] if only.contains("a.motion.ron:2:") && only.contains("\"card\"")), "{log:?}");
    crate::forget_files(&app.harness.ctx);
}
