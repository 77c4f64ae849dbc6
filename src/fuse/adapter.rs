//! Answers the kernel's requests from the tree, so that it needs to ask as seldom as possible.

use std::ffi::OsStr;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use fuser::{
    Errno, FileAttr, FileHandle, FileType, Filesystem, FopenFlags, Generation, INodeNo, InitFlags,
    KernelConfig, LockOwner, OpenFlags, ReplyAttr, ReplyData, ReplyDirectoryPlus, ReplyEntry,
    ReplyOpen, ReplyStatfs, Request,
};

use super::access::Access;
use super::bare_listings::BareListings;
use super::push::Pusher;
use super::read_ahead::ReadAhead;
use super::watcher::Watcher;
use crate::error::{Error, Result, catch_panic};
use crate::limits;
use crate::tree::{NodeId, Stat, Tree};

const SHORT_TTL: Duration = Duration::from_secs(1);
const LONG_TTL: Duration = Duration::from_hours(365 * 24);
const BLOCK_SIZE: u32 = 4096;

/// A directory offset is the position of the node listed last, which is always above these two.
const AFTER_DOT: u64 = 1;
const AFTER_DOT_DOT: u64 = 2;

pub struct Adapter {
    tree: Arc<dyn Tree>,
    read_ahead: Arc<ReadAhead>,
    pusher: Arc<Pusher>,
    bare_listings: Arc<BareListings>,
    watcher: Arc<Watcher>,
    access: Access,
    capabilities: InitFlags,
}

fn ttl(stat: &Stat) -> &'static Duration {
    if stat.may_change { &SHORT_TTL } else { &LONG_TTL }
}

impl Adapter {
    pub fn new(
        tree: Arc<dyn Tree>,
        read_ahead: Arc<ReadAhead>,
        pusher: Arc<Pusher>,
        bare_listings: Arc<BareListings>,
        watcher: Arc<Watcher>,
        access: Access,
    ) -> Self {
        Self {
            tree,
            read_ahead,
            pusher,
            bare_listings,
            watcher,
            access,
            capabilities: InitFlags::empty(),
        }
    }

    fn node(&self, inode: INodeNo) -> NodeId {
        if inode == INodeNo::ROOT { self.tree.root() } else { NodeId(inode.0) }
    }

    fn inode(&self, node: NodeId) -> INodeNo {
        if node == self.tree.root() { INodeNo::ROOT } else { INodeNo(node.0) }
    }

    fn attributes(&self, stat: &Stat) -> FileAttr {
        let ino = self.inode(stat.id);
        let (uid, perm) = self.access.user_and_mode(stat, ino == INodeNo::ROOT);
        FileAttr {
            ino,
            size: stat.size,
            blocks: stat.size.div_ceil(512),
            atime: stat.modified,
            mtime: stat.modified,
            ctime: stat.modified,
            crtime: stat.modified,
            kind: if stat.is_directory() { FileType::Directory } else { FileType::RegularFile },
            perm,
            // For a directory, one link means that its subdirectories are not counted.
            nlink: 1,
            uid,
            gid: self.access.group,
            rdev: 0,
            blksize: BLOCK_SIZE,
            flags: 0,
        }
    }

    /// Does the work for a request about `inode`, and logs what the error number cannot say.
    fn serve<T>(
        &self,
        request: &str,
        inode: INodeNo,
        work: impl FnOnce(NodeId) -> Result<T>,
    ) -> Result<T, Errno> {
        let node = self.node(inode);
        let path = || {
            catch_panic(|| self.tree.origin(node)).unwrap_or_else(|_| format!("inode {}", inode.0))
        };
        log::debug!("{request} {}", path());
        let result = catch_panic(|| work(node));
        self.watcher.request_served();
        result.map_err(|error| match error.cause() {
            Error::Stale => Errno::ESTALE,
            Error::NotADirectory => Errno::ENOTDIR,
            Error::PermissionDenied(_) => Errno::EACCES,
            _ => {
                log::error!("{request} {}: {error}", path());
                Errno::EIO
            }
        })
    }

    /// `ENOSYS` makes the kernel skip every later open, and keep what it has cached.
    fn skip_opens(&self, capability: InitFlags, reply: ReplyOpen) {
        if self.capabilities.contains(capability) {
            reply.error(Errno::ENOSYS);
        } else {
            reply.opened(FileHandle(0), FopenFlags::FOPEN_KEEP_CACHE);
        }
    }

