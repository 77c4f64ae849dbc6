//! One description of a structure serves reading, writing and visiting its pool indices.

use std::ops::{Deref, DerefMut};

use super::pool::Kinds;
use super::{Reader, Result};

pub trait Layout: Sized {
    fn read(reader: &mut Reader) -> Result<Self>;

    fn write(&self, out: &mut Vec<u8>);

    /// Hands over each constant-pool index, with the kinds of entry that it may name.
    fn visit(&self, _visitor: &mut impl FnMut(u16, Kinds)) {}

    /// [`Self::visit`], for changing the indices.
    fn visit_mut(&mut self, _visitor: &mut impl FnMut(&mut u16, Kinds)) {}
}

/// Defines `visit` and `visit_mut` for a structure whose pool indices are all in the given fields.
macro_rules! visit_fields {
    ($visibility:vis [$($field:tt),*]) => {
        $visibility fn visit(&self, visitor: &mut impl FnMut(u16, $crate::classfile::pool::Kinds)) {
            $($crate::classfile::Layout::visit(&self.$field, visitor);)*
        }

        $visibility fn visit_mut(
            &mut self,
            visitor: &mut impl FnMut(&mut u16, $crate::classfile::pool::Kinds),
        ) {
            $($crate::classfile::Layout::visit_mut(&mut self.$field, visitor);)*
        }
    };
}

/// Declares structures whose fields follow each other in the file.
macro_rules! layout {
    ($($(#[$meta:meta])* struct $name:ident {
        $($(#[$field_meta:meta])* $field:ident: $type:ty),* $(,)?
    })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name { $($(#[$field_meta])* pub $field: $type),* }

        impl $crate::classfile::Layout for $name {
            #[inline(always)]
            fn read(reader: &mut $crate::classfile::Reader) -> $crate::classfile::Result<Self> {
                Ok(Self { $($field: $crate::classfile::Layout::read(reader)?),* })
            }

            #[inline]
            fn write(&self, out: &mut Vec<u8>) {
                $($crate::classfile::Layout::write(&self.$field, out);)*
            }

            visit_fields!([$($field),*]);
        }
    )*};
}

/// Declares a union: a tag byte, then the fields of the variant that it selects.
macro_rules! tagged {
    ($(#[$meta:meta])* enum $name:ident as $what:literal {
        $($(#[$variant_meta:meta])* $tag:literal => $variant:ident
            $({ $($field:ident: $type:ty),* })?,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        #[repr(u8)]
        pub enum $name { $($(#[$variant_meta])* $variant $({ $($field: $type),* })? = $tag),* }

        impl $name {
            #[inline]
            pub fn tag(&self) -> u8 {
                match self { $(Self::$variant { .. } => $tag),* }
            }

            pub fn kind_name(&self) -> &'static str {
                match self { $(Self::$variant { .. } => stringify!($variant)),* }
            }
        }

        impl $crate::classfile::Layout for $name {
            #[inline(always)]
            fn read(reader: &mut $crate::classfile::Reader) -> $crate::classfile::Result<Self> {
                match <u8 as $crate::classfile::Layout>::read(reader)? {
                    $($tag => Ok(Self::$variant $({
                        $($field: $crate::classfile::Layout::read(reader)?),*
                    })?),)*
                    tag => Err($crate::classfile::Error::new(
                        reader.offset() - 1,
                        format!("unknown {} {tag}", $what),
                    )),
                }
            }

            #[inline]
            fn write(&self, out: &mut Vec<u8>) {
                out.push(self.tag());
                match self {
                    $(Self::$variant $({ $($field),* })? => {
                        $($($crate::classfile::Layout::write($field, out);)*)?
                    })*
                }
            }

            #[inline(always)]
            fn visit(&self, visitor: &mut impl FnMut(u16, $crate::classfile::pool::Kinds)) {
                match self {
                    $(Self::$variant $({ $($field),* })? => {
                        $($($crate::classfile::Layout::visit($field, visitor);)*)?
                    })*
                }
            }

            fn visit_mut(
                &mut self,
                visitor: &mut impl FnMut(&mut u16, $crate::classfile::pool::Kinds),
            ) {
                match self {
                    $(Self::$variant $({ $($field),* })? => {
                        $($($crate::classfile::Layout::visit_mut($field, visitor);)*)?
                    })*
                }
            }
        }
    };
}

macro_rules! big_endian {
    ($($type:ty),*) => {$(
        impl Layout for $type {
            #[inline]
            fn read(reader: &mut Reader) -> Result<Self> {
                reader.array().map(Self::from_be_bytes)
            }

            #[inline]
            fn write(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_be_bytes());
            }
        }
    )*};
}

big_endian!(u8, i8, u16, i16, u32, i32, u64, i64);

/// A table with a two-byte count.
impl<T: Layout> Layout for Vec<T> {
    #[inline]
    fn read(reader: &mut Reader) -> Result<Self> {
        let count = u16::read(reader)?;
        reader.list(count.into(), T::read)
    }

    fn write(&self, out: &mut Vec<u8>) {
        (self.len() as u16).write(out);
        write_all(self, out);
    }

    fn visit(&self, visitor: &mut impl FnMut(u16, Kinds)) {
        self.iter().for_each(|item| item.visit(visitor));
    }

    fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut u16, Kinds)) {
        self.iter_mut().for_each(|item| item.visit_mut(visitor));
    }
}

/// Writes items with no count before them.
pub(super) fn write_all<T: Layout>(items: &[T], out: &mut Vec<u8>) {
    items.iter().for_each(|item| item.write(out));
}

/// Writes a part behind its length, which takes `width` bytes.
pub(super) fn write_sized(width: usize, out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len() + width;
    out.resize(start, 0);
    write(out);
    let length = ((out.len() - start) as u32).to_be_bytes();
    out[start - width..start].copy_from_slice(&length[4 - width..]);
}

impl<T: Layout> Layout for Box<T> {
    fn read(reader: &mut Reader) -> Result<Self> {
        reader.charge(size_of::<T>())?;
        T::read(reader).map(Box::new)
    }

    fn write(&self, out: &mut Vec<u8>) {
        T::write(self, out);
    }

    fn visit(&self, visitor: &mut impl FnMut(u16, Kinds)) {
        T::visit(self, visitor);
    }

    fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut u16, Kinds)) {
        T::visit_mut(self, visitor);
    }
}

/// A table with a one-byte count.
#[derive(Clone, Debug, PartialEq)]
pub struct ShortList<T>(Vec<T>);

impl<T: Layout> Layout for ShortList<T> {
    fn read(reader: &mut Reader) -> Result<Self> {
        let count = u8::read(reader)?;
        reader.list(count.into(), T::read).map(Self)
    }

    fn write(&self, out: &mut Vec<u8>) {
        out.push(self.len() as u8);
        write_all(self, out);
    }

    visit_fields!([0]);
}

impl<T> Deref for ShortList<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for ShortList<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

/// All the bytes that are left of the current part.
#[derive(Clone, Debug, PartialEq)]
pub struct Rest(pub Vec<u8>);

impl Layout for Rest {
    fn read(reader: &mut Reader) -> Result<Self> {
        reader.count_allocation(reader.remaining().len());
        reader.take(reader.remaining().len()).map(|bytes| Self(bytes.to_vec()))
    }

    fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.0);
    }
}

/// The body of an attribute that says everything by being there.
impl Layout for () {
    fn read(_: &mut Reader) -> Result<Self> {
        Ok(())
    }

    fn write(&self, _: &mut Vec<u8>) {}
}
