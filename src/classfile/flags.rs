//! Access flags. One bit means different things in different places, so each place has a table.

pub const ACC_PUBLIC: u16 = 0x0001;
pub const ACC_PRIVATE: u16 = 0x0002;
pub const ACC_PROTECTED: u16 = 0x0004;
pub const ACC_STATIC: u16 = 0x0008;
pub const ACC_FINAL: u16 = 0x0010;
pub const ACC_SUPER: u16 = 0x0020;
pub const ACC_IDENTITY: u16 = 0x0020;
pub const ACC_SYNCHRONIZED: u16 = 0x0020;
pub const ACC_OPEN: u16 = 0x0020;
pub const ACC_TRANSITIVE: u16 = 0x0020;
pub const ACC_VOLATILE: u16 = 0x0040;
pub const ACC_BRIDGE: u16 = 0x0040;
pub const ACC_STATIC_PHASE: u16 = 0x0040;
pub const ACC_TRANSIENT: u16 = 0x0080;
pub const ACC_VARARGS: u16 = 0x0080;
pub const ACC_NATIVE: u16 = 0x0100;
pub const ACC_INTERFACE: u16 = 0x0200;
pub const ACC_ABSTRACT: u16 = 0x0400;
pub const ACC_STRICT: u16 = 0x0800;
pub const ACC_STRICT_INIT: u16 = 0x0800;
pub const ACC_SYNTHETIC: u16 = 0x1000;
pub const ACC_ANNOTATION: u16 = 0x2000;
pub const ACC_ENUM: u16 = 0x4000;
pub const ACC_MODULE: u16 = 0x8000;
pub const ACC_MANDATED: u16 = 0x8000;

/// Bits with their names, in the order in which they are listed.
pub type Table = [(u16, &'static str)];

macro_rules! named {
    ($($flag:ident),*) => { &[$(($flag, stringify!($flag))),*] };
}

macro_rules! class_table {
    ($bit_5:ident) => {
        named![
            ACC_PUBLIC,
            ACC_FINAL,
            $bit_5,
            ACC_INTERFACE,
            ACC_ABSTRACT,
            ACC_SYNTHETIC,
            ACC_ANNOTATION,
            ACC_ENUM,
            ACC_MODULE
        ]
    };
}

macro_rules! field_table {
    ($($bit_11:ident)?) => {
        named![
            ACC_PUBLIC,
            ACC_PRIVATE,
            ACC_PROTECTED,
            ACC_STATIC,
            ACC_FINAL,
            ACC_VOLATILE,
            ACC_TRANSIENT,
            $($bit_11,)?
            ACC_SYNTHETIC,
            ACC_ENUM
        ]
    };
}

pub const CLASS: &Table = class_table!(ACC_SUPER);
pub const FIELD: &Table = field_table!();

/// The names in a class file that has the flags of value classes (JEP 401).
pub const VALUE_AWARE_CLASS: &Table = class_table!(ACC_IDENTITY);
pub const VALUE_AWARE_FIELD: &Table = field_table!(ACC_STRICT_INIT);

pub const METHOD: &Table = named![
    ACC_PUBLIC,
    ACC_PRIVATE,
    ACC_PROTECTED,
    ACC_STATIC,
    ACC_FINAL,
    ACC_SYNCHRONIZED,
    ACC_BRIDGE,
    ACC_VARARGS,
    ACC_NATIVE,
    ACC_ABSTRACT,
    ACC_STRICT,
    ACC_SYNTHETIC
];
