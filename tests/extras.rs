//! What `agar extras` installs is read by the programs that it is meant for.

#![cfg(target_os = "linux")]

mod common;

use common::succeed;

#[test]
fn the_desktop_entry_the_manual_and_the_completions_work() {
    let folder = tempfile::tempdir().unwrap();
    let run = |command: &str| succeed(folder.path(), command);
    run("agar extras share --exec '/a b/100%/$agar'");
    assert_eq!(run("desktop-file-validate share/applications/agar.desktop"), "");
    assert_eq!(
        run("grep ^Exec share/applications/agar.desktop"),
        "Exec=\"/a b/100%%/\\\\$agar\" %f\n"
    );

    let page = |name: &str| run(&format!("groff -k -man -Tutf8 -P-cbou share/man/man1/{name}.1"));
    assert!(page("agar").contains("agar-verify(1)") && page("agar-run").contains("--until-stable"));

    let complete = "COMP_WORDS=(agar run --un); COMP_CWORD=2; _agar agar --un run; echo $COMPREPLY";
    let offered = run(&format!("bash -c '. share/bash-completion/completions/agar; {complete}'"));
    assert_eq!(offered, "--until-stable\n");
}

#[test]
fn the_desktop_offers_agar_for_pattern_files() {
    let folder = tempfile::tempdir().unwrap();
    let run = |command: &str| {
        succeed(folder.path(), &format!("export XDG_DATA_HOME=$PWD/share LC_ALL=C; {command}"))
    };
    run(
        "agar extras share; update-mime-database share/mime; update-desktop-database share/applications",
    );
    run("printf '#N Glider\\nx = 3, y = 3\\nbo$2bo$3o!' >named.rle");
    for name in ["a.rle", "a.mc", "a.cells", "a.agar", "named.rle"] {
        run(&format!("[ -e {name} ] || agar convert named.rle {name}"));
        let kind = run(&format!(
            "gio info -a standard::content-type {name} | sed -n 's/.*content-type: //p'"
        ));
        assert!(run(&format!("gio mime {kind}")).contains("agar.desktop"), "{name}: {kind}");
    }
}
