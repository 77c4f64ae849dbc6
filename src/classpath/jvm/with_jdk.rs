//! Opens a class path together with its JDK, whose version decides how its jars are read.

use std::sync::Arc;

use super::{JdkChoice, JvmClassPath};
use crate::error::Result;
use crate::source::host::Observer;
use crate::source::{Source, Store};

/// The sources, and then the libraries.
pub type SourcesAndLibraries = [Vec<Arc<Source>>; 2];

impl JvmClassPath {
    /// `open` opens the entries in a store that reads multi-release jars as the JDK does. A source
    /// that has its own `java.lang.Object` is the JDK, whatever the `choice`.
    pub fn with_jdk(
        store: &Arc<Store>,
        choice: &JdkChoice,
        observer: &Observer,
        open: impl FnOnce(&Arc<Store>) -> Result<SourcesAndLibraries>,
    ) -> Result<Self> {
        let chosen = choice.open(store, observer);
        let store =
            store.with_default_release(chosen.iter().flatten().map(|jdk| jdk.release).next());
        let [sources, libraries] = open(&store)?;
        let class_path = Self::new(&store, &sources, &libraries, observer)?;
        let Some(own) = class_path.own_jdk()? else {
            return Ok(Self { jdk: chosen?, ..class_path });
        };
        if *choice != JdkChoice::Installed {
            log::warn!("--jdk has no effect: {} has its own java.lang.Object", own.home.display());
        }
        let own_store = store.with_default_release(Some(own.release));
        if Arc::ptr_eq(&own_store, &store) {
            return Ok(Self { jdk: Some(own), ..class_path });
        }
        let [sources, libraries] =
            [sources, libraries].map(|all| Source::all_in_store(&all, &own_store));
        let class_path = Self::new(&own_store, &sources, &libraries, observer)?;
        Ok(Self { jdk: class_path.own_jdk()?, ..class_path })
    }
}
