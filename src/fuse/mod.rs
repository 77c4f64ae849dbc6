//! Serves a tree through FUSE. Only this module names the types of `fuser`.

mod adapter;
mod push;
mod scout;
mod watcher;

use std::path::Path;
use std::sync::Arc;

use fuser::{Config, MountOption, Session, SessionACL};

use crate::error::Result;
use crate::tree::Tree;
use adapter::Adapter;
use push::Pusher;
use scout::Scout;
pub use watcher::Watcher;

/// What the mount table calls our mounts, after `fuse.`.
pub const SUBTYPE: &str = "jarfs";

#[derive(Default)]
pub struct MountOptions {
    /// What the mount table shows as the device.
    pub name: String,
    pub allow_other: bool,
    pub no_exec: bool,
    /// The most bytes to decode ahead of a reader.
    pub read_ahead: u64,
}

/// A mounted tree. Dropping it unmounts.
pub struct Server {
    session: Session<Adapter>,
    tree: Arc<dyn Tree>,
    scout: Arc<Scout>,
    pusher: Arc<Pusher>,
}

/// Makes it safe to end the process while the server runs.
pub struct Brake(Arc<Pusher>);

impl Brake {
    /// Returns once no thread can be waiting in the kernel for another.
    pub fn apply(&self) {
        self.0.stop();
    }
}

impl Server {
    /// The tree can be read from here on; requests wait until [`Self::run`].
    pub fn mount(tree: Arc<dyn Tree>, mountpoint: &Path, options: &MountOptions) -> Result<Self> {
        // Some wait for a slow request, such as the first read of a large resource.
        let threads = std::thread::available_parallelism().map_or(1, usize::from).clamp(4, 16);
        let mut config = Config::default();
        config.n_threads = Some(threads);
        config.acl = if options.allow_other { SessionACL::All } else { SessionACL::Owner };
        config.mount_options = vec![
            MountOption::FSName(options.name.clone()),
            MountOption::Subtype(SUBTYPE.to_owned()),
            MountOption::RO,
            MountOption::NoSuid,
            MountOption::NoDev,
            // The kernel then asks about a directory on each way through it, also a stale one.
            MountOption::DefaultPermissions,
        ];
        config.mount_options.extend(options.no_exec.then_some(MountOption::NoExec));

        let scout = Arc::new(Scout::new(Arc::clone(&tree), options.read_ahead));
        let pusher = Arc::new(Pusher::new(threads - 1));
        let adapter = Adapter::new(Arc::clone(&tree), Arc::clone(&scout), Arc::clone(&pusher));
        let session = Session::new(adapter, mountpoint, &config)?;
        pusher.connect(session.notifier());
        Ok(Self { session, tree, scout, pusher })
    }

    pub fn brake(&self) -> Brake {
        Brake(Arc::clone(&self.pusher))
    }

    /// Serves until the tree is unmounted.
    pub fn run(self, watcher: Option<Arc<Watcher>>) -> Result<()> {
        let Self { session, tree, scout, .. } = self;
        let notifier = session.notifier();
        if let Some(watcher) = watcher {
            spawn("watcher", move || watcher.run(&*tree, &notifier))?;
        }
        let running = Arc::clone(&scout);
        spawn("scout", move || running.run())?;
        let result = session.run();
        scout.stop();
        Ok(result?)
    }
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<()> {
    std::thread::Builder::new().name(name.to_owned()).spawn(work)?;
    Ok(())
}
