//! The ways in which an instruction or a method handle can use a member (JVMS 5.4.3.5).

use super::opcode::Opcode;
use super::{Layout, Reader, Result};

/// Each row gives a kind its number, its name in a listing, and the opcode that behaves like it.
macro_rules! reference_kinds {
    ($($number:literal $kind:ident $name:literal $($opcode:ident)?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum ReferenceKind {
            $($kind,)*
            /// A number that means nothing. The JVM refuses the class, but it can still be listed.
            Invalid(u8),
        }

        impl ReferenceKind {
            pub fn new(number: u8) -> Self {
                match number {
                    $($number => Self::$kind,)*
                    _ => Self::Invalid(number),
                }
            }

            pub fn number(self) -> u8 {
                match self {
                    $(Self::$kind => $number,)*
                    Self::Invalid(number) => number,
                }
            }

            pub fn name(self) -> Option<&'static str> {
                match self {
                    $(Self::$kind => Some($name),)*
                    Self::Invalid(_) => None,
                }
            }

            /// The kind of a field access or call. That of a constructor call is `InvokeSpecial`.
            pub fn of_opcode(opcode: Opcode) -> Option<Self> {
                match opcode {
                    $($(Opcode::$opcode => Some(Self::$kind),)?)*
                    _ => None,
                }
            }

            /// The one instruction that does what a handle of this kind does.
            pub fn opcode(self) -> Option<Opcode> {
                match self {
                    $($(Self::$kind => Some(Opcode::$opcode),)?)*
                    _ => None,
                }
            }
        }
    };
}

reference_kinds! {
    1 GetField "getfield" GetField;
    2 GetStatic "getstatic" GetStatic;
    3 PutField "putfield" PutField;
    4 PutStatic "putstatic" PutStatic;
    5 InvokeVirtual "invokevirtual" InvokeVirtual;
    6 InvokeStatic "invokestatic" InvokeStatic;
    7 InvokeSpecial "invokespecial" InvokeSpecial;
    8 NewInvokeSpecial "newinvokespecial";
    9 InvokeInterface "invokeinterface" InvokeInterface;
}

impl ReferenceKind {
    pub fn is_field_access(self) -> bool {
        matches!(self, Self::GetField | Self::GetStatic | Self::PutField | Self::PutStatic)
    }
}

impl Layout for ReferenceKind {
    fn read(reader: &mut Reader) -> Result<Self> {
        u8::read(reader).map(Self::new)
    }

    fn write(&self, out: &mut Vec<u8>) {
        out.push(self.number());
    }
}
