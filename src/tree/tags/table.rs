//! The text of the tags file. Each class and member has a line, and so has each reference that names
//! a member through a subclass.

use std::io::Write;

use foldhash::HashSet;
use parking_lot::Mutex;

use crate::classfile::Class;
use crate::classfile::pool::Constant;
use crate::classpath::{Resolver, class_with_members_of, read_class};
use crate::error::Result;
use crate::listing::spell_member;
use crate::parallel::map_on_own_threads;
use crate::source::Located;
use crate::source::host::Observer;
use crate::tree::ClassTree;
use crate::view::{Collisions, LineCounter, Piece, RenderedClass, Shape};

/// With this line, an editor finds a tag by binary search.
const HEADER: &str = "!_TAG_FILE_SORTED\t1\t/0=unsorted, 1=sorted, 2=foldcase/\n";

/// The lines of one class.
#[derive(Default)]
struct Lines {
    text: Vec<u8>,
    /// Whether the JVM would load another copy of the class.
    is_hidden: bool,
}

/// A reference and the declaration that it resolves to, both as a listing spells them.
type Alias = (String, String);

pub fn of(tree: &ClassTree, observer: &Observer) -> Result<Vec<u8>> {
    // Without its JDK or libraries, the class path still resolves most of its own names.
    let linked = tree.renderer.linked.current(observer);
    let linked = linked.inspect_err(|error| log::warn!("the tags may be incomplete: {error}")).ok();
    let of_sources = tree.renderer.linked.resolver_of_sources(observer)?;
    let resolver = linked.as_ref().map_or(&of_sources, |linked| &linked.resolver);
    let table = Table { tree, resolver, observer, aliases: Mutex::default() };
    let classes = map_on_own_threads(tree.directories.root.location.classes(observer), |class| {
        // The tree shows a fault as a `.error` file, and such a class has nothing to point at.
        class
            .and_then(|class| table.lines_of(&class))
            .or_else(|error| if error.is_permanent() { Ok(Lines::default()) } else { Err(error) })
    })?;
    let mut classes = classes.into_iter().collect::<Result<Vec<_>>>()?;
    classes.sort_by_key(|class| class.is_hidden);
    let mut tags: Vec<_> = classes.iter().flat_map(|class| tags_in(&class.text)).collect();
    sort_and_keep_first(&mut tags);
    let aliases = table.aliases.into_inner();
    let inherited = aliases.iter().filter_map(|(reference, declaration)| {
        let found = tags.binary_search_by_key(&declaration.as_bytes(), |tag| tag.0).ok()?;
        Some((reference.as_bytes(), tags[found].1))
    });
    tags.extend(inherited.collect::<Vec<_>>());
    sort_and_keep_first(&mut tags);
    let size: usize = tags.iter().map(|(symbol, place)| symbol.len() + place.len()).sum();
    let mut text = Vec::with_capacity(HEADER.len() + size);
    text.extend(HEADER.bytes());
    tags.iter().flat_map(|&(symbol, place)| [symbol, place]).for_each(|part| text.extend(part));
    Ok(text)
}

/// The symbol of each line, and the rest of it.
fn tags_in(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    lines.filter_map(|line| Some(line.split_at(memchr::memchr(b'\t', line)?)))
}

fn sort_and_keep_first(tags: &mut Vec<(&[u8], &[u8])>) {
    tags.sort_by_key(|tag| tag.0);
    tags.dedup_by_key(|tag| tag.0);
}

struct Table<'a> {
    tree: &'a ClassTree,
    resolver: &'a Resolver,
    observer: &'a Observer,
    aliases: Mutex<HashSet<Alias>>,
}

impl Table<'_> {
    fn lines_of(&self, located: &Located) -> Result<Lines> {
        let Some(file) = located.named.entry.file() else { return Ok(Lines::default()) };
        let content = read_class(file)?;
        let class = Class::decode_declarations(&content.bytes)?;
        let aliases: Vec<_> = class
            .pool
            .constants
            .iter()
            .filter_map(|constant| self.alias(&class, constant))
            .collect();
        self.aliases.lock().extend(aliases);

        let (renderer, collisions) = (&self.tree.renderer, Collisions::new());
        let shape = renderer.shape_in_tree(&collisions);
        let (rendered, definitions) =
            renderer.definitions(located, Some(content), shape, self.observer)?;
        let directory = match shape {
            Shape::Parts(_) => [&located.location.path, &located.named.name, "/"].concat(),
            Shape::Whole => located.location.path.clone(),
        };
        let (mut text, mut places) = (Vec::new(), Places::new(&rendered));
        for definition in &definitions {
            let Some((name, line)) = places.advance_to(definition.range.start) else { continue };
            if is_plain(&directory) && is_plain(name) {
                writeln!(text, "{}\t{directory}{name}\t{line}", definition.symbol)?;
            }
        }
        text.shrink_to_fit();
        let winner = self.resolver.class_path.find(class.name())?;
        Ok(Lines {
            text,
            is_hidden: winner.is_none_or(|copy| copy.file.version() != file.version()),
        })
    }

    /// For a member reference whose owner inherits the member, or declares it for any descriptor.
    fn alias(&self, class: &Class, constant: &Constant) -> Option<Alias> {
        let (member, pool) = (constant.member()?, &class.pool);
        let Constant::NameAndType { name, descriptor } = pool.get(member.name_and_type) else {
            return None;
        };
        let (owner, name, descriptor) =
            (pool.name(member.class), pool.utf8(name), pool.utf8(descriptor));
        let start = self.resolver.class(class_with_members_of(owner)).ok()?;
        let found = match constant {
            Constant::Fieldref { .. } => self.resolver.field(&start, name, descriptor),
            _ => self.resolver.method(&start, name, descriptor),
        };
        let found = found
            .ok()
            .filter(|found| found.class.name() != owner || found.descriptor() != descriptor)?;
        Some((
            spell_member(owner, name, descriptor),
            spell_member(found.class.name(), name, found.descriptor()),
        ))
    }
}

/// Vim runs what stands between backticks in a tag's path, and a tab or line end would end the path.
fn is_plain(path: &str) -> bool {
    !path.contains(|character: char| character.is_control() || character == '`')
}

/// Turns ascending offsets in a class's buffer into files and line numbers, in one pass.
struct Places<'a> {
    rendered: &'a RenderedClass,
    /// Sorted by where they lie in the buffer, with the next one last.
    pieces: Vec<&'a Piece>,
    /// In the piece that is next.
    lines: Option<LineCounter<'a>>,
}

impl<'a> Places<'a> {
    fn new(rendered: &'a RenderedClass) -> Self {
        let mut pieces = Vec::from_iter(&rendered.pieces);
        pieces.sort_unstable_by_key(|piece| std::cmp::Reverse(piece.range.start));
        Self { rendered, pieces, lines: None }
    }

    fn advance_to(&mut self, offset: usize) -> Option<(&'a str, usize)> {
        while self.pieces.pop_if(|piece| piece.range.end <= offset).is_some() {
            self.lines = None;
        }
        let piece = *self.pieces.last()?;
        let lines =
            self.lines.get_or_insert_with(|| LineCounter::new(self.rendered.content(piece)));
        Some((&piece.name, 1 + lines.line_at(offset.checked_sub(piece.range.start)?)))
    }
}
