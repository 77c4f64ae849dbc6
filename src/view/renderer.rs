//! Renders one class into the files that the view shows for it. `mount`, `cat`, `export` and the
//! comparison all come through here.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Collisions;
use super::nest::Related;
use super::options::Options;
use super::pieces::{Definition, PieceKind, Pieces, RenderedClass};
use crate::classfile::Class;
use crate::classpath::{ClassPath, Lookup, Neighbours, declarations_of, is_class, read_class};
use crate::error::{Error, Result};
use crate::java_sources::JavaSources;
use crate::link::FollowedClassPath;
use crate::source::host::Observer;
use crate::source::{Content, File, Located, Location, names};

pub struct Renderer {
    pub options: Options,
    pub class_path: ClassPath,
    /// The class path as a JVM has it, with the libraries and the JDK.
    pub linked: FollowedClassPath,
    java_sources: Option<Arc<JavaSources>>,
    fallbacks: Arc<Fallbacks>,
}

/// By the path of a class, how many of its methods could not be decompiled.
#[derive(Default)]
pub struct Fallbacks(Mutex<HashMap<String, usize>>);

impl Fallbacks {
    pub fn warn(&self) {
        let (count, methods) = match self.0.lock().values().sum() {
            0 => return,
            1 => (1, "method is"),
            count => (count, "methods are"),
        };
        log::warn!("{count} {methods} not decompiled; search for \"jarfs: not decompiled\"");
    }
}

#[derive(Clone, Copy)]
pub enum Shape<'a> {
    /// The class as one text.
    Whole,
    /// A file for each part. Names that collide in the other version of the class, which
    /// `--changes` passes in, get their suffix here too.
    Parts(&'a Collisions),
}

/// What `cat` needs to know of a class, besides its text.
pub struct Appended {
    pub heading: Option<String>,
    /// The line of its `.error` file.
    pub error: Option<String>,
}

/// One class for a view to render, with all that the view may consult.
pub struct Request<'a> {
    pub options: &'a Options,
    pub shape: Shape<'a>,
    pub file: &'a File,
    pub bytes: &'a [u8],
    class: &'a Located,
    renderer: &'a Renderer,
    /// It learns of every other file that is consulted, so that the text goes stale with them.
    observer: &'a Observer,
}

impl<'a> Request<'a> {
    /// The name of the class's file with this extension.
    pub fn file_name(&self, extension: &str) -> String {
        file_name(self.class, self.shape, extension)
    }

    pub fn neighbours(&self, class: &Class) -> Neighbours<'a> {
        Neighbours::new(&self.renderer.class_path, self.class, class.name(), self.observer)
    }

    /// The declarations of a class anywhere on the class path, or in the JDK.
    pub fn linked_class(&self, name: &[u8]) -> Result<Lookup> {
        let copy = self.renderer.linked.current(self.observer)?.resolver.class_path.find(name)?;
        copy.map_or(Ok(Lookup::Missing), |copy| declarations_of(&copy.file, None))
    }

    pub fn count_fallbacks(&self, count: usize) {
        if count > 0 {
            self.renderer.fallbacks.0.lock().insert(self.class.path(), count);
        }
    }

    /// Who uses the class, as `jarfs refs` prints it.
    pub fn refs_of(&self, class: &Class) -> Result<String> {
        self.renderer.linked.refs_of(class.name(), self.observer)
    }

    /// The name and the bytes of the class's source file, with `--sources`.
    pub fn java_source(&self, class: &Class) -> Result<Option<(String, Vec<u8>)>> {
        let Some(sources) = &self.renderer.java_sources else { return Ok(None) };
        sources.source_of(self.file, class, &self.class.location, self.observer)
    }
}

fn file_name(class: &Located, shape: Shape, extension: &str) -> String {
    match (extension, shape) {
        (".class", _) => class.named.entry.name.clone(),
        (_, Shape::Parts(_)) => names::fit(class.named.class_stem(), extension),
        (_, Shape::Whole) => [&class.named.name, extension].concat(),
    }
}

fn file_of(class: &Located) -> Result<&File> {
    class.named.entry.file().ok_or_else(|| Error::invalid("it is not a file"))
}

impl Renderer {
    pub fn new(
        top: &Arc<Location>,
        options: Options,
        linked: FollowedClassPath,
        java_sources: Option<Arc<JavaSources>>,
        fallbacks: Arc<Fallbacks>,
    ) -> Self {
        Self { options, class_path: ClassPath::of(top), linked, java_sources, fallbacks }
    }

