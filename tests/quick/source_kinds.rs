//! Every place where classes live: images, homes, directories, several sources, releases.

use crate::support::judges::{java_reads, java_reads_the_same};
use crate::support::zip_file::{deflated, entries, stored, zip};
use crate::support::{Scratch, assert_has, assert_same_files};

#[test]
fn a_home_is_found_through_a_symlink_a_bundle_or_a_folder() {
    let scratch = Scratch::new();
    scratch.sh(
        "mkdir -p all/mac.jdk/Contents; ln -s $JDK all/mac.jdk/Contents/Home; ln -s $JDK all/link",
    );
    for (source, root) in [("all/link", ""), ("all/mac.jdk", ""), ("all", "link/")] {
        let script = format!(
            "jarfs mount {source} mnt; cmp mnt/{root}release $JDK/release; cat mnt/{root}java.base/java/util/HashMap/*.header; jarfs unmount mnt"
        );
        assert_has(&scratch.sh(&script), "public class java.util.HashMap<K, V> extends");
    }
    for source in ["$JDK", "$JDK/jmods", "--merge $JDK", "--merge $JDK/jmods"] {
        assert_has(
            &scratch.sh(&format!("jarfs cat {source} java.sql.Driver java.util.Map.Entry")),
            "interface java.util.Map$Entry<K, V>",
        );
    }
    assert_eq!(
        scratch.sh("jarfs mount --merge $JDK mnt; ls -d mnt/java/{sql,util}"),
        "mnt/java/sql\nmnt/java/util\n"
    );
}

#[test]
fn a_java_8_home_is_its_jars_merged() {
    let scratch = Scratch::new();
    for jar in
        ["jre/lib/rt", "jre/lib/jsse", "jre/lib/charsets", "jre/lib/ext/nashorn", "lib/tools"]
    {
        scratch.write(
            &format!("home/{jar}.jar"),
            zip(&[stored("shared", jar), stored(jar.replace('/', "-"), "")]),
        );
    }
    scratch.write("project/lib/rt.jar", zip(&[]));
    scratch.sh("jarfs mount home home/jre project mnt");
    assert_eq!(
        scratch.names("mnt/home"),
        [
            "jre-lib-charsets",
            "jre-lib-ext-nashorn",
            "jre-lib-jsse",
            "jre-lib-rt",
            "lib-tools",
            "shared"
        ]
    );
    assert_eq!(
        (scratch.text("mnt/home/shared").as_str(), scratch.names("mnt/jre").len()),
        ("jre/lib/rt", 5)
    );
    assert_eq!(scratch.names("mnt/project/lib"), ["rt", "rt.jar"]);
}

#[test]
fn a_directory_shows_as_the_jar_of_it() {
    let scratch = Scratch::new();
    entries(&scratch.path("demo.jar"))
        .iter()
        .for_each(|(name, bytes)| scratch.write(&format!("classes/{name}"), bytes));
    scratch.sh("jarfs mount classes a; jarfs mount demo.jar b");
    assert_same_files(&scratch.files("a"), &scratch.files("b"));
}

