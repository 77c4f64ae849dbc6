//! The JDK, whose classes come before those of the class path.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::module::{Module, resolved_by_default};
use super::root::{ClassCopy, Origin, PathRoot};
use crate::classpath::models::Lookup;
use crate::classpath::roots::jdk_modules;
use crate::error::{Context, Error, Result};
use crate::source::host::Observer;
use crate::source::{Location, Source, Store, is_jdk_home, runtime_directory};

pub(super) const OBJECT_FILE: &str = "java/lang/Object.class";

/// Java N writes class files of this major version plus N.
pub const MAJOR_VERSION_OFFSET: u16 = 44;

pub struct Jdk {
    /// The version of Java, such as 17.
    pub release: u16,
    pub home: PathBuf,
    pub is_source: bool,
    by_package: HashMap<String, Arc<PathRoot>>,
    /// Before Java 9 the JDK owns no package, and is only searched first.
    without_module: Vec<Arc<PathRoot>>,
}

/// The value of `--jdk`.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum JdkChoice {
    /// `JAVA_HOME`, or else that of the `java` on `PATH`.
    #[default]
    Installed,
    At(PathBuf),
    None,
}

impl JdkChoice {
    /// Reports a wrong `--jdk` before any work starts. Opening a JDK takes longer than a whole call
    /// that turns out not to need it, so a directory that looks like one passes unopened.
    pub fn check(&self, store: &Arc<Store>) -> Result<()> {
        let observer = store.untracked();
        match self {
            Self::At(home) if !is_jdk_home(store, home, &observer) => {
                self.open(store, &observer).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Fails if `--jdk` or `JAVA_HOME` names no JDK. If neither is given, and `PATH` leads to none
    /// either, the answer is `None`.
    pub fn open(&self, store: &Arc<Store>, observer: &Observer) -> Result<Option<Jdk>> {
        let java_home = env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
        let (named_by, home) = match (self, &java_home) {
            (Self::None, _) => return Ok(None),
            (Self::At(home), _) => ("--jdk", home.as_path()),
            (Self::Installed, Some(home)) => ("JAVA_HOME", home.as_ref()),
            // A version manager's `java` is a script that lies in no JDK.
            (Self::Installed, None) => {
                let home = home_of_java_on_path(observer);
                return Ok(home.and_then(|home| Jdk::at(store, &home, observer).ok()));
            }
        };
        Jdk::at(store, home, observer).map(Some).context(named_by)
    }
}

fn home_of_java_on_path(observer: &Observer) -> Option<PathBuf> {
    let java = env::split_paths(&env::var_os("PATH")?).find_map(|directory| {
        let java = std::path::absolute(directory.join("java")).ok()?;
        observer.find(Path::new("/"), java).ok().filter(|found| found.metadata.is_file())
    })?;
    java.real.ancestors().nth(2).map(Path::to_owned)
}

impl Jdk {
    fn at(store: &Arc<Store>, home: &Path, observer: &Observer) -> Result<Self> {
        let no_jdk = || {
            Error::invalid(
                "there is no JDK here; name the home of one with --jdk, or give --jdk none",
            )
            .with_context(home.display())
        };
        let runtime = runtime_directory(&std::path::absolute(home)?, observer);
        let source = Source::find(store, &runtime, observer).ok_or_else(no_jdk)??;
        let top = Location::top(Arc::clone(&source) as _, &[]);
        let locations = jdk_modules(&top, &top.entries(observer)?).unwrap_or_else(|| vec![top]);
        let root = |location| Arc::new(PathRoot::new(location, Origin::Jdk, Arc::clone(&source)));
        let roots: Vec<_> = locations.into_iter().map(root).collect();
        Self::of(&roots, observer)?.ok_or_else(no_jdk)
    }

    /// Makes these roots the JDK, if they have a `java.lang.Object`.
    pub(super) fn of(roots: &[Arc<PathRoot>], observer: &Observer) -> Result<Option<Self>> {
        let object = roots.iter().find_map(|root| root.find(OBJECT_FILE, observer).transpose());
        let Some(ClassCopy { root, file }) = object.transpose()? else { return Ok(None) };
        let Some(object) = Lookup::of(Some(file))?.found() else { return Ok(None) };
        for root in roots {
            let info =
                Lookup::of(root.location.container.find_file("module-info.class", observer)?)?;
            root.part_of_jdk.get_or_init(|| info.found().and_then(|info| Module::of(&info)));
        }
        let modules: Vec<_> = roots.iter().filter_map(|root| root.module()).collect();
        let resolved = resolved_by_default(&modules);
        let mut jdk = Self {
            release: object.major_version.saturating_sub(MAJOR_VERSION_OFFSET),
            home: root.source.path().to_owned(),
            is_source: root.origin == Origin::Source,
            by_package: HashMap::default(),
            without_module: Vec::new(),
        };
        for root in roots {
            match root.module() {
                None => jdk.without_module.push(Arc::clone(root)),
                // A JDK that is a source gets all its modules, since the classes of each are shown.
                Some(module)
                    if root.origin == Origin::Source || resolved.contains(&module.name) =>
                {
                    let packages = module.packages.clone();
                    for package in packages.map_or_else(|| packages_in(root, observer), Ok)? {
                        jdk.by_package.insert(package, Arc::clone(root));
                    }
                }
                Some(_) => {}
            }
        }
        Ok(Some(jdk))
    }

    /// Whether the JVM looks for the class at `path` in the JDK alone. No other loader may define
    /// a class below `java`.
    pub(super) fn owns(&self, path: &str) -> bool {
        path.starts_with("java/") || self.module_for(path).is_some()
    }

    fn module_for(&self, path: &str) -> Option<&Arc<PathRoot>> {
        self.by_package.get(path.rsplit_once('/')?.0)
    }

    pub(super) fn find(&self, path: &str, observer: &Observer) -> Result<Option<ClassCopy>> {
        let mut roots = self.module_for(path).into_iter().chain(&self.without_module);
        roots.find_map(|root| root.find(path, observer).transpose()).transpose()
    }
}

fn packages_in(root: &PathRoot, observer: &Observer) -> Result<Vec<String>> {
    let classes = root.list(&[], observer)?.classes;
    let names = classes.iter().filter_map(|class| root.class_name(class));
    let mut packages: Vec<_> =
        names.filter_map(|name| Some(name.rsplit_once('/')?.0.to_owned())).collect();
    packages.dedup();
    Ok(packages)
}
