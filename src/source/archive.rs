//! An archive as a container: any zip, a jmod, or a runtime image.

use std::sync::{Arc, OnceLock};

use super::archive_names::is_archive_name;
use super::blob::Blob;
use super::container::{Container, Entry, Item, sort_and_rename};
use super::file::{File, Packing, Record};
use super::fixed::fixed;
use super::host::Observer;
use super::index::{ArchiveIndex, Child, IndexedFile};
use super::version::version_of;
use super::zip::{LOCAL_HEADER, find_directory};
use super::{image, jar, names};
use crate::error::{Error, Result};
use crate::limits;

struct Archive {
    blob: Arc<Blob>,
    name: String,
    kept: Kept,
}

/// An archive that the user named keeps its index; any other has it in a cache.
enum Kept {
    Nothing,
    Index(Arc<ArchiveIndex>),
    /// One module of a runtime image, which can find a file by itself. The index of a whole JDK takes
    /// longer to build than a class takes to decompile, so a module gets its own when it is listed.
    Module {
        image: Arc<image::Directory>,
        index: OnceLock<Arc<ArchiveIndex>>,
    },
}

/// One directory of an archive.
struct ArchiveDirectory {
    archive: Arc<Archive>,
    prefix: String,
}

/// An archive inside a source, which is not read until it is entered.
struct Nested {
    file: File,
    name: String,
}

/// Reads an archive's directory now, and keeps it.
pub(super) fn open(blob: Arc<Blob>, name: &str) -> Result<Arc<dyn Container>> {
    if image::has_magic(&blob.read_up_to(0, 4)?) {
        return open_image(blob, name);
    }
    let kept = Kept::Index(Arc::new(read_index(&blob, name)?));
    Ok(Arc::new(Archive { blob, name: name.to_owned(), kept }.root()))
}

fn open_image(blob: Arc<Blob>, name: &str) -> Result<Arc<dyn Container>> {
    let image = Arc::new(image::Directory::read(&blob)?);
    let modules = image.modules();
    let as_entry = |module: &&[u8]| {
        let mut name = String::new();
        names::push_path(&mut name, module);
        (name.as_bytes() == *module && !name.contains('/')).then_some(())?;
        let kept = Kept::Module { image: Arc::clone(&image), index: OnceLock::new() };
        let archive = Archive { blob: Arc::clone(&blob), name: name.clone(), kept };
        let directory = ArchiveDirectory { archive: Arc::new(archive), prefix: format!("{name}/") };
        Some(Entry { name, modified: blob.modified, item: Item::Directory(Arc::new(directory)) })
    };
    // Only an index of all can show a module whose name is no plain name of a directory.
    Ok(modules.iter().map(as_entry).collect::<Option<_>>().map_or_else(
        || {
            let kept = Kept::Index(Arc::new(image_index(&image, &modules, &blob)));
            Arc::new(Archive { blob: Arc::clone(&blob), name: name.to_owned(), kept }.root()) as _
        },
        fixed,
    ))
}

/// An archive whose faults show as a `.error` entry when it is entered.
pub(super) fn open_lazily(file: File, name: &str) -> Arc<dyn Container> {
    Arc::new(Nested { file, name: name.to_owned() })
}

/// The file as a directory, unless its content says that it never was an archive.
pub fn nested_archive(file: &File, name: &str) -> Result<Option<Arc<dyn Container>>> {
    let is_archive = file.magic().and_then(|magic| {
        let starts_like_one =
            [&b"PK"[..], b"JM", b"#!"].iter().any(|start| magic.starts_with(start));
        Ok(starts_like_one || find_directory(&*file.to_blob()?)?.is_some())
    });
    match is_archive {
        Ok(false) => Ok(None),
        Err(error) if !error.is_permanent() => Err(error),
        _ => Ok(Some(open_lazily(file.clone(), name))),
    }
}

/// Whether a file is an archive whose directory shows all that is in it.
pub fn opens_as_directory(file: &File, name: &str) -> Result<bool> {
    if !is_archive_name(name) {
        return Ok(false);
    }
    match (Nested { file: file.clone(), name: name.to_owned() }).root() {
        Err(cause) if cause.is_permanent() => Ok(false),
        root => root.map(|_| true),
    }
}

fn read_index(blob: &Arc<Blob>, name: &str) -> Result<ArchiveIndex> {
    let head = blob.read_up_to(0, 512)?;
    if head.get(..4).is_some_and(image::has_magic) {
        let image = image::Directory::read(blob)?;
        return Ok(image_index(&image, &image.modules(), blob));
    }
    match find_directory(blob)? {
        Some(directory) => jar::index(blob, &directory, name),
        None => Err(Error::invalid(why_no_archive(&head))),
    }
}

fn image_index(image: &image::Directory, modules: &[&[u8]], blob: &Blob) -> ArchiveIndex {
    let mut index = ArchiveIndex::default();
    let mut add = |path: &[u8], size, entry| {
        let start = index.paths.len();
        names::push_path(&mut index.paths, path);
        let (path, record) = (start..index.paths.len(), image_record(size, entry));
        if !path.is_empty() {
            index.files.push(IndexedFile { path, modified: blob.modified, record });
        }
    };
    modules.iter().for_each(|module| image.for_each_resource(module, &mut add));
    index.sort();
    index
}

