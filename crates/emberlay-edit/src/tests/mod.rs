mod arrivals;
mod bundles;
mod edits;
mod keys;
mod random;
mod saving;

use emberlay_assets::{Loader, MemoryFiles};
use emberlay_scene::Scene;

use crate::{DocumentId, Edit, Project};

const MAIN: DocumentId = DocumentId::MAIN;

fn open(text: &str) -> Project {
    let name = if text.contains("emitters") { "/game/ui/a.effect.ron" } else { "/game/ui/a.scene.ron" };
    Project::open(name, text.as_bytes()).unwrap()
}

/// Makes an edit as a step of its own, and returns the text.
#[track_caller]
fn step(project: &mut Project, edit: Edit) -> String {
    project.apply(MAIN, edit).and_then(|_| project.commit()).unwrap();
    project.main().text().into()
}

fn load(project: &Project) -> Result<Scene, emberlay_assets::Error> {
    Scene::load(Loader::new(project.files(std::sync::Arc::new(MemoryFiles::new()))), project.main().path())
}
