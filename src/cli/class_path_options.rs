//! The options of the commands that resolve names as a JVM does.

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
            Some(home) => JdkChoice::At(super::lasting(home)),
        }
    }

    /// Opens the sources with their class path. Multi-release jars are read as `release` reads
    /// them, or else as the JDK does.
    pub fn open(&self, sources: &[PathBuf], release: Option<u16>) -> Result<Resolver> {
        let store = Store::new(HostOptions::default(), release, CACHE_SIZE);
        let open = |store: &Arc<Store>| {
            Ok([open_class_paths(store, sources)?, open_class_paths(store, &self.class_path)?])
        };
        JvmClassPath::with_jdk(&store, &self.jdk_choice(), &store.untracked(), open)
            .map(Resolver::new)
    }
}
