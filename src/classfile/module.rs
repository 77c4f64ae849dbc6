//! The `Module` attribute (JVMS 4.7.25), and the hashes that `jmod` records.

use super::flags::ACC_TRANSITIVE;
use super::pool::{ClassIndex, ModuleIndex, OptionalUtf8, PackageIndex, Utf8Index};

layout! {
    struct Module {
        name: ModuleIndex,
        flags: u16,
        version: OptionalUtf8,
        requires: Vec<Requires>,
        exports: Vec<PackageDirective>,
        opens: Vec<PackageDirective>,
        uses: Vec<ClassIndex>,
        provides: Vec<Provides>,
    }

    struct Requires { module: ModuleIndex, flags: u16, version: OptionalUtf8 }

    /// `exports` or `opens`; to everyone if `to` is empty.
    struct PackageDirective { package: PackageIndex, flags: u16, to: Vec<ModuleIndex> }

    struct Provides { service: ClassIndex, with: Vec<ClassIndex> }

    struct ModuleHashes { algorithm: Utf8Index, hashes: Vec<ModuleHash> }

    struct ModuleHash { module: ModuleIndex, hash: Vec<u8> }
}

impl Module {
    /// The packages that everyone may use.
    pub fn exported(&self) -> impl Iterator<Item = PackageIndex> {
        self.exports.iter().filter(|export| export.to.is_empty()).map(|export| export.package)
    }

    /// The modules that one which requires this one gets too.
    pub fn passed_on(&self) -> impl Iterator<Item = &Requires> {
        self.requires.iter().filter(|requires| requires.flags & ACC_TRANSITIVE != 0)
    }
}
