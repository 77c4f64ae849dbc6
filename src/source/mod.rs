//! Where entries come from: archives, runtime images and directories, behind one trait.
//!
//! The modules are listed from the lowest to the highest, and each uses only those before it.

mod artifact_name;
pub mod names;
mod text;
mod version;

pub mod host;
mod store;

mod blob;
mod inflate;

mod image;
mod zip;

mod file;

mod container;
mod index;
mod manifest;

mod fixed;
mod jar;
mod merged;
mod without;

mod archive_names;

mod archive;

mod home;

mod host_directory;
mod tree_names;

mod input;
mod location;

mod spelling;

pub use archive::{nested_archive, opens_as_directory};
pub use artifact_name::ArtifactName;
pub use container::{Container, ContainerKind, Entry, Item};
pub use file::File;
pub use fixed::fixed;
pub use home::{is_jdk_home, jdk_home_around, runtime_directory};
pub use input::{Source, top_of};
pub use jar::{PREVIEW, VERSIONS};
pub use location::{Located, Location};
pub use manifest::{MANIFEST, Manifest};
pub use merged::merge_class_path;
pub use spelling::{open_class_path, open_class_paths};
pub use store::Store;
pub use text::{decode_text, read_text};
pub use tree_names::{NamedEntry, Role};
pub use version::version_of;
pub use without::without;
pub use zip::Content;
