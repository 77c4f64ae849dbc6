//! The options of the commands that resolve names as a JVM does.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, ValueHint};

use crate::classpath::{JdkChoice, JvmClassPath, Resolver};
use crate::error::Result;
use crate::source::host::HostOptions;
use crate::source::{Source, Store, open_class_path};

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
            Some(home) => JdkChoice::At(home.clone()),
        }
    }

    /// Opens the sources with their class path. Multi-release jars are read as `release` reads
    /// them, or else as the JDK does.
    pub fn open(&self, sources: &[PathBuf], release: Option<u16>) -> Result<Resolver> {
        let new_store = |of_jdk| {
            Store::with_default_release(HostOptions::default(), release, of_jdk, CACHE_SIZE)
        };
        let of_jdk = new_store(None);
        let observer = of_jdk.untracked();
        let jdk = self.jdk_choice().open(&of_jdk, &observer);
        let store = new_store(jdk.iter().flatten().map(|jdk| jdk.release).next());
        let open_all = |spellings: &[PathBuf]| -> Result<Vec<_>> {
            let opened = spellings.iter().map(|spelling| open_class_path(&store, spelling));
            Ok(opened.collect::<Result<Vec<_>>>()?.concat())
        };
        let (sources, libraries) = (open_all(sources)?, open_all(&self.class_path)?);
        let mut class_path = JvmClassPath::new(&store, &sources, &libraries, &observer)?;
        class_path.jdk = match class_path.own_jdk()? {
            None => jdk?,
            Some(own) => {
                self.warn_of_own_jdk(&own.home);
                if release.is_none() && store.release != Some(own.release) {
                    let store = new_store(Some(own.release));
                    let [sources, libraries] =
                        [sources, libraries].map(|all| in_store(&store, &all));
                    class_path = JvmClassPath::new(&store, &sources, &libraries, &observer)?;
                    class_path.own_jdk()?
                } else {
                    Some(own)
                }
            }
        };
        Ok(Resolver::new(class_path))
    }

    fn warn_of_own_jdk(&self, source: &Path) {
        if self.jdk.is_some() {
            log::warn!("--jdk has no effect: {} has its own java.lang.Object", source.display());
        }
    }
}

fn in_store(store: &Arc<Store>, sources: &[Arc<Source>]) -> Vec<Arc<Source>> {
    sources.iter().map(|source| source.in_store(store)).collect()
}
