//! Unity's packages. An input is the archive's entries, each a name on a line and then its content, parted by zero
//! bytes. Packing them here keeps checksums from turning every change away.
#![no_main]

use flate2::{Compression, write::GzEncoder};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::none()));
    for entry in bytes.split(|&byte| byte == 0) {
        let mut lines = entry.splitn(2, |&byte| byte == b'\n');
        let (name, content) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
        let mut header = tar::Header::new_old();
        header.as_old_mut().name.iter_mut().zip(name).for_each(|(to, from)| *to = *from);
        header.set_size(content.len() as u64);
        header.set_cksum();
        archive.append(&header, content).expect("it is in memory");
    }
    let package = archive.into_inner().and_then(GzEncoder::finish).expect("it is in memory");
    emberlay_fuzz::import("input.unitypackage", &package);
});
