//! The class path: its roots, its three answers, and the cache of models behind it.

use std::sync::Arc;

use jarfs::classfile::Class;
use jarfs::classpath::{ClassPath, Lookup, Neighbours};
use jarfs::error::Error;
use jarfs::source::host::HostOptions;
use jarfs::source::{Location, Source, Store, top_of};

use crate::support::class_file::ClassFile;
use crate::support::zip_file::{Entry, entries, stored, zip};
use crate::support::{JDK, Scratch};

struct Opened {
    store: Arc<Store>,
    top: Arc<Location>,
    class_path: ClassPath,
}

impl Opened {
    fn new(scratch: &Scratch, paths: &[&str], cache_size: usize) -> Self {
        let store = Store::new(HostOptions::default(), None, cache_size);
        let open = |path: &&str| Source::open(&store, &scratch.path(path)).unwrap();
        let sources: Vec<_> = paths.iter().map(open).collect();
        let top = Location::top(top_of(&sources, &store.untracked()).0, &[]);
        Self { class_path: ClassPath::of(&top), store, top }
    }

    fn find(&self, name: &str) -> Result<Lookup, Error> {
        self.class_path.find(name.as_bytes(), &self.store.untracked())
    }

    fn model(&self, name: &str) -> Arc<Class> {
        self.find(name).unwrap().found().unwrap()
    }
}

fn class(name: &str) -> Entry {
    stored(format!("{name}.class"), ClassFile::new(name).bytes())
}

/// The paths of the roots of these sources, in order.
fn roots(scratch: &Scratch, paths: &[&str]) -> Vec<String> {
    let (opened, mut roots) = (Opened::new(scratch, paths, 1 << 20), Vec::new());
    let found = opened.class_path.search(&opened.store.untracked(), |root| {
        roots.push(root.path.clone());
        Ok(None::<()>)
    });
    assert!(found.unwrap().is_none());
    roots
}

#[test]
fn each_kind_of_source_has_its_roots() {
    let scratch = Scratch::new();
    let jar = |path: &str| stored(path, zip(&[class("p/A")]));
    let index =
        "- \"BOOT-INF/lib/m.jar\"\r- \"BOOT-INF/lib/z.jar\"\r\n- \"BOOT-INF/lib/a.jar\"\r\n";
    let boot = [
        class("Launcher"),
        stored("BOOT-INF/classes/", ""),
        stored("BOOT-INF/classpath.idx", index),
        jar("BOOT-INF/lib/z.jar"),
        jar("BOOT-INF/lib/a.jar"),
        jar("BOOT-INF/lib/m.jar"),
    ];
    let war =
        zip(&[jar("WEB-INF/lib/z.jar"), jar("WEB-INF/lib/a.jar"), stored("WEB-INF/classes/", "")]);
    scratch.write("boot.jar", zip(&boot));
    scratch.write("app.ear", zip(&[stored("web.war", &war), jar("lib/util.jar"), jar("ejb.jar")]));
    scratch.write(
        "lib.aar",
        zip(&[jar("api.jar"), jar("classes.jar"), stored("AndroidManifest.xml", "")]),
    );
    scratch.write("plain.jar", zip(&[jar("a/resource.jar"), class("p/A")]));
    scratch.sh("unzip -qd unpacked boot.jar; mkdir -p folder/b; cp plain.jar folder/b; cp plain.jar folder/c.jar; unzip -qd folder plain.jar 'p/*'");
    for (paths, expected) in [
        (&["plain.jar"][..], ""),
        (&["boot.jar"], " BOOT-INF/classes/ BOOT-INF/lib/z/ BOOT-INF/lib/a/ BOOT-INF/lib/m/"),
        (&["unpacked"], " BOOT-INF/classes/ BOOT-INF/lib/m/ BOOT-INF/lib/z/ BOOT-INF/lib/a/"),
        (
            &["app.ear"],
            " ejb/ lib/util/ web/ web/WEB-INF/classes/ web/WEB-INF/lib/a/ web/WEB-INF/lib/z/",
        ),
        (&["lib.aar"], " classes/ api/"),
        (&["folder"], " b/plain/ c/"),
        (&["plain.jar", "lib.aar"], "plain/ lib/ lib/classes/ lib/api/"),
    ] {
        assert_eq!(roots(&scratch, paths).join(" "), expected, "{paths:?}");
    }
    for jdk in [JDK.clone(), JDK.join("jmods")] {
        assert_eq!(
            roots(&scratch, &[jdk.to_str().unwrap()])[..3],
            ["", "java.base/", "java.compiler/"]
        );
    }
}