    /// Returns the first file in the reply that is made from a class.
    fn list(
        &self,
        directory: NodeId,
        offset: u64,
        reply: &mut ReplyDirectoryPlus,
    ) -> Result<Option<NodeId>> {
        if offset < AFTER_DOT {
            self.read_ahead.reader_entered(directory);
            // The first entries always fit.
            let _ =
                reply.add_without_attr(self.inode(directory), AFTER_DOT, FileType::Directory, ".");
        }
        if offset < AFTER_DOT_DOT {
            let parent = self.inode(self.tree.parent(directory)?);
            let _ = reply.add_without_attr(parent, AFTER_DOT_DOT, FileType::Directory, "..");
        }
        let (mut pieces, is_bare) = (Vec::new(), self.bare_listings.are_due());
        let after = (offset > AFTER_DOT_DOT).then_some(NodeId(offset));
        self.tree.list(directory, after, &mut |name, stat| {
            let is_full = if is_bare && stat.id.piece().is_some() {
                reply.add_without_attr(
                    self.inode(stat.id),
                    stat.position.0,
                    FileType::RegularFile,
                    name,
                )
            } else {
                reply.add(stat.position.0, name, ttl(stat), &self.attributes(stat), Generation(0))
            };
            pieces.extend(stat.id.piece().filter(|_| !is_full).map(|_| stat.id));
            !is_full
        })?;
        let first = pieces.first().copied();
        if !pieces.is_empty() {
            self.bare_listings.listed(self.inode(directory), is_bare);
            self.pusher.listed(directory, pieces);
        }
        Ok(first)
    }
}

impl Filesystem for Adapter {
    fn init(&mut self, _: &Request, config: &mut KernelConfig) -> io::Result<()> {
        self.capabilities = config.capabilities();
        // With the second, the kernel drops a cached listing when the directory's time moves.
        let needed = InitFlags::FUSE_DO_READDIRPLUS | InitFlags::FUSE_AUTO_INVAL_DATA;
        let wanted = needed | InitFlags::FUSE_PARALLEL_DIROPS & self.capabilities;
        config
            .add_capabilities(wanted)
            .map_err(|missing| io::Error::other(format!("the kernel lacks {missing:?}")))
    }

    fn lookup(&self, _: &Request, parent: INodeNo, name: &OsStr, reply: ReplyEntry) {
        let found = self.serve("lookup in", parent, |directory| {
            match name.to_str().map(|name| self.tree.lookup(directory, name)).transpose()?.flatten()
            {
                Some(stat) => Ok(stat),
                // Inode 0 is a "no such file" that the kernel may cache.
                None => self.tree.stat(directory).map(|stat| Stat { id: NodeId(0), ..stat }),
            }
        });
        if found.is_ok_and(|stat| stat.id.piece().is_some()) {
            self.bare_listings.file_was_looked_up(parent);
        }
        match found {
            Ok(stat) => reply.entry(ttl(&stat), &self.attributes(&stat), Generation(0)),
            Err(errno) => reply.error(errno),
        }
    }

    fn getattr(&self, _: &Request, inode: INodeNo, _: Option<FileHandle>, reply: ReplyAttr) {
        match self.serve("stat", inode, |node| self.tree.stat(node)) {
            Ok(stat) => reply.attr(ttl(&stat), &self.attributes(&stat)),
            Err(errno) => reply.error(errno),
        }
    }

    fn open(&self, _: &Request, _: INodeNo, _: OpenFlags, _: bool, reply: ReplyOpen) {
        self.skip_opens(InitFlags::FUSE_NO_OPEN_SUPPORT, reply);
    }

    fn opendir(&self, _: &Request, _: INodeNo, _: OpenFlags, reply: ReplyOpen) {
        self.skip_opens(InitFlags::FUSE_NO_OPENDIR_SUPPORT, reply);
    }

    fn read(
        &self,
        _: &Request,
        inode: INodeNo,
        _: FileHandle,
        offset: u64,
        size: u32,
        _: OpenFlags,
        _: Option<LockOwner>,
        reply: ReplyData,
    ) {
        if self.node(inode).piece().is_some() {
            self.pusher.missed();
            self.bare_listings.file_was_read();
        }
        match self.serve("read", inode, |file| self.tree.read(file, offset, size as usize)) {
            Ok(bytes) => reply.data(&bytes),
            Err(errno) => reply.error(errno),
        }
    }

    fn readdirplus(
        &self,
        _: &Request,
        inode: INodeNo,
        _: FileHandle,
        offset: u64,
        mut reply: ReplyDirectoryPlus,
    ) {
        let is_continued = offset >= AFTER_DOT_DOT;
        let listed =
            if is_continued { self.pusher.take_listed(self.node(inode)) } else { Vec::new() };
        match self.serve("list", inode, |directory| self.list(directory, offset, &mut reply)) {
            Ok(next) => {
                let reads_in_order = self.read_ahead.is_followed();
                let mut finished =
                    self.pusher.push(&*self.tree, listed, reads_in_order, || reply.ok());
                finished.retain(|file| next.is_none_or(|next| next.slot() != file.slot()));
                // Their memory is then used again. The reader need not wait while it is freed.
                finished.into_iter().for_each(|file| self.tree.release(file));
            }
            Err(errno) => reply.error(errno),
        }
    }

    fn statfs(&self, _: &Request, _: INodeNo, reply: ReplyStatfs) {
        // True totals would mean decoding every class.
        reply.statfs(0, 0, 0, 0, 0, BLOCK_SIZE, limits::NAME_LENGTH as u32, BLOCK_SIZE);
    }
}
