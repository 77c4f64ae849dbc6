//! A module of the JDK, and which modules a program on the class path gets.

use std::collections::{HashMap, HashSet};

use crate::classfile::attribute::{Attributes, Body};
use crate::classfile::flags::ACC_STATIC_PHASE;
use crate::classfile::pool::ClassIndex;
use crate::classfile::{Class, mutf8};

/// The bit of the attribute `ModuleResolution` that the incubator modules have.
const DO_NOT_RESOLVE_BY_DEFAULT: u16 = 0x0001;

pub struct Module {
    pub name: String,
    /// Each exported package, with the modules that may use it. With none, everyone may.
    exports: HashMap<String, Vec<String>>,
    /// All its packages, if the `module-info` lists them.
    pub(super) packages: Option<Vec<String>>,
    requires: Vec<String>,
    uses: Vec<String>,
    provides: Vec<String>,
    is_opt_in: bool,
}

impl Module {
    pub(super) fn of(module_info: &Class) -> Option<Self> {
        let module = module_info.attributes.module()?;
        let name = |index: u16| mutf8::to_string_lossy(module_info.pool.name(index));
        let class_name = |index: &ClassIndex| name(index.0);
        let exports = module.exports.iter().map(|export| {
            (name(export.package.0), export.to.iter().map(|user| name(user.0)).collect())
        });
        let at_run_time = module.requires.iter().filter(|row| row.flags & ACC_STATIC_PHASE == 0);
        let mut bodies = module_info.attributes.iter().map(|attribute| &attribute.body);
        Some(Self {
            name: name(module.name.0),
            exports: exports.collect(),
            packages: bodies.clone().find_map(|body| match body {
                Body::ModulePackages(all) => Some(all.iter().map(|index| name(index.0)).collect()),
                _ => None,
            }),
            requires: at_run_time.map(|row| name(row.module.0)).collect(),
            uses: module.uses.iter().map(class_name).collect(),
            provides: module.provides.iter().map(|row| class_name(&row.service)).collect(),
            is_opt_in: bodies.any(|body| {
                matches!(body, Body::ModuleResolution(flags) if flags & DO_NOT_RESOLVE_BY_DEFAULT != 0)
            }),
        })
    }

    /// Whether code in `user` may use a package such as `java/util`. The class path has no module.
    pub fn exports(&self, package: &[u8], user: Option<&Self>) -> bool {
        let users = str::from_utf8(package).ok().and_then(|package| self.exports.get(package));
        user.is_some_and(|user| user.name == self.name)
            || users.is_some_and(|users| {
                users.is_empty() || user.is_some_and(|user| users.contains(&user.name))
            })
    }

    /// Whether it needs `other`, or uses a service that `other` provides.
    fn brings_in(&self, other: &Self) -> bool {
        self.requires.contains(&other.name)
            || other.provides.iter().any(|service| self.uses.contains(service))
    }
}

/// The names of the modules that the JVM resolves without `--add-modules` (JEP 261): those that
/// export a package to everyone, and all that these bring in.
pub fn resolved_by_default(modules: &[&Module]) -> HashSet<String> {
    let is_root = |module: &&Module| {
        !module.is_opt_in && module.exports.values().any(|users| users.is_empty())
    };
    let (mut pending, mut others): (Vec<_>, Vec<_>) = modules.iter().copied().partition(is_root);
    let mut resolved = HashSet::new();
    while let Some(module) = pending.pop() {
        resolved.insert(module.name.clone());
        pending.extend(others.extract_if(.., |other| module.brings_in(other)));
    }
    resolved
}