    /// What a view needs for a class whose bytes have been read.
    pub fn request<'a>(
        &'a self,
        class: &'a Located,
        bytes: &'a [u8],
        shape: Shape<'a>,
        observer: &'a Observer,
    ) -> Result<Request<'a>> {
        let (options, file) = (&self.options, file_of(class)?);
        Ok(Request { options, shape, file, bytes, class, renderer: self, observer })
    }

    /// The class whose files show this one. That is the class itself, unless the view has it inside
    /// the source file of another.
    pub fn shown_with(&self, class: Located, observer: &Observer) -> Result<Located> {
        if !self.options.view.shows_source_files() {
            return Ok(class);
        }
        let Some(own) = declarations_of(file_of(&class)?, None)?.found() else { return Ok(class) };
        // Only other classes are looked up, so the bytes of this one need not be read.
        let request = self.request(&class, &[], Shape::Whole, observer)?;
        let related = Related::new(&request, &own);
        let top = related.top_level(Arc::clone(&own));
        related.lookups.check()?;
        if Arc::ptr_eq(&top, &own) {
            return Ok(class);
        }
        let file = related.neighbours.find_file(top.name())?.ok_or(Error::Stale)?;
        class.location.class_with(&file, observer)
    }

    /// The files that the tree shows for a class. A caller that has read it passes in its content.
    pub fn render(
        &self,
        class: &Located,
        content: Option<Content>,
        other_collisions: &Collisions,
        observer: &Observer,
    ) -> Result<RenderedClass> {
        let shape = self.shape_in_tree(other_collisions);
        // A listing is about five times as long as its class. Memory that is not touched is free.
        let mut buffer = Vec::with_capacity((8 * file_of(class)?.size()).min(1 << 20) as usize);
        self.render_into(Pieces::new(&mut buffer), class, content, shape, observer)
            .map(RenderedClass::new)
    }

    pub fn shape_in_tree<'a>(&self, other_collisions: &'a Collisions) -> Shape<'a> {
        if self.options.has_class_directories() {
            Shape::Parts(other_collisions)
        } else {
            Shape::Whole
        }
    }

    /// The files of a class, and where in them the class and each member are. A view that has no
    /// listings gives no definitions.
    pub fn definitions(
        &self,
        class: &Located,
        content: Option<Content>,
        shape: Shape,
        observer: &Observer,
    ) -> Result<(RenderedClass, Vec<Definition>)> {
        let mut buffer = Vec::new();
        let pieces = Pieces { definitions: Some(Vec::new()), ..Pieces::new(&mut buffer) };
        let mut pieces = self.render_into(pieces, class, content, shape, observer)?;
        let definitions = pieces.definitions.take().unwrap_or_default();
        Ok((RenderedClass::new(pieces), definitions))
    }

    /// Appends a class as one text, for `cat`.
    pub fn append_whole(
        &self,
        buffer: &mut Vec<u8>,
        class: &Located,
        observer: &Observer,
    ) -> Result<Appended> {
        let start = buffer.len();
        let Pieces { list: pieces, heading, .. } =
            self.render_into(Pieces::new(buffer), class, None, Shape::Whole, observer)?;
        let range_of =
            |kind| pieces.iter().rfind(|piece| piece.kind == kind).map(|piece| piece.range.clone());
        let error = range_of(PieceKind::Error)
            .map(|range| String::from_utf8_lossy(&buffer[range]).into_owned());
        buffer.truncate(range_of(PieceKind::Rendered).map_or(start, |range| range.end));
        // A file that only has the name of a class is a resource, and has no fault.
        let error = if error.is_some() && is_class(file_of(class)?)? { error } else { None };
        Ok(Appended { heading, error })
    }

    /// A fault in the class gives a `.error` file. Only a failure that may pass is an error.
    fn render_into<'b>(
        &self,
        mut pieces: Pieces<'b>,
        class: &Located,
        content: Option<Content>,
        shape: Shape,
        observer: &Observer,
    ) -> Result<Pieces<'b>> {
        let file = file_of(class)?;
        let permanent =
            |error: Error| if error.is_permanent() { Ok(error.to_string()) } else { Err(error) };
        let faults = match content.map_or_else(|| read_class(file), Ok) {
            Ok(Content { bytes, crc_mismatch }) => {
                let request = self.request(class, &bytes, shape, observer)?;
                if let Err(error) = self.options.view.render(&request, &mut pieces) {
                    pieces.fault = Some(permanent(error)?);
                    pieces.add_of_kind(
                        PieceKind::Original,
                        request.file_name(".class"),
                        |buffer| buffer.extend(&bytes),
                    );
                }
                [pieces.fault.take(), crc_mismatch]
            }
            Err(error) => [Some(permanent(error)?), None],
        };
        if let Some(cause) =
            faults.into_iter().flatten().reduce(|first, second| format!("{first}; {second}"))
        {
            let line = names::error_line(&class.path(), cause);
            pieces.add_of_kind(PieceKind::Error, file_name(class, shape, ".error"), |buffer| {
                buffer.extend(line.bytes())
            });
        }
        Ok(pieces)
    }
}
