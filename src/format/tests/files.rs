//! Files are replaced whole or not at all.

use std::fs;
use std::path::Path;

use super::*;
use crate::error::{Error, Result};
use crate::format::file::{check_writable, replace};

fn put(path: &Path, text: &str) -> Result<()> {
    replace(path, |out| {
        out.write_all(text.as_bytes()).unwrap();
        Ok(())
    })
}

fn entries(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

#[test]
fn formats_are_named_by_extension() {
    let of = |name: &str| Format::of_path(Path::new(name));
    assert_eq!([of("a.b/c.RLE"), of("c.mc.GZ")], [Some(Format::Rle), Some(Format::Mc)]);
    assert_eq!([of("rle"), of("c.gz"), of("c.lif"), of("")], [None; 4]);
    let default = |rule: &str| Format::default_for(&rule.parse().unwrap());
    assert_eq!([default("B2/S34H"), default("/2/3")], [Format::Txt, Format::Agar]);
}

#[test]
fn the_old_file_stays_until_the_new_one_is_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("board.txt");
    check_writable(&path).unwrap();
    assert_eq!(entries(folder.path()), 0);
    put(&path, "old").unwrap();
    let result = replace(&path, |out| {
        out.write_all(&[b'X'; 1 << 20]).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        Err(Error::Cancelled)
    });
    assert!(matches!(result, Err(Error::Cancelled)));
    assert_eq!((fs::read(&path).unwrap(), entries(folder.path())), (b"old".into(), 1));
}

#[test]
fn a_name_in_gz_is_gzipped() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("glider.rle.gz");
    put(&path, "bo$2bo$3o!").unwrap();
    let file = fs::read(path).unwrap();
    assert_eq!((&file[..2], drawn(&file)), (&b"\x1f\x8b"[..], GLIDER.into()));
}

#[test]
fn checking_finds_what_would_stop_the_write() {
    let folder = tempfile::tempdir().unwrap();
    let locked = folder.path().join("locked");
    put(&locked, "old").unwrap();
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();
    for name in ["", "missing/a", "missing/", "locked", "locked/a", &"a".repeat(250)] {
        let path = folder.path().join(name);
        assert!(matches!(check_writable(&path), Err(Error::Write { .. })), "{name}");
        assert!(matches!(put(&path, "new"), Err(Error::Write { .. })), "{name}");
    }
    assert_eq!((fs::read(&locked).unwrap(), entries(folder.path())), (b"old".into(), 1));
}

#[test]
fn every_format_reports_a_full_disk() {
    let Board { header, pattern } = load("X").board;
    for format in Format::ALL {
        let mut disk = [0; 1];
        let result = write(&mut &mut disk[..], "f", format, &header, &pattern, &Options::default());
        assert!(matches!(result, Err(Error::Write { .. })), "{format:?}");
    }
}

#[cfg(unix)]
#[test]
fn links_permissions_and_devices_stay_what_they_are() {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [link, target] = ["link", "target"].map(|name| folder.path().join(name));
    symlink("target", &link).unwrap();
    put(&link, "old").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    put(&link, "new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&target).unwrap(), b"new");
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);

    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    check_writable(&pipe).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| put(&pipe, "through").unwrap());
        assert_eq!(fs::read(&pipe).unwrap(), b"through");
    });
    assert!(fs::metadata(&pipe).unwrap().file_type().is_fifo());
}
