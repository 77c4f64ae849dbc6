//! Classes that Java can run must not escape a search, however they are named or packed.

use crate::support::zip_file::{deflated, stored, zip};
use crate::support::{Scratch, assert_has};

#[test]
fn archives_with_other_extensions_open() {
    let scratch = Scratch::new();
    let jar = zip(&[deflated("demo/Flow.class", scratch.demo_class("demo/Flow"))]);
    let extensions = ["rar", "sar", "kar", "par", "nar", "hpi", "JPI"];
    let mut entries =
        extensions.map(|extension| stored(format!("x{extension}.{extension}"), &jar)).to_vec();
    entries.extend([
        stored("app.har", "{}"),
        stored("app.jar", &jar),
        stored("winrar.rar", "Rar!"),
    ]);
    scratch.write("app.ear", zip(&entries));
    let found = scratch
        .sh("jarfs mount app.ear mnt; cd mnt; ls -d */demo/Flow | cut -d/ -f1; cat winrar.rar");
    assert_eq!(found, "app\nxJPI\nxhpi\nxkar\nxnar\nxpar\nxrar\nxsar\nRar!");
}

#[test]
fn classes_with_other_extensions_are_listed() {
    let scratch = Scratch::new();
    let class = scratch.demo_class("demo/Flow");
    let mut entries = ["classdata", "esclazz", "sig"]
        .map(|extension| deflated(format!("{extension}/Flow.{extension}"), &class))
        .to_vec();
    entries.extend([
        stored("lib.sig", "a signature"),
        stored("lib.jar", zip(&[])),
        stored("empty.sig", ""),
    ]);
    scratch.write("agent.jar", zip(&entries));
    let found =
        scratch.sh("jarfs mount agent.jar mnt; cd mnt; grep -rlF System.arraycopy: | sort; ls -p");
    assert_eq!(
        found,
        "classdata/Flow/grid,int.method\nesclazz/Flow/grid,int.method\nsig/Flow/grid,int.method\nclassdata/\nempty.sig\nesclazz/\nlib/\nlib.jar\nlib.sig\nsig/\n"
    );
    assert!(scratch.bytes("mnt/sig/Flow/Flow.sig") == class);
    assert_eq!(
        scratch.sh("jarfs cat agent.jar esclazz.Flow"),
        scratch.sh("jarfs cat demo.jar demo.Flow")
    );
}

#[test]
fn the_signatures_of_older_releases_in_a_jdk_open() {
    let scratch = Scratch::new();
    let script = "mkdir lib; cp $JDK/lib/ct.sym lib; jarfs mount --view api lib mnt; cat mnt/ct/*/java.base/java/util/Objects.api";
    assert_has(&scratch.sh(script), "public final class java.util.Objects\n");
}