#[test]
fn loops_pipes_and_the_mountpoint_inside_a_source_do_not_hang_it() {
    let scratch = Scratch::new();
    scratch.sh("mkdir -p top/a top/b elsewhere; echo text > elsewhere/file; cd top; mkfifo pipe
        ln -s .. a/up; ln -s ../b a/b; ln -s ../a b/a; ln -s self self; ln -s gone dangling
        ln -s ../elsewhere out; ln -s mnt/out inside; ln -s / root");
    let found = scratch.sh("jarfs mount top top/mnt; cd top/mnt; find . | sort");
    assert_eq!(found, ".\n./a\n./a/b\n./b\n./b/a\n./out\n./out/file\n");
    assert_eq!(
        scratch.sh("jarfs export elsewhere elsewhere/copy; find elsewhere -type f | wc -l"),
        "2\n"
    );
}

#[test]
fn a_folder_of_2000_jars_is_walked_with_few_open_files() {
    let scratch = Scratch::new();
    let class = scratch.demo_class("demo/Flow");
    let jar = zip(&[deflated("demo/Flow.class", class)]);
    (0..2000).for_each(|it| scratch.write(&format!("repository/g{}/a-{it}.jar", it % 50), &jar));
    let script = "ulimit -n 32; jarfs mount repository mnt; grep -rlF System.arraycopy: mnt | wc -l; jarfs cat repository | grep -c ^public";
    assert_eq!(scratch.sh(script), "2000\n2000\n");
}

#[test]
fn several_sources_get_a_directory_each_or_merge() {
    let scratch = Scratch::new();
    scratch.write("old/lib.jar", zip(&[stored("p/both", "old"), stored("p/old", "")]));
    scratch.write("new/lib.jar", zip(&[stored("p/both", "new"), stored("p/new", "")]));
    scratch.write("v1.2/p/loose", "");
    scratch.sh("jarfs mount old/lib.jar new/lib.jar v1.2/ apart; jarfs mount --merge new/lib.jar old/lib.jar v1.2 merged");
    assert_eq!(scratch.names("apart"), ["lib", "lib~2", "v1.2"]);
    assert_eq!(scratch.sh("cat apart/lib/p/both apart/lib~2/p/both merged/p/both"), "oldnewnew");
    assert_eq!(scratch.names("merged/p"), ["both", "loose", "new", "old"]);
}

#[test]
fn a_source_is_told_by_its_content() {
    let scratch = Scratch::new();
    scratch.write("blob", scratch.demo_class("demo/Main"));
    let listing = scratch.sh("jarfs cat demo.jar demo.Main");
    for script in [
        "jarfs cat blob",
        "cat blob | jarfs cat /dev/stdin",
        "jarfs cat <(cat demo.jar) demo.Main",
        "cp demo.jar x.class; jarfs cat x.class demo/Main",
    ] {
        assert_eq!(scratch.sh(script), listing, "{script}");
    }
    assert_eq!(scratch.sh("jarfs mount blob mnt; ls mnt"), "blob\n");
}

#[test]
fn a_release_is_shown_as_java_loads_it() {
    let scratch = Scratch::new();
    let versioned = [
        "9/p/a",
        "11/p/a",
        "17/p/a",
        "11/p/only",
        "8/p/eight",
        "9/META-INF/services/x",
        "09/p/a",
        "x/p/a",
    ];
    let files = ["p/a", "p/eight"]
        .map(String::from)
        .into_iter()
        .chain(versioned.map(|it| format!("META-INF/versions/{it}")));
    let files: Vec<_> = files.map(|name| stored(&name, &name)).collect();
    let shown = |manifest: &str, release: u16| {
        scratch.write(
            "a.jar",
            zip(&[&files[..], &[stored("META-INF/MANIFEST.MF", manifest)]].concat()),
        );
        scratch.sh(&format!("rm -rf out; jarfs export --release {release} a.jar out"));
        let judged = java_reads(&scratch, "a.jar", release);
        let judged: String = judged.split_inclusive('\n').filter(|it| it.contains(" p/")).collect();
        let ours = scratch
            .files("out/p")
            .into_iter()
            .map(|(name, bytes)| format!("{} p/{name}\n", crc32fast::hash(&bytes)));
        assert_eq!(ours.collect::<String>(), judged, "{manifest:?} on {release}");
        scratch.text("out/p/a")
    };
    let manifest = "Manifest-Version: 1.0\r\nMulti-Release: true\r\n\r\n";
    assert_eq!(
        [8, 10, 11, 21].map(|it| shown(manifest, it).replace("META-INF/versions/", "")),
        ["p/a", "9/p/a", "11/p/a", "17/p/a"]
    );
    assert_eq!(scratch.names("out/META-INF/versions"), ["09", "x"]);
    for manifest in ["multi-release: TRUE\n", "A: b\rMulti-Release: true\r"] {
        assert_ne!(shown(manifest, 11), "p/a");
    }
    for manifest in [
        "Multi-Release: false\n",
        "Multi-Release: true",
        "Multi-Release: true \n",
        "A: b\n\nName: c\nMulti-Release: true\n",
        "A: b\n Multi-Release: true\n",
    ] {
        assert_eq!(shown(manifest, 11), "p/a");
    }
    assert!(java_reads_the_same(&scratch, "a.jar", 11, "out"));
    assert_has(&scratch.run("jarfs cat --release 11 a.jar").err, "exactly `Multi-Release: true`");
}

#[test]
fn a_compressed_inner_jar_larger_than_the_cache_is_read_within_it() {
    let scratch = Scratch::new();
    let mut state = 1u32;
    let mut noise = || {
        (0..100_000)
            .map(|_| {
                state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                (state >> 28) as u8
            })
            .collect::<Vec<_>>()
    };
    let inner: Vec<_> = (0..800).map(|it| stored(format!("f{it}"), noise())).collect();
    scratch.write("a.jar", zip(&[deflated("inner.jar", zip(&inner))]));
    scratch.sh("jarfs mount --cache-size 4M a.jar mnt");
    for position in (0..800).map(|it| it * 37 % 800).take(60) {
        assert!(scratch.bytes(&format!("mnt/inner/f{position}")) == inner[position].data);
    }
    assert!(scratch.peak_memory() < 48);
}

#[test]
fn a_file_whose_path_is_too_long_for_the_host_gets_an_error_file() {
    let scratch = Scratch::new();
    scratch.sh("mkdir deep; cd deep; name=$(printf %200s | tr ' ' x); for _ in $(seq 22); do mkdir $name; cd $name; done; touch file");
    assert_has(&scratch.refusal("jarfs export deep out"), "its path is too long for the host");
    assert_eq!(scratch.sh("find out -name '*.error' | wc -l; rm -r deep out"), "1\n");
}
