//! Links and archives. What unpacks must pack and unpack to the same.
#![no_main]

use std::{path::Component, sync::Arc};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use emberlay_edit::{
    Project,
    bundle::{Bundle, LooseFiles, Packing},
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Bundle::from_link(&String::from_utf8_lossy(bytes));
    let _ = Bundle::from_link(&BASE64_URL_SAFE_NO_PAD.encode(bytes));
    let Ok(bundle) = Bundle::from_zip(bytes) else { return };
    assert!(bundle.files.iter().all(|(path, _)| path.components().all(|part| matches!(part, Component::Normal(_)))));
    assert_eq!(Bundle::from_zip(&bundle.to_zip(Packing::Fast).unwrap()).unwrap().files, bundle.files);
    for project in bundle.files.iter().flat_map(|(path, bytes)| Project::open(path, bytes)) {
        let again = project.bundle(Arc::new(LooseFiles::from(bundle.files.clone())), []);
        assert_eq!(again.files.get(again.main.as_ref().unwrap()), Some(project.main().text().as_bytes()));
    }
});
