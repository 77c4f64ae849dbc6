//! From a class file to its model, through a cache that all users of the class share.

use std::sync::Arc;

use crate::cache::Weigh;
use crate::classfile::{self, Class, mutf8};
use crate::error::{Error, Result};
use crate::limits;
use crate::source::{Content, File};

type Decode = fn(&[u8]) -> classfile::Result<Class>;

/// What a name stands for. Each of these answers holds until the source changes.
#[derive(Clone)]
pub enum Lookup {
    Found(Arc<Class>),
    Missing,
    /// There is a file, but it cannot be read or decoded. This is the cause.
    Broken(Arc<str>),
}

impl Lookup {
    pub(super) fn of(file: Option<File>) -> Result<Self> {
        file.map_or(Ok(Self::Missing), |file| declarations_of(&file, None))
    }

    fn of_decoded(decoded: Result<Class>) -> Result<Self> {
        match decoded {
            Ok(class) => Ok(Self::Found(Arc::new(class))),
            Err(cause) if cause.is_permanent() => Ok(Self::Broken(cause.to_string().into())),
            Err(error) => Err(error),
        }
    }

    /// For the class that is being shown, whose fault is an error and not just an answer.
    pub fn unless_broken(self) -> Result<Option<Arc<Class>>> {
        match self {
            Self::Broken(cause) => Err(Error::invalid(&*cause)),
            other => Ok(other.found()),
        }
    }

    pub fn found(self) -> Option<Arc<Class>> {
        match self {
            Self::Found(class) => Some(class),
            Self::Missing | Self::Broken(_) => None,
        }
    }
}

impl Weigh for Lookup {
    fn weight(&self) -> usize {
        match self {
            Self::Found(class) => class.heap_size(),
            Self::Missing => 0,
            Self::Broken(cause) => cause.len(),
        }
    }
}

/// The path of a class's file below its root.
pub(super) fn path_of(internal_name: &[u8]) -> String {
    mutf8::to_string_lossy(internal_name) + ".class"
}

/// Whether a file that is named like a class is one. A truncated or unreadable file counts, so that
/// its fault is reported.
pub fn is_class(file: &File) -> Result<bool> {
    match (!file.is_linked()).then(|| file.magic()) {
        Some(Ok(head)) => Ok(classfile::MAGIC.starts_with(&head)),
        Some(Err(error)) if !error.is_permanent() => Err(error),
        _ => Ok(true),
    }
}

/// The bytes of a class. Where its zip records a wrong size, Java's own class loaders read that
/// many bytes, and others read to the end of the data. This gives whichever is a class.
pub fn read_class(file: &File) -> Result<Content> {
    let read = |file: &File| file.read("a class", limits::CLASS_SIZE);
    let recorded = read(file);
    if recorded
        .as_ref()
        .map_or_else(|error| !error.is_permanent(), |content| content.crc_mismatch.is_none())
    {
        return recorded;
    }
    let real = file.with_real_size(limits::CLASS_SIZE as u64)?;
    match recorded {
        _ if real.size() == file.size() => recorded,
        Ok(mut start) if Class::decode(&start.bytes).is_ok() => {
            // The checksum may be that of all the data.
            if read(&real).is_ok_and(|all| all.crc_mismatch.is_none()) {
                start.crc_mismatch = None;
            }
            Ok(start)
        }
        _ if real.size() > limits::CLASS_SIZE as u64 => {
            Err(Error::invalid(limits::exceeded_size("the class", limits::CLASS_SIZE as u64)))
        }
        _ => read(&real),
    }
}

/// Decodes a class that will be sorted or searched.
pub fn decode_bounded(bytes: &[u8]) -> classfile::Result<Class> {
    bounded(Class::decode, bytes)
}

/// Sorting and searching take time in proportion to the text that a class refers to, which can be
/// far more than its size.
pub fn bounded(decode: Decode, bytes: &[u8]) -> classfile::Result<Class> {
    let class = decode(bytes)?;
    if class.refers_to_more_than(limits::TEXT_SIZE, bytes.len()) {
        return Err(classfile::Error::text_too_long());
    }
    Ok(class)
}

/// The shared model of a class file. A caller that has already read the bytes passes them in.
pub fn model_of(file: &File, bytes: Option<&[u8]>) -> Result<Lookup> {
    shared(file, file.version(), bytes, Class::decode)
}

/// Like [`model_of`], but without the code of its methods, which makes it far smaller.
pub fn declarations_of(file: &File, bytes: Option<&[u8]>) -> Result<Lookup> {
    shared(file, !file.version(), bytes, Class::decode_declarations)
}

/// The model of a class file for a caller that needs it only once. Models with code would fill the
/// cache, and freeing them much later, on another thread, takes longer than decoding them.
pub fn unshared_model_of(file: &File) -> Result<Lookup> {
    Lookup::of_decoded(read_class(file).and_then(|content| {
        let class = decode_bounded(&content.bytes)?;
        if content.crc_mismatch.is_none() {
            file.cached(file.version(), || Ok(Sound))?;
        }
        Ok(class)
    }))
}

/// In the cache, it marks a class file that has been read and decoded without a fault.
struct Sound;

impl Weigh for Sound {
    fn weight(&self) -> usize {
        0
    }
}

/// Whether [`unshared_model_of`] has recently found no fault in this class file.
pub fn is_known_to_be_sound(file: &File) -> bool {
    file.is_cached::<Sound>(file.version())
}

/// A model depends on no other, so loading cannot deadlock, even if classes refer to each other.
fn shared(file: &File, key: u64, bytes: Option<&[u8]>, decode: Decode) -> Result<Lookup> {
    file.cached(key, || load(file, bytes, decode)).map(|lookup| Lookup::clone(&lookup))
}

fn load(file: &File, bytes: Option<&[u8]>, decode: Decode) -> Result<Lookup> {
    Lookup::of_decoded(match bytes {
        Some(bytes) => bounded(decode, bytes).map_err(Error::from),
        None => read_class(file).and_then(|content| Ok(bounded(decode, &content.bytes)?)),
    })
}
