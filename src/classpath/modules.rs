//! Which module a class belongs to, and what that module lets other code do with it.

use std::collections::HashSet;
use std::sync::Arc;

use super::models::Lookup;
use super::roots::jdk_modules;
use crate::classfile::attribute::{Attributes, Body};
use crate::classfile::pool::PackageIndex;
use crate::classfile::{Class, mutf8};
use crate::error::Result;
use crate::source::host::{Followed, Observer};
use crate::source::{Container, File, Location, Manifest, VERSIONS};

/// What a package's module lets other code do with the package.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exposure {
    /// It is exported to everyone, or it is in no module.
    Exported,
    /// It is not exported to everyone, but it works on a class path.
    Unexported,
    /// A JDK does not export it, and a JDK is never on a class path.
    Internal,
}

/// The modules at one root. A merged root shows one `module-info`, but each layer has its own.
pub struct Modules {
    layers: Vec<(Arc<dyn Container>, Option<Module>)>,
    /// The packages that any of them exports to everyone.
    exported: HashSet<String>,
}

struct Module {
    /// All its packages, if its `module-info` lists them.
    packages: Option<HashSet<String>>,
    is_in_jdk: bool,
}

impl Modules {
    pub fn at(root: &Location, observer: &Observer) -> Result<Arc<Self>> {
        let known = root.attachment::<Followed<Arc<Self>>>();
        known.get(observer, |observer, _| Self::read(&root.container, observer).map(Arc::new))
    }

    fn read(root: &Arc<dyn Container>, observer: &Observer) -> Result<Self> {
        let mut modules = Self { layers: Vec::new(), exported: HashSet::new() };
        for layer in leaves(root, observer) {
            let module = modules.add(&Location::top(Arc::clone(&layer), &[]), observer)?;
            modules.layers.push((layer, module));
        }
        Ok(modules)
    }

    /// Adds the exports of the jar at `top`, if it is a module.
    fn add(&mut self, top: &Arc<Location>, observer: &Observer) -> Result<Option<Module>> {
        let Some(file) = module_info(top, observer)? else { return Ok(None) };
        let is_linked = file.is_linked();
        let Some(class) = Lookup::of(Some(file))?.found() else { return Ok(None) };
        let Some(module) = class.attributes.module() else { return Ok(None) };
        let name = mutf8::to_string_lossy(class.pool.name(module.name));
        let package_name = |package: PackageIndex| mutf8::to_string_lossy(class.pool.name(package));
        let exported: Vec<_> = module.exported().map(package_name).collect();
        let is_in_jdk = is_linked || is_of_jdk(&name, &class);
        if !is_in_jdk && is_shaded_in(top, &name, &exported, observer)? {
            return Ok(None);
        }
        self.exported.extend(exported);
        let packages = class.attributes.iter().find_map(|attribute| match &attribute.body {
            Body::ModulePackages(packages) => {
                Some(packages.iter().copied().map(package_name).collect())
            }
            _ => None,
        });
        Ok(Some(Module { packages, is_in_jdk }))
    }

    pub fn is_empty(&self) -> bool {
        self.layers.iter().all(|(_, module)| module.is_none())
    }

    pub fn exports(&self, package: &str) -> bool {
        self.exported.contains(package)
    }

    /// The exposure of the class at `path`, whose package no module here exports.
    pub fn exposure_of_unexported(
        &self,
        package: &str,
        path: &str,
        observer: &Observer,
    ) -> Result<Exposure> {
        for (container, module) in &self.layers {
            if self.layers.len() == 1 || container.find_file(path, observer)?.is_some() {
                return Ok(module
                    .as_ref()
                    .map_or(Exposure::Exported, |module| module.exposure_of_unexported(package)));
            }
        }
        Ok(Exposure::Exported)
    }
}

impl Module {
    fn exposure_of_unexported(&self, package: &str) -> Exposure {
        match &self.packages {
            _ if self.is_in_jdk => Exposure::Internal,
            // The package was put into the jar beside the module, as shading does.
            Some(packages) if !packages.contains(package) => Exposure::Exported,
            _ => Exposure::Unexported,
        }
    }
}

/// Libraries such as `java.xml.bind` have a JDK's name too, but were not built for one platform.
fn is_of_jdk(name: &str, module_info: &Class) -> bool {
    let has_target = module_info
        .attributes
        .iter()
        .any(|attribute| matches!(attribute.body, Body::ModuleTarget(_)));
    name == "java.base" || has_target && (name.starts_with("java.") || name.starts_with("jdk."))
}

/// Whether a `module-info` was copied into the jar along with a dependency. The jar then calls
/// itself something else, or has moved a package that the module exports.
fn is_shaded_in(
    top: &Arc<Location>,
    name: &str,
    exported: &[String],
    observer: &Observer,
) -> Result<bool> {
    let manifest = Manifest::of(&*top.container, observer)?;
    if manifest.value("Automatic-Module-Name").is_some_and(|own| own.trim() != name) {
        return Ok(true);
    }
    let mut missing: HashSet<_> = exported.iter().map(String::as_str).collect();
    for located in top.walk(observer, |named| named.entry.is_directory()) {
        if missing.is_empty() {
            break;
        }
        let located = located?;
        if !located.named.entry.is_directory() {
            let path = located.location.path.trim_end_matches('/');
            let versioned = path.strip_prefix(VERSIONS).and_then(|rest| rest.split_once('/'));
            missing.remove(versioned.map_or(path, |(_, package)| package));
        }
    }
    Ok(!missing.is_empty())
}

/// The containers that `container` merges, at any depth, or itself if it merges none.
fn leaves(container: &Arc<dyn Container>, observer: &Observer) -> Vec<Arc<dyn Container>> {
    match container.layers(observer).as_slice() {
        [] => vec![Arc::clone(container)],
        layers => layers.iter().flat_map(|layer| leaves(layer, observer)).collect(),
    }
}

/// The `module-info` that the JVM would use. A library that also runs on Java 8 keeps it in
/// `META-INF/versions`, which counts only in a multi-release jar.
fn module_info(top: &Arc<Location>, observer: &Observer) -> Result<Option<File>> {
    const NAME: &str = "module-info.class";
    if Manifest::of(&*top.container, observer)?.is_multi_release()
        && let Some(versions) = top.descend(VERSIONS, observer)?
    {
        let entries = versions.container.list(observer)?;
        let mut releases: Vec<u16> =
            entries.iter().filter_map(|entry| entry.name.parse().ok()).collect();
        releases.sort_unstable();
        for release in releases.into_iter().rev() {
            if let Some(file) =
                versions.container.find_file(&format!("{release}/{NAME}"), observer)?
            {
                return Ok(Some(file));
            }
        }
    }
    top.container.find_file(NAME, observer)
}

/// All modules of the JDK that `root` is a module of. It is empty for any other root.
pub fn modules_beside(root: &Location, observer: &Observer) -> Result<Arc<[Arc<Location>]>> {
    let Some(top) = &root.parent else { return Ok(Arc::default()) };
    top.attachment::<Followed<Arc<[Arc<Location>]>>>().get(observer, |observer, _| {
        // `top` will own these, so they must not be its children, which would own it in turn.
        let copy = Location::top(Arc::clone(&top.container), &[]);
        Ok(jdk_modules(&copy, &copy.entries(observer)?).unwrap_or_default().into())
    })
}
