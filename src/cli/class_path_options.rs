//! The options of the commands that resolve names as a JVM does.

use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, ValueHint};

use crate::classpath::{JdkChoice, JvmClassPath, Resolver};
use crate::error::Result;
use crate::source::host::HostOptions;
use crate::source::{Store, open_class_paths};

/// These commands read most classes once, and the resolver keeps what it needs by itself.
const CACHE_SIZE: usize = 128 << 20;

#[derive(Args)]
pub struct ClassPathOptions {
    /// Libraries that are used to resolve names, but not shown, searched or checked
    #[arg(long, visible_alias = "cp", value_name = "PATH")]
    pub class_path: Vec<PathBuf>,
    /// The JDK used to resolve names, or none [default: JAVA_HOME, else that of the java on PATH]
    #[arg(long, value_name = "HOME", value_hint = ValueHint::DirPath)]
    pub jdk: Option<PathBuf>,
}

impl ClassPathOptions {
    pub fn jdk_choice(&self) -> JdkChoice {
        match &self.jdk {
            None => JdkChoice::Installed,
            Some(word) if word.as_os_str() == "none" => JdkChoice::None,
            Some(home) => JdkChoice::At(super::made_absolute(home)),
        }
    }

    /// Opens the sources with their class path. Multi-release jars are read as `release` reads
    /// them, or else as the JDK does.
    ///
    /// The resolver is never dropped, because the end of the process frees its classes faster.
    pub fn open(
        &self,
        sources: &[PathBuf],
        release: Option<u16>,
    ) -> Result<ManuallyDrop<Resolver>> {
        let store = Store::new(HostOptions::default(), release, CACHE_SIZE);
        let open = |store: &Arc<Store>| {
            Ok([open_class_paths(store, sources)?, open_class_paths(store, &self.class_path)?])
        };
        JvmClassPath::with_jdk(&store, &self.jdk_choice(), &store.untracked(), open)
            .map(|class_path| ManuallyDrop::new(Resolver::new(class_path)))
    }
}

// All that decides which classes a JVM loads, for the commands that have no tree.
#[derive(Args)]
pub struct JvmOptions {
    #[command(flatten)]
    class_path: ClassPathOptions,
    /// Read multi-release jars as Java N loads them [default: as the JDK does]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    release: Option<u16>,
}

impl JvmOptions {
    pub fn has_libraries(&self) -> bool {
        !self.class_path.class_path.is_empty()
    }

    pub fn open(&self, sources: &[PathBuf]) -> Result<ManuallyDrop<Resolver>> {
        self.class_path.open(sources, self.release)
    }
}
