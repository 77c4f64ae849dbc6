//! What must hold for any bytes. The fuzz targets and the seeded mutation tests share these.

use std::io::Write;
use std::sync::Arc;

use jarfs::classfile::Class;
use jarfs::decompile;
use jarfs::listing::api::{self, ClassPath, Exposure, NameableClasses};
use jarfs::listing::{self, Style};
use jarfs::transform::{self, Strip};
use jarfs::tree::{Inputs, Kind, Options};
use jarfs::view::{self, VIEWS};

fn encoded(class: &Class) -> Vec<u8> {
    let mut bytes = Vec::new();
    class.encode(&mut bytes);
    bytes
}

/// Decoding and then encoding is the identity, and an error points into the bytes.
pub fn round_trip(bytes: &[u8]) {
    match Class::decode(bytes) {
        Ok(class) => assert!(encoded(&class) == bytes),
        Err(error) => assert!(error.offset() <= bytes.len()),
    }
}

/// The text of a class, which must be lines of UTF-8 that can do nothing to a terminal.
fn listed(class: &Class, style: Style) -> Option<String> {
    let mut text = Vec::new();
    listing::render(class, style, &mut text).ok().map(|_| checked(text))
}

fn checked(text: Vec<u8>) -> String {
    let text = String::from_utf8(text).unwrap();
    assert!(
        text.ends_with('\n')
            && !text.contains(" \n")
            && !text.contains(|it: char| it.is_control() && it != '\n'),
        "{text}"
    );
    text
}

fn in_diff_view(mut class: Class) -> Option<String> {
    transform::normalize(&mut class, |_| None);
    listed(&class, Style { diff: true, ..Style::default() })
}

/// A stripped class decodes again, means the same, and has nothing more to lose.
pub fn rebuild(bytes: &[u8]) {
    let Ok(mut class) = Class::decode(bytes) else { return };
    let all = Strip { lines: true, locals: true };
    let before = in_diff_view(class.clone());
    transform::strip(&mut class, all);
    let stripped = encoded(&class);
    assert!(stripped.len() <= bytes.len());
    let mut again = Class::decode(&stripped).unwrap();
    assert_eq!(in_diff_view(again.clone()), before);
    transform::strip(&mut again, all);
    assert!(encoded(&again) == stripped);
}

/// Every class is its own hidden neighbour.
struct Mirror(Arc<Class>);

impl ClassPath for Mirror {
    fn find(&self, _: &[u8]) -> Option<Arc<Class>> {
        Some(Arc::clone(&self.0))
    }

    fn nameable_classes(&self, _: &[u8]) -> Arc<NameableClasses> {
        Arc::new(NameableClasses::among([Arc::clone(&self.0)]))
    }

    fn exposure(&self, _: &[u8]) -> Exposure {
        Exposure::Internal
    }
}

pub fn views(bytes: &[u8]) {
    let Ok(class) = Class::decode(bytes).map(Arc::new) else { return };
    listed(&class, Style { whole: true, offsets: true, pool: true, ..Style::default() });
    in_diff_view(Class::clone(&class));
    api::render(&class, &Mirror(Arc::clone(&class))).map(checked).ok();
}

/// The only class on its class path.
struct Alone(Arc<Class>);

impl decompile::ClassPath for Alone {
    fn declarations(&self, name: &[u8]) -> Option<Arc<Class>> {
        (self.0.name() == name).then(|| Arc::clone(&self.0))
    }

    fn with_code(&self, name: &[u8]) -> Option<Arc<Class>> {
        self.declarations(name)
    }
}

/// The Java is text, and no method falls back because of a panic. Tells whether all have Java.
pub fn java(bytes: &[u8]) -> bool {
    let Ok(class) = Class::decode(bytes).map(Arc::new) else { return false };
    let wanted = decompile::Wanted { lines: true, members: true };
    let file = decompile::source_file(Arc::clone(&class), &Alone(class), wanted);
    assert!(!checked(file.text.into_bytes()).contains("not decompiled: an internal error"));
    file.fallbacks == 0
}

/// Walks the bytes as a source, in a view that they pick themselves. Returns how many files read well.
pub fn tree(bytes: &[u8]) -> usize {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    let choice = crc32fast::hash(bytes) as usize;
    let rendering = view::Options {
        view: VIEWS[(choice >> 4) % VIEWS.len()],
        flat: choice & 4 != 0,
        ..Default::default()
    };
    let options =
        Options { rendering, merge: choice & 8 != 0, release: Some(17), ..Options::default() };
    let inputs = Inputs::open(&[file.path().to_owned()], options, Default::default());
    let Ok(tree) = inputs.and_then(|inputs| inputs.into_tree(&|| ())) else {
        return 0;
    };
    let (mut pending, mut files) = (vec![tree.root()], 0);
    while let Some(directory) = pending.pop() {
        let mut entries = Vec::new();
        tree.list(directory, None, &mut |name, stat| {
            entries.push((name.to_owned(), *stat));
            true
        })
        .unwrap();
        for (name, stat) in entries {
            assert!(
                !matches!(name.as_str(), "" | "." | "..")
                    && name.len() <= 255
                    && !name.contains(['/', '\0']),
                "{name:?}"
            );
            assert_eq!(
                tree.lookup(directory, &name).unwrap().map(|it| it.id),
                Some(stat.id),
                "{name:?}"
            );
            assert_eq!(tree.stat(stat.id).unwrap().size, stat.size);
            if stat.is_directory() {
                pending.push(stat.id);
            } else if let Ok(start) = tree.read(stat.id, 0, 1 << 20) {
                assert_eq!(start.len() as u64, stat.size.min(1 << 20));
                files += usize::from(stat.kind != Kind::Error);
            }
        }
    }
    files
}