#[test]
fn a_jar_after_the_one_with_the_answer_is_never_opened() {
    let scratch = Scratch::new();
    scratch.write("lib/a.jar", zip(&[class("p/A")]));
    scratch.write("lib/b.jar", zip(&[class("p/B")]));
    let opened = Opened::new(&scratch, &["lib"], 1 << 20);
    opened.model("p/A");
    let is_open = |name| {
        let descriptors = std::fs::read_dir("/proc/self/fd").unwrap().flatten();
        descriptors
            .filter_map(|fd| fd.path().read_link().ok())
            .any(|path| path == scratch.path(name))
    };
    assert_eq!([is_open("lib/a.jar"), is_open("lib/b.jar")], [true, false]);
    opened.model("p/B");
    assert!(is_open("lib/b.jar"));
}

#[test]
fn missing_broken_and_unreadable_just_now_are_three_answers() {
    let scratch = Scratch::new();
    let entries = [class("p/A"), stored("p/Cut.class", b"\xca\xfe\xba\xbe")];
    scratch.write("a.jar", zip(&entries));
    scratch.write("outside/Secret.class", ClassFile::new("Secret").bytes());
    scratch.write("classes/p/resource", "");
    let opened = Opened::new(&scratch, &["a.jar", "classes"], 1 << 20);
    for name in ["p/Gone", "../outside/Secret", scratch.path("outside/Secret").to_str().unwrap()] {
        assert!(matches!(opened.find(name), Ok(Lookup::Missing)), "{name}");
    }
    assert!(
        matches!(opened.find("p/Cut"), Ok(Lookup::Broken(cause)) if cause.contains("end too early"))
    );

    // While its folder is away, the jar cannot be opened. That answer must not be kept.
    let opened = Opened::new(&scratch, &["."], 1 << 20);
    assert!(matches!(opened.find("p/Cut"), Ok(Lookup::Broken(_))));
    let away = scratch.path("").with_extension("away");
    opened.store.host.close_files();
    std::fs::rename(scratch.path(""), &away).unwrap();
    let while_away = opened.find("p/A");
    std::fs::rename(&away, scratch.path("")).unwrap();
    assert!(matches!(while_away, Err(Error::Stale)));
    assert_eq!(opened.model("p/A").name(), b"p/A");
}

#[test]
fn two_users_of_a_class_share_one_model() {
    let opened = Opened::new(&Scratch::new(), &[JDK.to_str().unwrap()], 64 << 20);
    let observer = opened.store.untracked();
    let seen_from = |package: &str, class: &str| {
        let home = opened.top.descend(package, &observer).unwrap().unwrap();
        let located = home.classes(&observer).next().unwrap().unwrap();
        let neighbours = Neighbours::new(&opened.class_path, &located, class.as_bytes(), &observer);
        neighbours.find(b"java/util/Date").unwrap().found().unwrap()
    };
    let first = seen_from("java.sql/java/sql", "java/sql/Time");
    let weight = opened.store.cache.weight();
    assert!(Arc::ptr_eq(&first, &seen_from("java.base/java/util", "java/util/Calendar")));
    assert!(Arc::ptr_eq(&first, &opened.model("java/util/Date")));
    assert!(weight > first.heap_size());
}

#[test]
fn the_models_stay_within_the_bound() {
    const BOUND: usize = 1 << 20;
    let jmod = JDK.join("jmods/java.xml.jmod");
    let opened = Opened::new(&Scratch::new(), &[jmod.to_str().unwrap()], BOUND);
    let (mut models, mut decoded) = (Vec::new(), 0);
    for path in entries(&jmod).keys() {
        if let Some(name) =
            path.strip_prefix("classes/").and_then(|path| path.strip_suffix(".class"))
        {
            let model = opened.model(name);
            decoded += model.heap_size();
            models.push(Arc::downgrade(&model));
        }
    }
    let alive: usize = models.iter().filter_map(|model| Some(model.upgrade()?.heap_size())).sum();
    assert!(decoded > 5 * BOUND && (BOUND / 2..=BOUND).contains(&alive), "{alive} of {decoded}");
}
