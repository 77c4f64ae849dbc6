//! The buffer that a class is listed into.

use core::fmt::NumBuffer;
use std::collections::HashMap;
use std::fmt;
use std::io::Write;
use std::rc::Rc;

use super::Style;
use super::columns::Digits;
use crate::classfile::attribute::BootstrapMethod;
use crate::classfile::pool::Pool;
use crate::classfile::{Class, Error};
use crate::limits;

/// Appends each argument.
macro_rules! put {
    ($text:expr $(, $item:expr)+) => {{ $($text.put($item);)+ }};
}

/// Appends a whole line, or with no indentation the rest of one.
macro_rules! line {
    ($text:expr, 0 $(, $item:expr)+) => {{
        put!($text $(, $item)+);
        $text.end_line();
    }};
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
    /// Where in `out` each pool entry was first spelled: as itself, and as a type.
    spelled: Vec<(u32, u32)>,
    pub bootstrap_methods: &'a [BootstrapMethod],
    /// [`Class::is_value_aware`], which is too slow to ask for each member.
    pub is_value_aware: bool,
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
            spelled: vec![(0, 0); 2 * class.pool.constants.len()],
            bootstrap_methods: class.bootstrap_methods(),
            is_value_aware: class.is_value_aware(),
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
        if self.is_full() { Err(Error::text_too_long()) } else { Ok(self.out) }
    }

    pub fn len(&self) -> usize {
        self.out.len()
    }

    /// Once true it stays true, and whatever can be much longer than its bytes is skipped.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.out.len() > limits::TEXT_SIZE
    }

    #[inline(always)]
    pub fn put(&mut self, item: impl Put) {
        item.put(self);
    }

    #[inline]
    pub fn indent(&mut self, width: usize) {
        if width <= 16 {
            self.put_padded(&[b' '; 16], width);
        } else if !self.is_full() {
            self.out.resize(self.out.len() + width, b' ');
        }
    }

    #[inline]
    pub fn end_line(&mut self) {
        self.out.push(b'\n');
        self.out.truncate(limits::TEXT_SIZE + 1);
    }

    /// Appends again what stands at `start..end`.
    #[inline(always)]
    fn repeat(&mut self, (start, end): (u32, u32)) {
        const FIXED: usize = 32;
        let (start, end) = (start as usize, end as usize);
        match self.out[start..].first_chunk::<FIXED>() {
            Some(&padded) if end - start <= FIXED => self.put_padded(&padded, end - start),
            _ => self.out.extend_from_within(start..end),
        }
    }

    /// Spells a thing once per class, and copies it after that. `key` is below twice the pool's size.
    #[inline]
    pub fn once(&mut self, key: usize, spell: impl FnOnce(&mut Self)) {
        match self.spelled.get(key) {
            _ if self.is_full() => {}
            Some(&(_, 0)) => self.spell_first(key, spell),
            Some(&range) => self.repeat(range),
            None => {}
        }
    }

    #[inline(never)]
    fn spell_first(&mut self, key: usize, spell: impl FnOnce(&mut Self)) {
        let start = self.len();
        spell(self);
        self.spelled[key] = (start as u32, self.len() as u32);
    }

    /// Appends the first `length` bytes. A copy of a fixed size needs no call and no branch.
    #[inline]
    pub fn put_padded<const N: usize>(&mut self, padded: &[u8; N], length: usize) {
        let end = self.out.len() + length;
        self.out.extend_from_slice(padded);
        self.out.truncate(end);
    }
}

impl Put for &str {
    #[inline(always)]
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
            #[inline(always)]
            fn put(self, text: &mut Text) {
                match u32::try_from(self) {
                    Ok(small @ ..10_000) => text.put(Digits::of(small)),
                    _ => text.put(self.format_into(&mut NumBuffer::new())),
                }
            }
        }
    )*};
}

decimal!(u8, u16, i16, u32, i32, i64, usize);

impl<T: Put> Put for Option<T> {
    #[inline(always)]
    fn put(self, text: &mut Text) {
        if let Some(item) = self {
            text.put(item);
        }
    }
}

impl<A: Put, B: Put> Put for (A, B) {
    #[inline(always)]
    fn put(self, text: &mut Text) {
        put!(text, self.0, self.1);
    }
}
