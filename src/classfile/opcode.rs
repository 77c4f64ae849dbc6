//! The one table of opcodes (JVMS 6.5), which drives reading, writing and listing.

use Form::*;

use super::pool::{
    ANY_METHODREF, CLASS, FIELDREF, INTERFACE_METHODREF, INVOKE_DYNAMIC, Kinds, LOADABLE, METHODREF,
};

/// How the operands of an instruction are laid out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Plain,
    /// A local whose slot is part of the opcode, as in `aload_0`.
    Implicit(u8),
    Local,
    Increment,
    Byte,
    Short,
    ArrayType,
    /// A one-byte pool index.
    NarrowConstant,
    Pool(Kinds),
    /// A pool index, then two bytes that follow from it in a valid class.
    PoolAndShort(Kinds),
    /// A class, then a number of dimensions.
    Dimensions,
    Branch,
    WideBranch,
    TableSwitch,
    LookupSwitch,
    Wide,
}

impl Form {
    /// The kinds of pool entry that the operand may name.
    pub fn kinds(self) -> Kinds {
        match self {
            NarrowConstant => LOADABLE,
            Pool(kinds) | PoolAndShort(kinds) => kinds,
            Dimensions => CLASS,
            _ => 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opcode(u8);

impl Opcode {
    pub const INVOKEVIRTUAL: Self = Self(0xb6);
    pub const INVOKESPECIAL: Self = Self(0xb7);
    pub const INVOKESTATIC: Self = Self(0xb8);
    pub const INVOKEINTERFACE: Self = Self(0xb9);
    pub const WIDE: Self = Self(0xc4);

    #[inline]
    pub fn new(byte: u8) -> Option<Self> {
        (usize::from(byte) < TABLE.len()).then_some(Self(byte))
    }

    pub fn byte(self) -> u8 {
        self.0
    }

    /// The name that the short, usual and wide forms share: `aload` for `aload_0`.
    #[inline]
    pub fn mnemonic(self) -> &'static str {
        TABLE[usize::from(self.0)].0
    }

    /// [`Self::mnemonic`] at a fixed size, which is quicker to copy, and its length.
    #[inline]
    pub fn padded_mnemonic(self) -> (&'static [u8; 16], usize) {
        static PADDED: [[u8; 16]; TABLE.len()] = {
            let (mut padded, mut opcode) = ([[0; 16]; TABLE.len()], 0);
            while opcode < TABLE.len() {
                let name = TABLE[opcode].0.as_bytes();
                padded[opcode].split_at_mut(name.len()).0.copy_from_slice(name);
                opcode += 1;
            }
            padded
        };
        (&PADDED[usize::from(self.0)], self.mnemonic().len())
    }

    #[inline]
    pub fn form(self) -> Form {
        TABLE[usize::from(self.0)].1
    }

    /// Whether this is one of `istore` to `astore_3`.
    pub fn stores_local(self) -> bool {
        matches!(self.0, 0x36..=0x4e)
    }
}

#[rustfmt::skip]
static TABLE: [(&str, Form); 202] = [
    // 0x00
    ("nop", Plain), ("aconst_null", Plain), ("iconst_m1", Plain), ("iconst_0", Plain),
    ("iconst_1", Plain), ("iconst_2", Plain), ("iconst_3", Plain), ("iconst_4", Plain),
    ("iconst_5", Plain), ("lconst_0", Plain), ("lconst_1", Plain), ("fconst_0", Plain),
    ("fconst_1", Plain), ("fconst_2", Plain), ("dconst_0", Plain), ("dconst_1", Plain),
    // 0x10
    ("bipush", Byte), ("sipush", Short), ("ldc", NarrowConstant), ("ldc", Pool(LOADABLE)),
    ("ldc", Pool(LOADABLE)), ("iload", Local), ("lload", Local), ("fload", Local), ("dload", Local),
    ("aload", Local), ("iload", Implicit(0)), ("iload", Implicit(1)), ("iload", Implicit(2)),
    ("iload", Implicit(3)), ("lload", Implicit(0)), ("lload", Implicit(1)),
    // 0x20
    ("lload", Implicit(2)), ("lload", Implicit(3)), ("fload", Implicit(0)), ("fload", Implicit(1)),
    ("fload", Implicit(2)), ("fload", Implicit(3)), ("dload", Implicit(0)), ("dload", Implicit(1)),
    ("dload", Implicit(2)), ("dload", Implicit(3)), ("aload", Implicit(0)), ("aload", Implicit(1)),
    ("aload", Implicit(2)), ("aload", Implicit(3)), ("iaload", Plain), ("laload", Plain),
    // 0x30
    ("faload", Plain), ("daload", Plain), ("aaload", Plain), ("baload", Plain), ("caload", Plain),
    ("saload", Plain), ("istore", Local), ("lstore", Local), ("fstore", Local), ("dstore", Local),
    ("astore", Local), ("istore", Implicit(0)), ("istore", Implicit(1)), ("istore", Implicit(2)),
    ("istore", Implicit(3)), ("lstore", Implicit(0)),
    // 0x40
    ("lstore", Implicit(1)), ("lstore", Implicit(2)), ("lstore", Implicit(3)),
    ("fstore", Implicit(0)), ("fstore", Implicit(1)), ("fstore", Implicit(2)),
    ("fstore", Implicit(3)), ("dstore", Implicit(0)), ("dstore", Implicit(1)),
    ("dstore", Implicit(2)), ("dstore", Implicit(3)), ("astore", Implicit(0)),
    ("astore", Implicit(1)), ("astore", Implicit(2)), ("astore", Implicit(3)), ("iastore", Plain),
    // 0x50
    ("lastore", Plain), ("fastore", Plain), ("dastore", Plain), ("aastore", Plain),
    ("bastore", Plain), ("castore", Plain), ("sastore", Plain), ("pop", Plain), ("pop2", Plain),
    ("dup", Plain), ("dup_x1", Plain), ("dup_x2", Plain), ("dup2", Plain), ("dup2_x1", Plain),
    ("dup2_x2", Plain), ("swap", Plain),
    // 0x60
    ("iadd", Plain), ("ladd", Plain), ("fadd", Plain), ("dadd", Plain), ("isub", Plain),
    ("lsub", Plain), ("fsub", Plain), ("dsub", Plain), ("imul", Plain), ("lmul", Plain),
    ("fmul", Plain), ("dmul", Plain), ("idiv", Plain), ("ldiv", Plain), ("fdiv", Plain),
    ("ddiv", Plain),
    // 0x70
    ("irem", Plain), ("lrem", Plain), ("frem", Plain), ("drem", Plain), ("ineg", Plain),
    ("lneg", Plain), ("fneg", Plain), ("dneg", Plain), ("ishl", Plain), ("lshl", Plain),
    ("ishr", Plain), ("lshr", Plain), ("iushr", Plain), ("lushr", Plain), ("iand", Plain),
    ("land", Plain),
    // 0x80
    ("ior", Plain), ("lor", Plain), ("ixor", Plain), ("lxor", Plain), ("iinc", Increment),
    ("i2l", Plain), ("i2f", Plain), ("i2d", Plain), ("l2i", Plain), ("l2f", Plain), ("l2d", Plain),
    ("f2i", Plain), ("f2l", Plain), ("f2d", Plain), ("d2i", Plain), ("d2l", Plain),
    // 0x90
    ("d2f", Plain), ("i2b", Plain), ("i2c", Plain), ("i2s", Plain), ("lcmp", Plain),
    ("fcmpl", Plain), ("fcmpg", Plain), ("dcmpl", Plain), ("dcmpg", Plain), ("ifeq", Branch),
    ("ifne", Branch), ("iflt", Branch), ("ifge", Branch), ("ifgt", Branch), ("ifle", Branch),
    ("if_icmpeq", Branch),
    // 0xa0
    ("if_icmpne", Branch), ("if_icmplt", Branch), ("if_icmpge", Branch), ("if_icmpgt", Branch),
    ("if_icmple", Branch), ("if_acmpeq", Branch), ("if_acmpne", Branch), ("goto", Branch),
    ("jsr", Branch), ("ret", Local), ("tableswitch", TableSwitch), ("lookupswitch", LookupSwitch),
    ("ireturn", Plain), ("lreturn", Plain), ("freturn", Plain), ("dreturn", Plain),
    // 0xb0
    ("areturn", Plain), ("return", Plain), ("getstatic", Pool(FIELDREF)),
    ("putstatic", Pool(FIELDREF)), ("getfield", Pool(FIELDREF)), ("putfield", Pool(FIELDREF)),
    ("invokevirtual", Pool(METHODREF)), ("invokespecial", Pool(ANY_METHODREF)),
    ("invokestatic", Pool(ANY_METHODREF)), ("invokeinterface", PoolAndShort(INTERFACE_METHODREF)),
    ("invokedynamic", PoolAndShort(INVOKE_DYNAMIC)), ("new", Pool(CLASS)), ("newarray", ArrayType),
    ("anewarray", Pool(CLASS)), ("arraylength", Plain), ("athrow", Plain),
    // 0xc0
    ("checkcast", Pool(CLASS)), ("instanceof", Pool(CLASS)), ("monitorenter", Plain),
    ("monitorexit", Plain), ("wide", Wide), ("multianewarray", Dimensions), ("ifnull", Branch),
    ("ifnonnull", Branch), ("goto", WideBranch), ("jsr", WideBranch),
];
