use super::*;
#[cfg(feature = "fs")]
use crate::{Error, ErrorKind};

#[test]
fn a_file_has_one_name_however_it_is_written() {
    for written in ["../art/火 花.png", r"..\art\火 花.png", "./../x/../art//火 花.png"] {
        assert_eq!(resolve("ui/fx/a.ron", written), Path::new("ui/art/火 花.png"));
    }
    assert_eq!(resolve("a.ron", "../../b.png"), Path::new("../../b.png"));
    assert_eq!(resolve("/a.ron", "../b.png"), Path::new("/b.png"));
}

#[test]
fn a_difference_in_case_is_named() {
    let error = MemoryFiles::new().with("Spark.PNG", b"").read("spark.png".as_ref()).unwrap_err();
    assert!(error.to_string().contains("`Spark.PNG` differs only in letter case"), "{error}");
}

#[cfg(feature = "fs")]
#[test]
fn the_disk_says_why_a_file_cannot_be_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let error = |name: &str| Error::io(name, &DiskFiles.read(&path(name)).unwrap_err());
    std::fs::create_dir(path("Art")).unwrap();
    std::fs::write(path("Art/a.png"), "a").unwrap();
    std::fs::File::create(path("huge")).unwrap().set_len(crate::limits::FILE_BYTES + 1).unwrap();

    assert_eq!(&*DiskFiles.read(&path("Art/a.png")).unwrap(), b"a");
    assert_eq!(error("b.png").to_string(), "b.png: there is no such file");
    assert_eq!(error("Art").to_string(), "Art: this is a folder, not a file");
    assert_eq!(error("huge").kind(), ErrorKind::TooLarge);
    if !path("art").exists() {
        assert!(error("art/a.png").message().ends_with("Art` differs only in letter case"));
    }
}

fn listing(files: &dyn Files, folder: &Path) -> Vec<String> {
    let mut entries = files.list(folder).unwrap();
    entries.sort();
    entries.iter().map(|entry| format!("{}{}", entry.name.display(), if entry.is_folder { "/" } else { "" })).collect()
}

#[test]
fn memory_lists_what_lies_directly_in_a_folder() {
    let files = MemoryFiles::from_iter(["a/b/c", "a/b/d", "a/b.meta", "a b/e", "f"].map(|path| (path, b"")));
    assert_eq!(listing(&files, "".as_ref()), ["a/", "a b/", "f"]);
    assert_eq!(listing(&files, "./a".as_ref()), ["b/", "b.meta"]);
    for no_folder in ["f", "a/x"] {
        assert_eq!(files.list(no_folder.as_ref()).unwrap_err().kind(), io::ErrorKind::NotFound);
    }
}

#[cfg(all(feature = "fs", unix))]
#[test]
fn the_disk_lists_a_link_as_its_target_and_streams_only_regular_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::create_dir(path("art")).unwrap();
    std::os::unix::fs::symlink("art", path("link")).unwrap();
    std::fs::File::create(path("huge")).unwrap().set_len(FILE_BYTES + 1).unwrap();

    assert_eq!(listing(&DiskFiles, folder.path()), ["art/", "huge", "link/"]);
    assert_eq!(DiskFiles.real_path(&path("link")).unwrap(), DiskFiles.real_path(&path("art")).unwrap());
    assert_eq!(DiskFiles.open(&path("huge")).unwrap().read(&mut [1; 4]).unwrap(), 4);
    assert!(DiskFiles.open(&path("link")).is_err());
}

#[test]
fn a_supplied_failure_is_final() {
    let files = FetchedFiles::new();
    let read = || files.attempt(|| files.read("./a".as_ref()).map(drop).map_err(|error| error.kind()));
    assert_eq!(read(), Attempt::Paused(vec![Request::File("a".into())]));
    files.supply_file("a", Err(io::ErrorKind::WouldBlock.into()));
    assert_eq!(read(), Attempt::Done(Err(io::ErrorKind::Other)));
}
