//! The one table of opcodes (JVMS 6.5), which drives reading, writing, listing and analysis.

use Form::*;

use super::pool::{
    ANY_METHODREF, CLASS, FIELDREF, INTERFACE_METHODREF, INVOKE_DYNAMIC, Kinds, LOADABLE, METHODREF,
};
use super::stack::StackEffect::{self, *};
use super::stack::ValueKind::*;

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

/// Where execution goes after an instruction, unless the instruction fails with an exception.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// To the next instruction.
    Next,
    /// To the target or to the next instruction.
    Branch,
    /// To the target.
    Goto,
    /// To one of the cases or to the default.
    Switch,
    Return,
    Throw,
    /// To the target, a subroutine whose `ret` comes back to the next instruction.
    Jsr,
    /// To the return address in a local.
    Ret,
}

struct Description {
    mnemonic: &'static str,
    form: Form,
    stack_effect: StackEffect,
    flow: Flow,
}

/// Each row gives an opcode its byte, its names, its operands, its stack effect and its flow.
macro_rules! opcodes {
    ($($byte:literal $name:ident $mnemonic:literal $form:expr, $effect:expr, $flow:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum Opcode { $($name = $byte),* }

        impl Opcode {
            #[inline]
            pub fn new(byte: u8) -> Option<Self> {
                match byte {
                    $($byte => Some(Self::$name),)*
                    _ => None,
                }
            }
        }

        static TABLE: [Description; [$($byte),*].len()] = [$(Description {
            mnemonic: $mnemonic,
            form: $form,
            stack_effect: $effect,
            flow: Flow::$flow,
        }),*];
    };
}

impl Opcode {
    pub fn byte(self) -> u8 {
        self as u8
    }

    /// The name that the short, usual and wide forms share: `aload` for `aload_0`.
    #[inline]
    pub fn mnemonic(self) -> &'static str {
        TABLE[self as usize].mnemonic
    }

    /// [`Self::mnemonic`] padded with spaces, which is quicker to copy, and its length.
    #[inline]
    pub fn padded_mnemonic(self) -> (&'static [u8; 16], usize) {
        static PADDED: [[u8; 16]; TABLE.len()] = {
            let (mut padded, mut opcode) = ([[b' '; 16]; TABLE.len()], 0);
            while opcode < TABLE.len() {
                let name = TABLE[opcode].mnemonic.as_bytes();
                padded[opcode].split_at_mut(name.len()).0.copy_from_slice(name);
                opcode += 1;
            }
            padded
        };
        (&PADDED[self as usize], self.mnemonic().len())
    }

    #[inline]
    pub fn form(self) -> Form {
        TABLE[self as usize].form
    }

    #[inline]
    pub fn stack_effect(self) -> StackEffect {
        TABLE[self as usize].stack_effect
    }

    #[inline]
    pub fn flow(self) -> Flow {
        TABLE[self as usize].flow
    }

    /// Whether this is one of `istore` to `astore_3`.
    pub fn stores_local(self) -> bool {
        (Self::Istore.byte()..=Self::Astore3.byte()).contains(&self.byte())
    }
}

