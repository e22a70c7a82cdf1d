//! A prefab with its clips and controllers. A NUL ends each file, whose first line is its name and its GUID.
#![no_main]

use emberlay_assets::{MemoryFiles, is_unity_file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut files, mut main) = (MemoryFiles::new(), None);
    let text = String::from_utf8_lossy(bytes);
    for (head, content) in text.split('\0').filter_map(|file| file.split_once('\n')) {
        let (name, guid) = head.rsplit_once(' ').unwrap_or((head, ""));
        files.insert(name, content.as_bytes().to_vec());
        files.insert(format!("{name}.meta"), format!("guid: {guid}\n").into_bytes());
        main = Some(name).filter(|name| is_unity_file(name)).or(main);
    }
    main.into_iter().for_each(|main| emberlay_fuzz::import_among(&files, main));
});
