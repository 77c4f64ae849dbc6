//! Renders one class into the files that the view shows for it. `mount`, `cat`, `export` and the
//! comparison all come through here.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;

use super::java::{self, Java};
use super::known_classes::RecentDirectories;
use super::nest::Related;
use super::pieces::{Definition, PieceKind, Pieces, RenderedClass, push_unindented};
use super::request::{Request, Shape, file_name};
use super::{Collisions, Options, View};
use crate::classfile::Class;
use crate::classpath::{ClassPath, is_class, model_of, read_class};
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
    pub(super) java_sources: Option<Arc<JavaSources>>,
    pub(super) fallbacks: Arc<Fallbacks>,
    pub(super) recent_directories: RecentDirectories,
    /// Tells this renderer's values in the cache from those of another, whose class path differs.
    pub(super) number: u64,
}

/// By source file, how many of its methods could not be decompiled.
#[derive(Default)]
pub struct Fallbacks(Mutex<HashMap<String, usize>>);

impl Fallbacks {
    pub(super) fn note(&self, file: String, count: usize) {
        self.0.lock().insert(file, count);
    }

    pub fn warn(&self) {
        let (count, methods) = match self.0.lock().values().sum() {
            0 => return,
            1 => (1, "method is"),
            count => (count, "methods are"),
        };
        log::warn!("{count} {methods} not decompiled; search for \"jarfs: not decompiled\"");
    }
}

/// What `cat` needs to know of a class, besides its text.
pub struct Appended {
    pub heading: Option<String>,
    /// The line of its `.error` file.
    pub error: Option<String>,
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
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let number = COUNT.fetch_add(1, Ordering::Relaxed);
        let (class_path, recent_directories) = (ClassPath::of(top), RecentDirectories::default());
        Self { options, class_path, linked, java_sources, fallbacks, recent_directories, number }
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
        let top = self.top_level(class, observer)?;
        Ok(self.main_class_beside(&top, observer)?.unwrap_or(top))
    }

    /// Where a view shows real sources, the class that names the file of this top-level class, if
    /// that is another.
    pub fn main_class_beside(
        &self,
        class: &Located,
        observer: &Observer,
    ) -> Result<Option<Located>> {
        if self.java_sources.is_none() || !self.options.view.shows_source_files() {
            return Ok(None);
        }
        self.related_class(class, observer, java::main_class_beside)
    }

    fn top_level(&self, class: Located, observer: &Observer) -> Result<Located> {
        let around =
            self.related_class(&class, observer, |related, own| related.file_around(own))?;
        Ok(around.unwrap_or(class))
    }

    /// The class of the same directory whose file `find` gives.
    fn related_class(
        &self,
        class: &Located,
        observer: &Observer,
        find: fn(&Related, &Arc<Class>) -> Result<Option<File>>,
    ) -> Result<Option<Located>> {
        let Some(own) = model_of(file_of(class)?, None)?.found() else { return Ok(None) };
        // Only other classes are looked up, so the bytes of this one are not needed.
        let request = self.request(class, &[], Shape::Whole, observer)?;
        let file = find(&Related::new(&request, &own), &own)?;
        file.map(|file| class.location.class_with(&file, observer)).transpose()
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
        self.render_into(
            self.options.view,
            Pieces::new(&mut buffer),
            class,
            content,
            shape,
            observer,
        )
        .map(RenderedClass::new)
    }

    pub fn shape_in_tree<'a>(&self, other_collisions: &'a Collisions) -> Shape<'a> {
        if self.options.has_class_directories() {
            Shape::Parts(other_collisions)
        } else {
            Shape::Whole
        }
    }

    /// The files of a class, and where in them the class and each member are. Not every view gives
    /// definitions.
    pub fn definitions(
        &self,
        class: &Located,
        content: Option<Content>,
        shape: Shape,
        observer: &Observer,
    ) -> Result<(RenderedClass, Vec<Definition>)> {
        self.definitions_in(self.options.view, class, content, shape, observer)
    }

    fn definitions_in(
        &self,
        view: &dyn View,
        class: &Located,
        content: Option<Content>,
        shape: Shape,
        observer: &Observer,
    ) -> Result<(RenderedClass, Vec<Definition>)> {
        let mut buffer = Vec::new();
        let pieces = Pieces { definitions: Some(Vec::new()), ..Pieces::new(&mut buffer) };
        let mut pieces = self.render_into(view, pieces, class, content, shape, observer)?;
        let definitions = pieces.definitions.take().unwrap_or_default();
        Ok((RenderedClass::new(pieces), definitions))
    }

    /// By symbol, what `cat` prints for these members of a class. With `--show java`, that is its
    /// listing and then its Java.
    pub fn member_texts(
        &self,
        class: &Located,
        symbols: &HashSet<String>,
        observer: &Observer,
    ) -> Result<HashMap<String, Vec<u8>>> {
        let (mut texts, collisions) = (HashMap::<_, Vec<u8>>::new(), Collisions::new());
        for view in [self.options.view].into_iter().chain(self.options.java.then_some(&Java as _)) {
            let class = match view.shows_source_files() {
                true => self.top_level(class.clone(), observer)?,
                false => class.clone(),
            };
            let (rendered, definitions) =
                self.definitions_in(view, &class, None, Shape::Parts(&collisions), observer)?;
            let error = rendered.pieces.iter().find(|piece| piece.kind == PieceKind::Error);
            if let Some(error) = error.filter(|_| definitions.is_empty()) {
                return Err(Error::invalid(
                    String::from_utf8_lossy(rendered.content(error)).trim_end(),
                ));
            }
            for Definition { symbol, range } in
                definitions.into_iter().filter(|it| symbols.contains(&it.symbol))
            {
                push_unindented(texts.entry(symbol).or_default(), &rendered.bytes[range]);
            }
        }
        Ok(texts)
    }

    /// Appends a class as one text, for `cat`.
    pub fn append_whole(
        &self,
        buffer: &mut Vec<u8>,
        class: &Located,
        observer: &Observer,
    ) -> Result<Appended> {
        let start = buffer.len();
        let Pieces { list: pieces, heading, .. } = self.render_into(
            self.options.view,
            Pieces::new(buffer),
            class,
            None,
            Shape::Whole,
            observer,
        )?;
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
        view: &dyn View,
        mut pieces: Pieces<'b>,
        class: &Located,
        content: Option<Content>,
        shape: Shape,
        observer: &Observer,
    ) -> Result<Pieces<'b>> {
        let file = file_of(class)?;
        if content.is_none()
            && view.is_known_to_show_nothing(&self.request(class, &[], shape, observer)?)?
        {
            return Ok(pieces);
        }
        let permanent =
            |error: Error| if error.is_permanent() { Ok(error.to_string()) } else { Err(error) };
        let faults = match content.map_or_else(|| read_class(file), Ok) {
            Ok(Content { bytes, crc_mismatch }) => {
                let request = self.request(class, &bytes, shape, observer)?;
                if let Err(error) = view.render(&request, &mut pieces) {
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
