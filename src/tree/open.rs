//! From the paths and options of a command to its tree.

use std::path::PathBuf;
use std::sync::Arc;

use super::changes::{Changes, Purpose, Selection};
use super::class_tree::ClassTree;
use super::reloading::ReloadingTree;
use super::{Progress, Tree, TreeWithTags};
use crate::classpath::{JdkChoice, MergedClassPath};
use crate::error::{Error, Result};
use crate::java_sources::JavaSources;
use crate::link::FollowedClassPath;
use crate::source::host::{HostOptions, Observer};
use crate::source::{Location, Source, Store, open_class_path, open_class_paths, top_of};
use crate::view::{self, Fallbacks, Renderer, SourcesOption};

#[derive(Clone)]
pub struct Options {
    pub rendering: view::Options,
    pub changes: bool,
    pub merge: bool,
    pub release: Option<u16>,
    pub cache_size: usize,
    /// What `--class-path` names.
    pub libraries: Vec<PathBuf>,
    pub jdk: JdkChoice,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            rendering: view::Options::default(),
            changes: false,
            merge: false,
            release: None,
            cache_size: 256 << 20,
            libraries: Vec::new(),
            jdk: JdkChoice::Installed,
        }
    }
}

/// Everything that the user named, opened once. A pipe could not be opened again.
pub struct Inputs {
    store: Arc<Store>,
    /// For each argument, the sources that it stands for.
    arguments: Vec<Vec<Arc<Source>>>,
    libraries: Vec<Arc<Source>>,
    java_sources: Option<Arc<JavaSources>>,
    options: Options,
    pub fallbacks: Arc<Fallbacks>,
}

impl Inputs {
    /// Fails, with the path and the cause, unless every source can be shown.
    pub fn open(paths: &[PathBuf], mut options: Options, host: HostOptions) -> Result<Self> {
        options.rendering.drop_ignored();
        if options.changes && std::mem::take(&mut options.rendering.tags) {
            log::warn!(
                "--show tags has no effect in a comparison, which has only the files that differ"
            );
        }
        let rendering = &mut options.rendering;
        if options.changes
            && rendering.view.shows_source_files()
            && let SourcesOption::At(_) = rendering.sources
        {
            rendering.sources = SourcesOption::None;
            log::warn!(
                "--sources=PATH has no effect in a comparison of Java, as both sides would show the \
                 same text; --sources alone finds those beside each jar"
            );
        }
        let store = Store::new(host, options.release, options.cache_size);
        let arguments =
            paths.iter().map(|path| open_class_path(&store, path)).collect::<Result<_>>()?;
        let libraries = open_class_paths(&store, &options.libraries)?;
        options.jdk.check(&store)?;
        let java_sources = match &options.rendering.sources {
            SourcesOption::None => None,
            SourcesOption::Find => Some(JavaSources::open(&store, None)?),
            SourcesOption::At(path) => Some(JavaSources::open(&store, Some(path))?),
        };
        let (java_sources, fallbacks) = (java_sources.map(Arc::new), Arc::default());
        Ok(Self { store, arguments, libraries, java_sources, options, fallbacks })
    }

    /// For a call in which only `--show` could need the libraries or the JDK.
    pub fn warn_if_no_name_is_resolved(&self) {
        let Options { rendering, libraries, jdk, .. } = &self.options;
        let given =
            [("--class-path", !libraries.is_empty()), ("--jdk", *jdk != JdkChoice::Installed)];
        for (name, is_given) in given {
            if is_given && !rendering.refs && !rendering.tags && !rendering.decompiles() {
                log::warn!(
                    "{name} has no effect: nothing in this call resolves a name, as --show refs would"
                );
            }
        }
    }

    /// The tree that the options ask for.
    pub fn into_tree(self, progress: Progress) -> Result<Arc<dyn Tree>> {
        self.warn_if_no_name_is_resolved();
        if !self.options.changes {
            let tree = Arc::new(self.class_tree()?);
            return Ok(if self.options.rendering.tags {
                Arc::new(TreeWithTags::new(tree))
            } else {
                tree
            });
        }
        let store = Arc::clone(&self.store);
        let compare = move |observer: &Observer, progress: Progress| {
            Ok(Arc::new(self.changes_seen_by(
                observer,
                &Selection::default(),
                Purpose::Files,
                progress,
            )?) as _)
        };
        Ok(Arc::new(ReloadingTree::new(store, Box::new(compare), progress)?))
    }

    /// All sources in one tree, which follows them if the host does.
    pub fn class_tree(&self) -> Result<ClassTree> {
        self.tree_of(
            &self.arguments.concat(),
            self.options.merge,
            &self.store.untracked(),
            self.store.host.follows(),
        )
    }

    /// What differs between the two sources now.
    pub fn changes(
        &self,
        selection: &Selection,
        purpose: Purpose,
        progress: Progress,
    ) -> Result<Changes> {
        self.changes_seen_by(&self.store.untracked(), selection, purpose, progress)
    }

    /// A comparison holds for one state of the sources, all of which `observer` gets to see.
    fn changes_seen_by(
        &self,
        observer: &Observer,
        selection: &Selection,
        purpose: Purpose,
        progress: Progress,
    ) -> Result<Changes> {
        let [old, new] = &self.arguments[..] else {
            return Err(Error::Refused("--changes takes two sources, OLD and NEW".into()));
        };
        let has_modules =
            |side: &[Arc<Source>]| side.iter().any(|source| source.has_modules(observer));
        let merges = self.options.merge || has_modules(old) != has_modules(new);
        let side = |sources| self.tree_of(sources, merges, observer, false);
        Changes::new([side(old)?, side(new)?], selection, purpose, progress)
    }

    fn tree_of(
        &self,
        sources: &[Arc<Source>],
        merges: bool,
        observer: &Observer,
        follows: bool,
    ) -> Result<ClassTree> {
        let (container, modified) = top_of(sources, observer);
        let container = if merges { MergedClassPath::of(container) } else { container };
        let top = Location::top(container, &self.options.rendering.class_extensions());
        if let Some(java_sources) = &self.java_sources {
            java_sources.warn_if_missing(&top)?;
        }
        let entries = [sources.to_vec(), self.libraries.clone()];
        let linked = FollowedClassPath::new(&self.store, entries, self.options.jdk.clone());
        let renderer = Renderer::new(
            &top,
            self.options.rendering.clone(),
            linked,
            self.java_sources.clone(),
            Arc::clone(&self.fallbacks),
        );
        Ok(ClassTree::new(&self.store, top, modified, renderer, observer, follows))
    }
}