opcodes! {
    0x00 Nop "nop" Plain, Fixed(&[], None), Next;
    0x01 AconstNull "aconst_null" Plain, Fixed(&[], Some(Reference)), Next;
    0x02 IconstM1 "iconst_m1" Plain, Fixed(&[], Some(Int)), Next;
    0x03 Iconst0 "iconst_0" Plain, Fixed(&[], Some(Int)), Next;
    0x04 Iconst1 "iconst_1" Plain, Fixed(&[], Some(Int)), Next;
    0x05 Iconst2 "iconst_2" Plain, Fixed(&[], Some(Int)), Next;
    0x06 Iconst3 "iconst_3" Plain, Fixed(&[], Some(Int)), Next;
    0x07 Iconst4 "iconst_4" Plain, Fixed(&[], Some(Int)), Next;
    0x08 Iconst5 "iconst_5" Plain, Fixed(&[], Some(Int)), Next;
    0x09 Lconst0 "lconst_0" Plain, Fixed(&[], Some(Long)), Next;
    0x0a Lconst1 "lconst_1" Plain, Fixed(&[], Some(Long)), Next;
    0x0b Fconst0 "fconst_0" Plain, Fixed(&[], Some(Float)), Next;
    0x0c Fconst1 "fconst_1" Plain, Fixed(&[], Some(Float)), Next;
    0x0d Fconst2 "fconst_2" Plain, Fixed(&[], Some(Float)), Next;
    0x0e Dconst0 "dconst_0" Plain, Fixed(&[], Some(Double)), Next;
    0x0f Dconst1 "dconst_1" Plain, Fixed(&[], Some(Double)), Next;
    0x10 Bipush "bipush" Byte, Fixed(&[], Some(Int)), Next;
    0x11 Sipush "sipush" Short, Fixed(&[], Some(Int)), Next;
    0x12 Ldc "ldc" NarrowConstant, PushesConstant, Next;
    0x13 LdcW "ldc" Pool(LOADABLE), PushesConstant, Next;
    0x14 Ldc2W "ldc" Pool(LOADABLE), PushesConstant, Next;
    0x15 Iload "iload" Local, Fixed(&[], Some(Int)), Next;
    0x16 Lload "lload" Local, Fixed(&[], Some(Long)), Next;
    0x17 Fload "fload" Local, Fixed(&[], Some(Float)), Next;
    0x18 Dload "dload" Local, Fixed(&[], Some(Double)), Next;
    0x19 Aload "aload" Local, Fixed(&[], Some(Reference)), Next;
    0x1a Iload0 "iload" Implicit(0), Fixed(&[], Some(Int)), Next;
    0x1b Iload1 "iload" Implicit(1), Fixed(&[], Some(Int)), Next;
    0x1c Iload2 "iload" Implicit(2), Fixed(&[], Some(Int)), Next;
    0x1d Iload3 "iload" Implicit(3), Fixed(&[], Some(Int)), Next;
    0x1e Lload0 "lload" Implicit(0), Fixed(&[], Some(Long)), Next;
    0x1f Lload1 "lload" Implicit(1), Fixed(&[], Some(Long)), Next;
    0x20 Lload2 "lload" Implicit(2), Fixed(&[], Some(Long)), Next;
    0x21 Lload3 "lload" Implicit(3), Fixed(&[], Some(Long)), Next;
    0x22 Fload0 "fload" Implicit(0), Fixed(&[], Some(Float)), Next;
    0x23 Fload1 "fload" Implicit(1), Fixed(&[], Some(Float)), Next;
    0x24 Fload2 "fload" Implicit(2), Fixed(&[], Some(Float)), Next;
    0x25 Fload3 "fload" Implicit(3), Fixed(&[], Some(Float)), Next;
    0x26 Dload0 "dload" Implicit(0), Fixed(&[], Some(Double)), Next;
    0x27 Dload1 "dload" Implicit(1), Fixed(&[], Some(Double)), Next;
    0x28 Dload2 "dload" Implicit(2), Fixed(&[], Some(Double)), Next;
    0x29 Dload3 "dload" Implicit(3), Fixed(&[], Some(Double)), Next;
    0x2a Aload0 "aload" Implicit(0), Fixed(&[], Some(Reference)), Next;
    0x2b Aload1 "aload" Implicit(1), Fixed(&[], Some(Reference)), Next;
    0x2c Aload2 "aload" Implicit(2), Fixed(&[], Some(Reference)), Next;
    0x2d Aload3 "aload" Implicit(3), Fixed(&[], Some(Reference)), Next;
    0x2e Iaload "iaload" Plain, Fixed(&[Reference, Int], Some(Int)), Next;
    0x2f Laload "laload" Plain, Fixed(&[Reference, Int], Some(Long)), Next;
    0x30 Faload "faload" Plain, Fixed(&[Reference, Int], Some(Float)), Next;
    0x31 Daload "daload" Plain, Fixed(&[Reference, Int], Some(Double)), Next;
    0x32 Aaload "aaload" Plain, Fixed(&[Reference, Int], Some(Reference)), Next;
    0x33 Baload "baload" Plain, Fixed(&[Reference, Int], Some(Int)), Next;
    0x34 Caload "caload" Plain, Fixed(&[Reference, Int], Some(Int)), Next;
    0x35 Saload "saload" Plain, Fixed(&[Reference, Int], Some(Int)), Next;
    0x36 Istore "istore" Local, Fixed(&[Int], None), Next;
    0x37 Lstore "lstore" Local, Fixed(&[Long], None), Next;
    0x38 Fstore "fstore" Local, Fixed(&[Float], None), Next;
    0x39 Dstore "dstore" Local, Fixed(&[Double], None), Next;
    0x3a Astore "astore" Local, Fixed(&[Reference], None), Next;
    0x3b Istore0 "istore" Implicit(0), Fixed(&[Int], None), Next;
    0x3c Istore1 "istore" Implicit(1), Fixed(&[Int], None), Next;
    0x3d Istore2 "istore" Implicit(2), Fixed(&[Int], None), Next;
    0x3e Istore3 "istore" Implicit(3), Fixed(&[Int], None), Next;
    0x3f Lstore0 "lstore" Implicit(0), Fixed(&[Long], None), Next;
    0x40 Lstore1 "lstore" Implicit(1), Fixed(&[Long], None), Next;
    0x41 Lstore2 "lstore" Implicit(2), Fixed(&[Long], None), Next;
    0x42 Lstore3 "lstore" Implicit(3), Fixed(&[Long], None), Next;
    0x43 Fstore0 "fstore" Implicit(0), Fixed(&[Float], None), Next;
    0x44 Fstore1 "fstore" Implicit(1), Fixed(&[Float], None), Next;
    0x45 Fstore2 "fstore" Implicit(2), Fixed(&[Float], None), Next;
    0x46 Fstore3 "fstore" Implicit(3), Fixed(&[Float], None), Next;
    0x47 Dstore0 "dstore" Implicit(0), Fixed(&[Double], None), Next;
    0x48 Dstore1 "dstore" Implicit(1), Fixed(&[Double], None), Next;
    0x49 Dstore2 "dstore" Implicit(2), Fixed(&[Double], None), Next;
    0x4a Dstore3 "dstore" Implicit(3), Fixed(&[Double], None), Next;
    0x4b Astore0 "astore" Implicit(0), Fixed(&[Reference], None), Next;
    0x4c Astore1 "astore" Implicit(1), Fixed(&[Reference], None), Next;
    0x4d Astore2 "astore" Implicit(2), Fixed(&[Reference], None), Next;
    0x4e Astore3 "astore" Implicit(3), Fixed(&[Reference], None), Next;
    0x4f Iastore "iastore" Plain, Fixed(&[Reference, Int, Int], None), Next;
    0x50 Lastore "lastore" Plain, Fixed(&[Reference, Int, Long], None), Next;
    0x51 Fastore "fastore" Plain, Fixed(&[Reference, Int, Float], None), Next;
    0x52 Dastore "dastore" Plain, Fixed(&[Reference, Int, Double], None), Next;
    0x53 Aastore "aastore" Plain, Fixed(&[Reference, Int, Reference], None), Next;
    0x54 Bastore "bastore" Plain, Fixed(&[Reference, Int, Int], None), Next;
    0x55 Castore "castore" Plain, Fixed(&[Reference, Int, Int], None), Next;
    0x56 Sastore "sastore" Plain, Fixed(&[Reference, Int, Int], None), Next;
    0x57 Pop "pop" Plain, Shuffle(1, &[]), Next;
    0x58 Pop2 "pop2" Plain, Shuffle(2, &[]), Next;
    0x59 Dup "dup" Plain, Shuffle(1, &[0, 0]), Next;
    0x5a DupX1 "dup_x1" Plain, Shuffle(2, &[1, 0, 1]), Next;
    0x5b DupX2 "dup_x2" Plain, Shuffle(3, &[2, 0, 1, 2]), Next;
    0x5c Dup2 "dup2" Plain, Shuffle(2, &[0, 1, 0, 1]), Next;
    0x5d Dup2X1 "dup2_x1" Plain, Shuffle(3, &[1, 2, 0, 1, 2]), Next;
    0x5e Dup2X2 "dup2_x2" Plain, Shuffle(4, &[2, 3, 0, 1, 2, 3]), Next;
    0x5f Swap "swap" Plain, Shuffle(2, &[1, 0]), Next;
    0x60 Iadd "iadd" Plain, Fixed(&[Int, Int], Some(Int)), Next;
    0x61 Ladd "ladd" Plain, Fixed(&[Long, Long], Some(Long)), Next;
    0x62 Fadd "fadd" Plain, Fixed(&[Float, Float], Some(Float)), Next;
    0x63 Dadd "dadd" Plain, Fixed(&[Double, Double], Some(Double)), Next;
    0x64 Isub "isub" Plain, Fixed(&[Int, Int], Some(Int)), Next;
    0x65 Lsub "lsub" Plain, Fixed(&[Long, Long], Some(Long)), Next;
    0x66 Fsub "fsub" Plain, Fixed(&[Float, Float], Some(Float)), Next;
    0x67 Dsub "dsub" Plain, Fixed(&[Double, Double], Some(Double)), Next;
    0x68 Imul "imul" Plain, Fixed(&[Int, Int], Some(Int)), Next;
    0x69 Lmul "lmul" Plain, Fixed(&[Long, Long], Some(Long)), Next;
    0x6a Fmul "fmul" Plain, Fixed(&[Float, Float], Some(Float)), Next;
    0x6b Dmul "dmul" Plain, Fixed(&[Double, Double], Some(Double)), Next;
    0x6c Idiv "idiv" Plain, Fixed(&[Int, Int], Some(Int)), Next;
    0x6d Ldiv "ldiv" Plain, Fixed(&[Long, Long], Some(Long)), Next;
    0x6e Fdiv "fdiv" Plain, Fixed(&[Float, Float], Some(Float)), Next;
    0x6f Ddiv "ddiv" Plain, Fixed(&[Double, Double], Some(Double)), Next;
    0x70 Irem "irem" Plain, Fixed(&[Int, Int], Some(Int)), Next;
    0x71 Lrem "lrem" Plain, Fixed(&[Long, Long], Some(Long)), Next;
    0x72 Frem "frem" Plain, Fixed(&[Float, Float], Some(Float)), Next;
    0x73 Drem "drem" Plain, Fixed(&[Double, Double], Some(Double)), Next;
    0x74 Ineg "ineg" Plain, Fixed(&[Int], Some(Int)), Next;
    0x75 Lneg "lneg" Plain, Fixed(&[Long], Some(Long)), Next;
    0x76 Fneg "fneg" Plain, Fixed(&[Float], Some(Float)), Next;
    0x77 Dneg "dneg" Plain, Fixed(&[Double], Some(Double)), Next;
    0x78 Ishl "ishl" Plain, Fixed(&[Int, Int], Some(Int)), Next;
    0x79 Lshl "lshl" Plain, Fixed(&[Long, Int], Some(Long)), Next;
    0x7a Ishr "ishr" Plain, Fixed(&[Int, Int], Some(Int)), Next;
    0x7b Lshr "lshr" Plain, Fixed(&[Long, Int], Some(Long)), Next;
    0x7c Iushr "iushr" Plain, Fixed(&[Int, Int], Some(Int)), Next;
    0x7d Lushr "lushr" Plain, Fixed(&[Long, Int], Some(Long)), Next;
    0x7e Iand "iand" Plain, Fixed(&[Int, Int], Some(Int)), Next;
    0x7f Land "land" Plain, Fixed(&[Long, Long], Some(Long)), Next;
    0x80 Ior "ior" Plain, Fixed(&[Int, Int], Some(Int)), Next;
    0x81 Lor "lor" Plain, Fixed(&[Long, Long], Some(Long)), Next;
    0x82 Ixor "ixor" Plain, Fixed(&[Int, Int], Some(Int)), Next;
    0x83 Lxor "lxor" Plain, Fixed(&[Long, Long], Some(Long)), Next;
    0x84 Iinc "iinc" Increment, Fixed(&[], None), Next;
    0x85 I2l "i2l" Plain, Fixed(&[Int], Some(Long)), Next;
    0x86 I2f "i2f" Plain, Fixed(&[Int], Some(Float)), Next;
    0x87 I2d "i2d" Plain, Fixed(&[Int], Some(Double)), Next;
    0x88 L2i "l2i" Plain, Fixed(&[Long], Some(Int)), Next;
    0x89 L2f "l2f" Plain, Fixed(&[Long], Some(Float)), Next;
    0x8a L2d "l2d" Plain, Fixed(&[Long], Some(Double)), Next;
    0x8b F2i "f2i" Plain, Fixed(&[Float], Some(Int)), Next;
    0x8c F2l "f2l" Plain, Fixed(&[Float], Some(Long)), Next;
    0x8d F2d "f2d" Plain, Fixed(&[Float], Some(Double)), Next;
    0x8e D2i "d2i" Plain, Fixed(&[Double], Some(Int)), Next;
    0x8f D2l "d2l" Plain, Fixed(&[Double], Some(Long)), Next;
    0x90 D2f "d2f" Plain, Fixed(&[Double], Some(Float)), Next;
    0x91 I2b "i2b" Plain, Fixed(&[Int], Some(Int)), Next;
    0x92 I2c "i2c" Plain, Fixed(&[Int], Some(Int)), Next;
    0x93 I2s "i2s" Plain, Fixed(&[Int], Some(Int)), Next;
    0x94 Lcmp "lcmp" Plain, Fixed(&[Long, Long], Some(Int)), Next;
    0x95 Fcmpl "fcmpl" Plain, Fixed(&[Float, Float], Some(Int)), Next;
    0x96 Fcmpg "fcmpg" Plain, Fixed(&[Float, Float], Some(Int)), Next;
    0x97 Dcmpl "dcmpl" Plain, Fixed(&[Double, Double], Some(Int)), Next;
    0x98 Dcmpg "dcmpg" Plain, Fixed(&[Double, Double], Some(Int)), Next;
    0x99 IfEq "ifeq" Branch, Fixed(&[Int], None), Branch;
    0x9a IfNe "ifne" Branch, Fixed(&[Int], None), Branch;
    0x9b IfLt "iflt" Branch, Fixed(&[Int], None), Branch;
    0x9c IfGe "ifge" Branch, Fixed(&[Int], None), Branch;
    0x9d IfGt "ifgt" Branch, Fixed(&[Int], None), Branch;
    0x9e IfLe "ifle" Branch, Fixed(&[Int], None), Branch;
    0x9f IfIcmpeq "if_icmpeq" Branch, Fixed(&[Int, Int], None), Branch;
    0xa0 IfIcmpne "if_icmpne" Branch, Fixed(&[Int, Int], None), Branch;
    0xa1 IfIcmplt "if_icmplt" Branch, Fixed(&[Int, Int], None), Branch;
    0xa2 IfIcmpge "if_icmpge" Branch, Fixed(&[Int, Int], None), Branch;
    0xa3 IfIcmpgt "if_icmpgt" Branch, Fixed(&[Int, Int], None), Branch;
    0xa4 IfIcmple "if_icmple" Branch, Fixed(&[Int, Int], None), Branch;
    0xa5 IfAcmpeq "if_acmpeq" Branch, Fixed(&[Reference, Reference], None), Branch;
    0xa6 IfAcmpne "if_acmpne" Branch, Fixed(&[Reference, Reference], None), Branch;
    0xa7 Goto "goto" Branch, Fixed(&[], None), Goto;
    0xa8 Jsr "jsr" Branch, Fixed(&[], Some(ReturnAddress)), Jsr;
    0xa9 Ret "ret" Local, Fixed(&[], None), Ret;
    0xaa TableSwitch "tableswitch" TableSwitch, Fixed(&[Int], None), Switch;
    0xab LookupSwitch "lookupswitch" LookupSwitch, Fixed(&[Int], None), Switch;
    0xac Ireturn "ireturn" Plain, Fixed(&[Int], None), Return;
    0xad Lreturn "lreturn" Plain, Fixed(&[Long], None), Return;
    0xae Freturn "freturn" Plain, Fixed(&[Float], None), Return;
    0xaf Dreturn "dreturn" Plain, Fixed(&[Double], None), Return;
    0xb0 Areturn "areturn" Plain, Fixed(&[Reference], None), Return;
    0xb1 Return "return" Plain, Fixed(&[], None), Return;
    0xb2 GetStatic "getstatic" Pool(FIELDREF), ReadsField(&[]), Next;
    0xb3 PutStatic "putstatic" Pool(FIELDREF), WritesField(&[]), Next;
    0xb4 GetField "getfield" Pool(FIELDREF), ReadsField(&[Reference]), Next;
    0xb5 PutField "putfield" Pool(FIELDREF), WritesField(&[Reference]), Next;
    0xb6 InvokeVirtual "invokevirtual" Pool(METHODREF), Calls(&[Reference]), Next;
    0xb7 InvokeSpecial "invokespecial" Pool(ANY_METHODREF), Calls(&[Reference]), Next;
    0xb8 InvokeStatic "invokestatic" Pool(ANY_METHODREF), Calls(&[]), Next;
    0xb9 InvokeInterface "invokeinterface" PoolAndShort(INTERFACE_METHODREF),
        Calls(&[Reference]), Next;
    0xba InvokeDynamic "invokedynamic" PoolAndShort(INVOKE_DYNAMIC), Calls(&[]), Next;
    0xbb New "new" Pool(CLASS), Fixed(&[], Some(Reference)), Next;
    0xbc NewArray "newarray" ArrayType, Fixed(&[Int], Some(Reference)), Next;
    0xbd ANewArray "anewarray" Pool(CLASS), Fixed(&[Int], Some(Reference)), Next;
    0xbe ArrayLength "arraylength" Plain, Fixed(&[Reference], Some(Int)), Next;
    0xbf Athrow "athrow" Plain, Fixed(&[Reference], None), Throw;
    0xc0 CheckCast "checkcast" Pool(CLASS), Fixed(&[Reference], Some(Reference)), Next;
    0xc1 InstanceOf "instanceof" Pool(CLASS), Fixed(&[Reference], Some(Int)), Next;
    0xc2 MonitorEnter "monitorenter" Plain, Fixed(&[Reference], None), Next;
    0xc3 MonitorExit "monitorexit" Plain, Fixed(&[Reference], None), Next;
    0xc4 Wide "wide" Wide, Fixed(&[], None), Next;
    0xc5 MultiANewArray "multianewarray" Dimensions, PopsDimensions, Next;
    0xc6 IfNull "ifnull" Branch, Fixed(&[Reference], None), Branch;
    0xc7 IfNonNull "ifnonnull" Branch, Fixed(&[Reference], None), Branch;
    0xc8 GotoW "goto" WideBranch, Fixed(&[], None), Goto;
    0xc9 JsrW "jsr" WideBranch, Fixed(&[], Some(ReturnAddress)), Jsr;
}