fn image_record(size: u64, entry: image::ImageEntry) -> Record {
    Record { size, is_executable: false, release: 0, depth: 0, packing: Packing::Image(entry) }
}

/// The cause and the remedy, for a file that is no archive.
fn why_no_archive(head: &[u8]) -> &'static str {
    let starts_with = |prefixes: &[&[u8]]| prefixes.iter().any(|prefix| head.starts_with(prefix));
    if head.is_empty() {
        "the file is empty; build or download it again"
    } else if starts_with(&[LOCAL_HEADER, jar::JMOD_MAGIC]) {
        "the archive is truncated: its directory is missing; build or download it again"
    } else if starts_with(&[b"#!"]) {
        "it is a script with no whole archive after it; if it had one, it is truncated"
    } else if starts_with(&[b"version https://git-lfs"]) {
        "it is a Git LFS pointer, not the archive; run `git lfs pull`"
    } else if starts_with(&[b"dex\n"]) {
        "it is an Android dex file, which holds no class files; convert it to a jar first"
    } else if starts_with(&[b"\x1f\x8b"]) {
        "it is compressed with gzip; unpack it first"
    } else if head
        .strip_prefix(b"\xef\xbb\xbf")
        .unwrap_or(head)
        .trim_ascii_start()
        .starts_with(b"<")
    {
        "it is an HTML or XML page, not an archive; download it again"
    } else {
        "it is not an archive; give a jar, jmod, zip, class file, JDK or directory"
    }
}

impl Archive {
    fn root(self) -> ArchiveDirectory {
        ArchiveDirectory { archive: Arc::new(self), prefix: String::new() }
    }

    fn index(&self) -> Result<Arc<ArchiveIndex>> {
        let Self { blob, name, kept } = self;
        match kept {
            Kept::Nothing => blob
                .store
                .indexes
                .get_or_load_for(&blob.owner, blob.version, || read_index(blob, name)),
            Kept::Index(index) => Ok(Arc::clone(index)),
            Kept::Module { image, index } => {
                let build = || Arc::new(image_index(image, &[name.as_bytes()], blob));
                Ok(Arc::clone(index.get_or_init(build)))
            }
        }
    }
}

impl Container for ArchiveDirectory {
    fn list(&self, _: &Observer) -> Result<Vec<Entry>> {
        let (index, blob) = (self.archive.index()?, &self.archive.blob);
        let entries = index.children(&self.prefix).map(|(name, child)| {
            let (modified, item) = match child {
                Child::File(file) => {
                    (file.modified, Item::File(File::new(Arc::clone(blob), file.record.clone())))
                }
                Child::Directory(modified) => {
                    let prefix = [&self.prefix, name, "/"].concat();
                    let folder = Self { archive: Arc::clone(&self.archive), prefix };
                    (modified.unwrap_or(blob.modified), Item::Directory(Arc::new(folder)))
                }
            };
            Entry { name: name.to_owned(), modified, item }
        });
        Ok(sort_and_rename(entries.collect()))
    }

    fn find_file(&self, path: &str, _: &Observer) -> Result<Option<File>> {
        let path = [&self.prefix, path].concat();
        let record = match &self.archive.kept {
            Kept::Module { image, .. } => {
                image.find(&path).map(|(size, entry)| image_record(size, entry))
            }
            _ => self.archive.index()?.find(&path).map(|file| file.record.clone()),
        };
        Ok(record.map(|record| File::new(Arc::clone(&self.archive.blob), record)))
    }

    fn version(&self) -> u64 {
        version_of((self.archive.blob.version, &self.prefix))
    }
}

impl Nested {
    fn root(&self) -> Result<ArchiveDirectory> {
        let open = |file: &File| {
            let archive =
                Archive { blob: file.to_blob()?, name: self.name.clone(), kept: Kept::Nothing };
            archive.index().map(|_| archive.root())
        };
        // Measuring every archive would inflate it once more, so that waits until one fails to open.
        open(&self.file).or_else(|error: Error| {
            let real = error
                .is_permanent()
                .then(|| self.file.with_real_size(limits::NESTED_ARCHIVE_SIZE))
                .transpose()?;
            real.filter(|real| real.size() != self.file.size())
                .map_or(Err(error), |real| open(&real))
        })
    }
}

impl Container for Nested {
    fn list(&self, observer: &Observer) -> Result<Vec<Entry>> {
        match self.root().and_then(|root| root.list(observer)) {
            // A root of a class path is taken on trust, and may be no archive at all.
            Err(cause)
                if cause.is_permanent() && nested_archive(&self.file, &self.name)?.is_none() =>
            {
                Ok(Vec::new())
            }
            Err(cause) if cause.is_permanent() => {
                Ok(vec![Entry::error(&self.name, &cause, self.file.blob().modified)])
            }
            listed => listed,
        }
    }

    /// As on Java's class path, an archive that cannot be opened holds nothing.
    fn find_file(&self, path: &str, observer: &Observer) -> Result<Option<File>> {
        match self.root().and_then(|root| root.find_file(path, observer)) {
            Err(cause) if cause.is_permanent() => Ok(None),
            found => found,
        }
    }

    fn version(&self) -> u64 {
        version_of((self.file.version(), "nested"))
    }
}
