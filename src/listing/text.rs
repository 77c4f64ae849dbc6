//! The buffer that a class is listed into, and the small things that go into it.

use std::collections::HashMap;
use std::fmt;
use std::io::Write;
use std::rc::Rc;

use super::Style;
use crate::classfile::attribute::BootstrapMethod;
use crate::classfile::pool::Pool;
use crate::classfile::{Class, Error, flags};
use crate::limits;

/// Appends each argument.
macro_rules! put {
    ($text:expr $(, $item:expr)+) => {{ $($text.put($item);)+ }};
}

/// Appends a whole line.
macro_rules! line {
    ($text:expr, $indent:expr $(, $item:expr)+) => {{
        $text.indent($indent);
        put!($text $(, $item)+);
        $text.end_line();
    }};
}

/// The text that stands for each type variable, where the api view shows an inherited member.
pub type Bindings = HashMap<Vec<u8>, Rc<[u8]>>;

pub struct Text<'a> {
    pub out: Vec<u8>,
    pub class: &'a Class,
    pub pool: &'a Pool,
    pub style: Style<'a>,
    /// By pool index, where in `out` the entry was first spelled.
    pub spelled: Vec<(u32, u32)>,
    pub bootstrap_methods: &'a [BootstrapMethod],
    pub bindings: Bindings,
    /// Show descriptors in place of signatures, as for the members of a raw type.
    pub erases: bool,
    pub refusal: Option<Error>,
}

pub trait Put {
    fn put(self, text: &mut Text);
}

impl<'a> Text<'a> {
    pub fn new(class: &'a Class, style: Style<'a>, out: Vec<u8>) -> Self {
        Self {
            out,
            class,
            pool: &class.pool,
            style,
            spelled: vec![(0, 0); class.pool.constants.len()],
            bootstrap_methods: class.bootstrap_methods(),
            bindings: Bindings::new(),
            erases: false,
            refusal: None,
        }
    }

    /// Takes out the bindings that a method's own type parameters shadow.
    pub fn unbind<'n>(&mut self, names: impl Iterator<Item = &'n [u8]>) -> Bindings {
        names.filter_map(|name| self.bindings.remove_entry(name)).collect()
    }

    pub fn finish(self) -> Result<Vec<u8>, Error> {
        if self.is_full() { Err(too_long()) } else { Ok(self.out) }
    }

    pub fn len(&self) -> usize {
        self.out.len()
    }

    /// Once true it stays true, and whatever can be much longer than its bytes is skipped.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.out.len() > limits::TEXT_SIZE
    }

    #[inline]
    pub fn put(&mut self, item: impl Put) {
        item.put(self);
    }

    #[inline]
    pub fn indent(&mut self, width: usize) {
        // A copy of a fixed size needs no call.
        const BLANKS: [u8; 16] = [b' '; 16];
        let end = self.out.len() + width;
        if width <= BLANKS.len() {
            self.out.extend_from_slice(&BLANKS);
            self.out.truncate(end);
        } else if !self.is_full() {
            self.out.resize(end, b' ');
        }
    }

    #[inline]
    pub fn end_line(&mut self) {
        self.out.push(b'\n');
        self.out.truncate(limits::TEXT_SIZE + 1);
    }

    /// How many characters `item` takes.
    pub fn width_of(&mut self, item: impl Put) -> usize {
        let start = self.len();
        self.put(item);
        let width = self.out[start..].iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        if !self.is_full() {
            self.out.truncate(start);
        }
        width
    }

    pub fn hex_dump(&mut self, indent: usize, bytes: &[u8]) {
        for row in bytes.chunks(16) {
            line!(self, indent, Joined(" ", row.iter().copied().map(Hex)));
        }
    }
}

pub fn too_long() -> Error {
    Error::limit(0, limits::exceeded_size("the listing", limits::TEXT_SIZE as u64))
}

impl Put for &str {
    #[inline]
    fn put(self, text: &mut Text) {
        text.out.extend_from_slice(self.as_bytes());
    }
}

