//! Serves a tree through FUSE. Only this module names the types of `fuser`.

mod access;
mod adapter;
mod alarm;
mod bare_listings;
mod companion;
mod guard;
mod push;
mod read_ahead;
mod start_up;
mod watcher;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::thread::JoinHandle;

use fuser::{Config, MountOption, Session, SessionACL};

use crate::error::{Error, Result};
use crate::tree::Tree;
pub use access::{Access, Readers};
use adapter::Adapter;
use bare_listings::BareListings;
pub use companion::companion;
use push::Pusher;
use read_ahead::ReadAhead;
use watcher::Watcher;

/// What the mount table calls our mounts, after `fuse.`.
pub const SUBTYPE: &str = "jarfs";

#[derive(Default)]
pub struct MountOptions {
    /// What the mount table shows as the device.
    pub name: String,
    pub access: Access,
    pub no_exec: bool,
    /// SELinux contexts, by the name of their option.
    pub labels: BTreeMap<String, String>,
    /// The most bytes to decode ahead of a reader.
    pub read_ahead: u64,
}

/// A mounted tree. Dropping it unmounts.
pub struct Server {
    session: Session<Adapter>,
    threads: usize,
    tree: Arc<dyn Tree>,
    read_ahead: Arc<ReadAhead>,
    pusher: Arc<Pusher>,
    watcher: Arc<Watcher>,
}

/// Makes it safe to end the process while the server runs.
pub struct ShutdownHandle(Arc<Pusher>);

impl ShutdownHandle {
    /// Returns once no thread can be waiting in the kernel for another.
    pub fn prepare(&self) {
        self.0.stop();
    }
}

impl Server {
    /// The tree can be read from here on; requests wait until [`Self::run`].
    pub fn mount(tree: Arc<dyn Tree>, mountpoint: &Path, options: &MountOptions) -> Result<Self> {
        // Even a small machine gets several, because some requests are slow, such as the first read
        // of a large resource.
        let threads = rayon::current_num_threads().clamp(4, 16);
        start_up::check_memory(threads)?;
        let mut config = Config::default();
        config.n_threads = Some(threads);
        config.acl = match options.access.readers {
            Readers::Owner => SessionACL::Owner,
            Readers::OwnerAndRoot => SessionACL::RootAndOwner,
            Readers::Everyone => SessionACL::All,
        };
        config.mount_options = vec![
            MountOption::FSName(options.name.clone()),
            MountOption::Subtype(SUBTYPE.to_owned()),
            MountOption::RO,
            MountOption::NoSuid,
            MountOption::NoDev,
            // The kernel then checks each directory on a path, and so learns that one is stale.
            MountOption::DefaultPermissions,
        ];
        config.mount_options.extend(options.no_exec.then_some(MountOption::NoExec));
        for (kind, context) in &options.labels {
            // `fuser` refuses a comma in an option, but joins the parts with one again.
            let option = format!("{kind}=\"{context}\"");
            config
                .mount_options
                .extend(option.split(',').map(|part| MountOption::CUSTOM(part.into())));
        }

        let read_ahead = Arc::new(ReadAhead::new(Arc::clone(&tree), options.read_ahead));
        let pusher = Arc::new(Pusher::new(threads - 1));
        let watcher = Arc::new(Watcher::new()?);
        let bare_listings = Arc::new(BareListings::default());
        let adapter = Adapter::new(
            Arc::clone(&tree),
            Arc::clone(&read_ahead),
            Arc::clone(&pusher),
            Arc::clone(&bare_listings),
            Arc::clone(&watcher),
            options.access,
        );
        let session = Session::new(adapter, mountpoint, &config)?;
        bare_listings.connect(session.notifier());
        Ok(Self { session, threads, tree, read_ahead, pusher, watcher })
    }

    /// Speeds up readers that walk the tree. `connection` is the minor number of the mount's device.
    pub fn allow_pushes(&self, connection: u32) {
        self.pusher.connect(self.session.notifier(), connection);
    }

    pub fn shutdown_handle(&self) -> ShutdownHandle {
        ShutdownHandle(Arc::clone(&self.pusher))
    }

    /// Serves until the tree is unmounted. `once_serving` gets a thread of its own, and is called
    /// only after every thread of the server has started.
    pub fn run(self, once_serving: impl FnOnce() + Send + 'static) -> Result<()> {
        let Self { session, threads, tree, read_ahead, watcher, .. } = self;
        let running = Arc::clone(&read_ahead);
        let reading_ahead = spawn("read-ahead", move || running.run())?;
        let serve = || {
            let notifier = session.notifier();
            spawn("watcher", move || watcher.run(&*tree, &notifier))?;
            spawn("control", move || {
                start_up::wait_for(threads);
                once_serving();
            })?;
            session.run().map_err(|error| match error.kind() {
                std::io::ErrorKind::WouldBlock => Error::no_threads(error),
                _ => error.into(),
            })
        };
        let result = serve();
        read_ahead.stop();
        if result.is_err() {
            // Under a cap on threads, this makes room for the helper that unmounts.
            let _ = reading_ahead.join();
        }
        result
    }
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>> {
    std::thread::Builder::new().name(name.to_owned()).spawn(work).map_err(Error::no_threads)
}
