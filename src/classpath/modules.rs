//! What the module at a root exports, and which other modules belong to the same JDK.

use std::collections::HashSet;
use std::sync::Arc;

use super::models::Lookup;
use super::roots::jdk_modules;
use crate::classfile::attribute::Attributes;
use crate::classfile::{Class, mutf8};
use crate::error::Result;
use crate::source::host::{Followed, Observer};
use crate::source::{Container, Location};

/// The packages below one root that everyone may use.
#[derive(Default)]
pub struct Exports {
    pub is_module: bool,
    pub packages: HashSet<String>,
}

impl Exports {
    pub fn of(root: &Location, observer: &Observer) -> Result<Arc<Self>> {
        let known = root.attachment::<Followed<Arc<Self>>>();
        known.get(observer, |observer, _| Self::read(&root.container, observer).map(Arc::new))
    }

    /// A merged root shows only one `module-info`, but each of its layers has its own.
    fn read(root: &Arc<dyn Container>, observer: &Observer) -> Result<Self> {
        let (mut exports, mut plain_jars) = (Self::default(), Vec::new());
        for layer in leaves(root, observer) {
            let layer = Location::top(layer, &[]);
            let class = module_info(&layer, observer)?;
            match class.as_ref().and_then(|class| Some((class, class.attributes.module()?))) {
                Some((class, module)) => {
                    let names = module.exported().map(|package| class.pool.name(package));
                    exports.packages.extend(names.map(mutf8::to_string_lossy));
                    exports.is_module = true;
                }
                None => plain_jars.push(layer),
            }
        }
        for jar in plain_jars.iter().filter(|_| exports.is_module) {
            for located in jar.walk(observer, |named| named.entry.is_directory()) {
                let located = located?;
                if !located.named.entry.is_directory() {
                    exports.packages.insert(located.location.path.trim_end_matches('/').to_owned());
                }
            }
        }
        Ok(exports)
    }
}

/// The containers that `container` merges, at any depth, or itself if it merges none.
fn leaves(container: &Arc<dyn Container>, observer: &Observer) -> Vec<Arc<dyn Container>> {
    match container.layers(observer).as_slice() {
        [] => vec![Arc::clone(container)],
        layers => layers.iter().flat_map(|layer| leaves(layer, observer)).collect(),
    }
}

/// A library that also runs on Java 8 keeps its `module-info` in `META-INF/versions`.
fn module_info(root: &Arc<Location>, observer: &Observer) -> Result<Option<Arc<Class>>> {
    let read = |container: &Arc<dyn Container>| {
        Ok(Lookup::of(container.find_file("module-info.class", observer)?)?.found())
    };
    if let Some(class) = read(&root.container)? {
        return Ok(Some(class));
    }
    let Some(versions) = root.descend("META-INF/versions", observer)? else { return Ok(None) };
    let mut versions = versions.container.list(observer)?;
    versions.sort_by_key(|version| version.name.parse::<u16>().ok());
    let mut newest_first = versions.iter().rev().filter_map(|version| version.container());
    newest_first.find_map(|version| read(version).transpose()).transpose()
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