impl Put for fmt::Arguments<'_> {
    fn put(self, text: &mut Text) {
        text.out.write_fmt(self).expect("a Vec takes any write");
    }
}

macro_rules! decimal {
    ($($type:ty),*) => {$(
        impl Put for $type {
            #[inline]
            fn put(self, text: &mut Text) {
                match self {
                    0..10 => text.out.push(b'0' + self as u8),
                    _ => text.put(itoa::Buffer::new().format(self)),
                }
            }
        }
    )*};
}

decimal!(u8, u16, i16, u32, i32, i64, usize);

impl<T: Put> Put for Option<T> {
    #[inline]
    fn put(self, text: &mut Text) {
        if let Some(item) = self {
            text.put(item);
        }
    }
}

impl<A: Put, B: Put> Put for (A, B) {
    #[inline]
    fn put(self, text: &mut Text) {
        put!(text, self.0, self.1);
    }
}

/// Text that was rendered before.
pub struct Rendered<'a>(pub &'a [u8]);

impl Put for Rendered<'_> {
    fn put(self, text: &mut Text) {
        if !text.is_full() {
            text.out.extend_from_slice(self.0);
        }
    }
}

/// A byte as two hex digits.
pub struct Hex(pub u8);

impl Put for Hex {
    fn put(self, text: &mut Text) {
        let digit = |nibble: u8| b"0123456789abcdef"[usize::from(nibble)];
        text.out.extend_from_slice(&[digit(self.0 >> 4), digit(self.0 & 15)]);
    }
}

/// Items with a separator between them.
pub struct Joined<I>(pub &'static str, pub I);

impl<I: IntoIterator<Item: Put>> Put for Joined<I> {
    #[inline]
    fn put(self, text: &mut Text) {
        for (position, item) in self.1.into_iter().enumerate() {
            put!(text, (position > 0).then_some(self.0), item);
        }
    }
}

/// A keyword and a list with commas; nothing if the list is empty.
pub struct Clause<I>(pub &'static str, pub I);

impl<I: IntoIterator<Item: Put>> Put for Clause<I> {
    fn put(self, text: &mut Text) {
        for (position, item) in self.1.into_iter().enumerate() {
            put!(text, if position == 0 { self.0 } else { ", " }, item);
        }
    }
}

/// An ASCII item, right-aligned in a column of the given width.
pub struct Right<T>(pub usize, pub T);

impl<T: Put> Put for Right<T> {
    #[inline]
    fn put(self, text: &mut Text) {
        let Self(width, item) = self;
        let start = text.len();
        text.indent(width);
        text.put(item);
        let length = (text.len() - start).saturating_sub(width);
        // A value that fills its column keeps one blank before it.
        let blanks = width.saturating_sub(length).max(1);
        if !text.is_full() {
            text.out.drain(start + blanks..start + width);
        }
    }
}

/// `(0x0021) ACC_PUBLIC, ACC_SUPER`.
pub struct Flags(pub u16, pub &'static flags::Table);

impl Put for Flags {
    fn put(self, text: &mut Text) {
        put!(text, "(", Bits(self.0), ")");
        text.put((self.0 != 0).then_some((" ", Words(", ", self.0, self.1))));
    }
}

/// Sixteen bits in hex.
pub struct Bits(pub u16);

impl Put for Bits {
    fn put(self, text: &mut Text) {
        put!(text, "0x", Joined("", self.0.to_be_bytes().map(Hex)));
    }
}

/// The names of the bits that are set, with a separator; then any bits that have no name.
pub struct Words(pub &'static str, pub u16, pub &'static flags::Table);

impl Put for Words {
    fn put(self, text: &mut Text) {
        let Self(separator, bits, table) = self;
        let named = table.iter().filter(|(bit, _)| bits & bit != 0);
        text.put(Joined(separator, named.map(|(_, name)| *name)));
        let unnamed = table.iter().fold(bits, |rest, (bit, _)| rest & !bit);
        if unnamed != 0 {
            put!(text, (unnamed != bits).then_some(separator), Bits(unnamed));
        }
    }
}
