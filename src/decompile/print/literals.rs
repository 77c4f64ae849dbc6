//! Literals (JLS 3.10).

use core::fmt::NumBuffer;
use std::fmt::Write;

use super::Printer;
use crate::classfile::mutf8::{self, Unit};
use crate::decompile::syntax::{Expression, Kind, Literal};
use crate::decompile::types::Type;
use crate::escape;

/// From here on, few readers know a power of two by its decimal digits.
const LARGE: i32 = 1 << 17;
const SMALL: std::ops::Range<i64> = -128..10;

/// The `\u` escapes that this writes are never those of a quote, a backslash or a line end, which
/// Java would take for the characters themselves.
fn push_escaped(text: &mut String, unit: Unit, quote: char) {
    match unit {
        Unit::Char(it) if it == quote || it == '\\' => text.extend(['\\', it]),
        Unit::Char(it) if it.is_ascii() && !escape::is_control(it) || it.is_alphanumeric() => {
            text.push(it)
        }
        Unit::Char(it) if it.is_ascii() => {
            text.push_str(&escape::one_line(it.encode_utf8(&mut [0; 4])))
        }
        Unit::Char(it) => {
            it.encode_utf16(&mut [0; 2]).iter().for_each(|unit| _ = write!(text, "\\u{unit:04x}"))
        }
        Unit::LoneSurrogate(unit) => _ = write!(text, "\\u{unit:04x}"),
        Unit::Invalid(_) => text.push_str("\\ufffd"),
    }
}

impl<'a> Printer<'a> {
    pub fn literal(&mut self, literal: Literal<'a>, java_type: Type<'a>) {
        match literal {
            Literal::Null => self.put("null"),
            Literal::Int(value) if java_type == Type::BOOLEAN => {
                self.put(if value == 0 { "false" } else { "true" })
            }
            Literal::Int(value) if java_type == Type::CHAR => {
                let unit = char::from_u32(value as u16 as u32)
                    .map_or(Unit::LoneSurrogate(value as u16), Unit::Char);
                self.quoted([unit], '\'');
            }
            Literal::Int(i32::MAX) => {
                self.of_box(b"java/lang/Integer", "MAX_VALUE", Some(format!("{:#x}", i32::MAX)))
            }
            Literal::Int(i32::MIN) => {
                self.of_box(b"java/lang/Integer", "MIN_VALUE", Some(format!("{:#x}", i32::MIN)))
            }
            Literal::Long(i64::MAX) => {
                self.of_box(b"java/lang/Long", "MAX_VALUE", Some(format!("{:#x}L", i64::MAX)))
            }
            Literal::Long(i64::MIN) => {
                self.of_box(b"java/lang/Long", "MIN_VALUE", Some(format!("{:#x}L", i64::MIN)))
            }
            Literal::Int(value @ LARGE..)
                if [value, value + 1].iter().any(|it| it.count_ones() == 1) =>
            {
                self.put(&format!("{value:#x}"))
            }
            Literal::Int(value) => self.put(value.format_into(&mut NumBuffer::new())),
            Literal::Long(value) => self.put(&format!("{value}L")),
            Literal::Float(bits) => match f32::from_bits(bits) {
                value if value.is_finite() => self.put(&format!("{value:?}f")),
                value if value.is_nan() && bits != f32::NAN.to_bits() => {
                    self.of_box(b"java/lang/Float", &format!("intBitsToFloat({bits:#x})"), None)
                }
                value => self.beyond_numbers(b"java/lang/Float", value.into(), "f"),
            },
            Literal::Double(bits) => match f64::from_bits(bits) {
                value if value.is_finite() => self.put(&format!("{value:?}")),
                value if value.is_nan() && bits != f64::NAN.to_bits() => {
                    self.of_box(b"java/lang/Double", &format!("longBitsToDouble({bits:#x}L)"), None)
                }
                value => self.beyond_numbers(b"java/lang/Double", value, ""),
            },
            Literal::String(text) => self.quoted(mutf8::units(text).map(|it| it.0), '"'),
            Literal::Class(class) => {
                self.java_type(*class);
                self.put(".class");
            }
        }
    }

    /// An operand of `&`, `|` or `^`. A number that is not small shows its bits in hexadecimal.
    pub fn mask(&mut self, operand: &Expression<'a>) {
        match operand.kind {
            Kind::Literal(Literal::Int(value)) if !SMALL.contains(&value.into()) => {
                self.put(&format!("{value:#x}"))
            }
            Kind::Literal(Literal::Long(value)) if !SMALL.contains(&value) => {
                self.put(&format!("{value:#x}L"))
            }
            _ => self.expression(operand),
        }
    }

    fn quoted(&mut self, units: impl IntoIterator<Item = Unit>, quote: char) {
        if self.is_full() {
            return;
        }
        self.put(quote.encode_utf8(&mut [0; 4]));
        units.into_iter().for_each(|unit| push_escaped(&mut self.text, unit, quote));
        self.text.push(quote);
    }

    fn beyond_numbers(&mut self, class: &'static [u8], value: f64, suffix: &str) {
        let (name, dividend) = if value.is_nan() {
            ("NaN", 0)
        } else if value > 0.0 {
            ("POSITIVE_INFINITY", 1)
        } else {
            ("NEGATIVE_INFINITY", -1)
        };
        self.of_box(class, name, Some(format!("({dividend}.0{suffix} / 0.0{suffix})")));
    }

    /// A member of a box class. That class itself defines its constants by a `formula`.
    fn of_box(&mut self, class: &'static [u8], member: &str, formula: Option<String>) {
        if let Some(formula) = formula.filter(|_| self.top.name == class) {
            return self.put(&formula);
        }
        self.qualifier(self.types.symbol(class));
        self.put(".");
        self.put(member);
    }
}
