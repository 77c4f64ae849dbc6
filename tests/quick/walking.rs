//! Readers that walk a whole mount, and what they cost in requests.

use crate::support::Scratch;

/// Mounts over 2,000 classes with a log of the requests, and runs a script in the mount.
fn lookups_during(scratch: &Scratch, script: &str) -> usize {
    scratch.sh(&format!(
        "jarfs mount -f -v $JDK/jmods/java.xml.jmod mnt 2> log &
        until [ -d mnt/javax ]; do sleep 0.01; done; (cd mnt; {script}); jarfs unmount mnt; wait"
    ));
    scratch.text("log").matches("lookup in").count()
}

#[test]
fn a_reader_of_sizes_gets_them_with_the_listings_even_after_one_that_wanted_only_names() {
    let (scratch, sizes) = (Scratch::new(), "find . -type f -printf '%p %s\\n'");
    assert!(lookups_during(&scratch, &format!("{sizes} > ../fresh")) < 200);
    let lookups =
        lookups_during(&scratch, &format!("find . -type f > ../names; {sizes} > ../later"));
    assert!(scratch.text("later") == scratch.text("fresh"));
    scratch.sh("sed 's/ [0-9]*$//' fresh | cmp - names");
    // Most files were listed by name alone, and only the first of those had to be looked up.
    assert!(scratch.text("names").lines().count() > 20_000);
    assert!((4096..4500).contains(&lookups), "{lookups}");
}
