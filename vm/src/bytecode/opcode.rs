//! The one table of opcodes. The parser, printer, importer, verifier and `docs/mbc.md` all derive from it.
//!
//! Encodings that only save bytes (`iload_0`, `ldc_w`, `goto_w`, `wide`) are read as their general form.

use super::{Argument, BinaryOp, Cond, Constant, Kind, Storage, UnaryOp};

/// What an instruction does, with the variations between opcodes as data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Nothing.
    Nop,
    /// Pushes its argument.
    Constant,
    /// Pushes a local.
    Load(Kind),
    /// Pops into a local.
    Store(Kind),
    /// Adds to an `int` local.
    Increment,
    /// Reads an array. [`Storage::Byte`] stands for `boolean` too.
    LoadElement(Storage),
    /// Writes an array. [`Storage::Byte`] stands for `boolean` too.
    StoreElement(Storage),
    /// Drops this many slots.
    Pop(u8),
    /// `Dup(n, m)` copies the top `n` slots to beneath the `m` slots under them.
    Dup(u8, u8),
    /// Exchanges the top two slots.
    Swap,
    /// Arithmetic on one value.
    Unary(UnaryOp),
    /// Arithmetic on two values, the left of this kind.
    Binary(BinaryOp, Kind),
    /// Compares one value with 0 or null.
    BranchZero(Cond, Kind),
    /// Compares two values.
    Branch(Cond, Kind),
    /// Always jumps.
    Jump,
    /// Jumps by value.
    Switch,
    /// Leaves the method.
    Return(Option<Kind>),
    /// Reads a static field.
    GetStatic,
    /// Writes a static field.
    PutStatic,
    /// Reads an instance field.
    GetField,
    /// Writes an instance field.
    PutField,
    /// Calls a method.
    Call(Invoke),
    /// Allocates an object.
    New,
    /// Allocates an array; the argument is its component.
    NewArray,
    /// Allocates nested arrays.
    NewMultiArray,
    /// Reads an array's length.
    ArrayLength,
    /// Throws.
    Throw,
    /// Casts.
    CheckCast,
    /// Tests a type.
    InstanceOf,
    /// Takes a lock.
    Enter,
    /// Releases a lock.
    Exit,
}

/// How a call finds its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invoke {
    /// By the receiver's class.
    Virtual,
    /// As named, with a receiver.
    Special,
    /// As named, with no receiver.
    Static,
    /// By the receiver's class, which must implement the interface.
    Interface,
}

/// What is written after a mnemonic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Nothing.
    Bare,
    /// Nothing; the argument is null.
    Null,
    /// Nothing; the argument is this number.
    Implied(Kind, i8),
    /// An 8-bit number.
    Byte,
    /// A 16-bit number.
    Short,
    /// Any constant but null.
    Literal,
    /// A local.
    Local,
    /// A local and a 16-bit number.
    Increment,
    /// A label.
    Label,
    /// Values with their labels, and a default.
    Cases,
    /// A field.
    Field,
    /// A method.
    Method,
    /// A class.
    Class,
    /// A class or array type.
    Reference,
    /// Any type.
    Component,
    /// An array type and a count.
    Dimensions,
}

struct Row {
    mnemonic: &'static str,
    format: Format,
    action: Action,
    stack: &'static str,
    summary: &'static str,
}

macro_rules! opcodes {
    ($($byte:literal $name:ident $mnemonic:literal $format:ident $(($($detail:expr),*))?,
       $action:expr, $stack:literal, $summary:literal;)*) => {
        /// A JVM instruction.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Opcode {
            $(#[doc = $summary] $name,)*
        }

        static ROWS: &[Row] = {
            use {Action::*, BinaryOp::*, Cond::*, Kind::*, UnaryOp::*};
            &[$(Row {
                mnemonic: $mnemonic,
                format: Format::$format $(($($detail),*))?,
                action: $action,
                stack: $stack,
                summary: $summary,
            },)*]
        };

        impl Opcode {
            /// Every opcode, in the order of their encodings.
            pub const ALL: &[Opcode] = &[$(Opcode::$name,)*];

            /// The opcode with this encoding in a class file.
            pub fn from_byte(byte: u8) -> Option<Opcode> {
                match byte {
                    $($byte => Some(Opcode::$name),)*
                    _ => None,
                }
            }

            /// The opcode with this mnemonic, in lower case.
            pub fn from_mnemonic(mnemonic: &str) -> Option<Opcode> {
                match mnemonic {
                    $($mnemonic => Some(Opcode::$name),)*
                    _ => None,
                }
            }
        }
    };
}

impl Opcode {
    /// The first opcode with this action.
    pub fn doing(action: Action) -> Option<Opcode> {
        Opcode::ALL.iter().copied().find(|opcode| opcode.action() == action)
    }

    /// The argument of an opcode that is written with none.
    pub fn implied_argument(self) -> Argument {
        Argument::Constant(match self.format() {
            Format::Null => Constant::Null,
            Format::Implied(Kind::Long, value) => Constant::Long(value.into()),
            Format::Implied(Kind::Float, value) => Constant::Float(f32::from(value).to_bits()),
            Format::Implied(Kind::Double, value) => Constant::Double(f64::from(value).to_bits()),
            Format::Implied(_, value) => Constant::Int(value.into()),
            _ => return Argument::None,
        })
    }

    /// Its name in text.
    pub fn mnemonic(self) -> &'static str {
        ROWS[self as usize].mnemonic
    }

    /// What follows the mnemonic.
    pub fn format(self) -> Format {
        ROWS[self as usize].format
    }

    /// What it does.
    pub fn action(self) -> Action {
        ROWS[self as usize].action
    }

    /// The top of the stack before and after, for the reference.
    pub fn stack(self) -> &'static str {
        ROWS[self as usize].stack
    }

    /// One sentence for the reference.
    pub fn summary(self) -> &'static str {
        ROWS[self as usize].summary
    }
}

opcodes! {
    0x00 Nop "nop" Bare, Nop, "->", "Does nothing.";
    0x01 AconstNull "aconst_null" Null, Constant, "-> ref", "Pushes null.";
    0x02 IconstM1 "iconst_m1" Implied(Int, -1), Constant, "-> int", "Pushes -1.";
    0x03 Iconst0 "iconst_0" Implied(Int, 0), Constant, "-> int", "Pushes 0.";
    0x04 Iconst1 "iconst_1" Implied(Int, 1), Constant, "-> int", "Pushes 1.";
    0x05 Iconst2 "iconst_2" Implied(Int, 2), Constant, "-> int", "Pushes 2.";
    0x06 Iconst3 "iconst_3" Implied(Int, 3), Constant, "-> int", "Pushes 3.";
    0x07 Iconst4 "iconst_4" Implied(Int, 4), Constant, "-> int", "Pushes 4.";
    0x08 Iconst5 "iconst_5" Implied(Int, 5), Constant, "-> int", "Pushes 5.";
    0x09 Lconst0 "lconst_0" Implied(Long, 0), Constant, "-> long", "Pushes 0.";
    0x0a Lconst1 "lconst_1" Implied(Long, 1), Constant, "-> long", "Pushes 1.";
    0x0b Fconst0 "fconst_0" Implied(Float, 0), Constant, "-> float", "Pushes 0.";
    0x0c Fconst1 "fconst_1" Implied(Float, 1), Constant, "-> float", "Pushes 1.";
    0x0d Fconst2 "fconst_2" Implied(Float, 2), Constant, "-> float", "Pushes 2.";
    0x0e Dconst0 "dconst_0" Implied(Double, 0), Constant, "-> double", "Pushes 0.";
    0x0f Dconst1 "dconst_1" Implied(Double, 1), Constant, "-> double", "Pushes 1.";
    0x10 Bipush "bipush" Byte, Constant, "-> int", "Pushes a number from -128 to 127.";
    0x11 Sipush "sipush" Short, Constant, "-> int", "Pushes a number from -32768 to 32767.";
    0x12 Ldc "ldc" Literal, Constant, "-> value", "Pushes a number of any type, a string or a class.";
    0x15 Iload "iload" Local, Load(Int), "-> int", "Reads a local.";
    0x16 Lload "lload" Local, Load(Long), "-> long", "Reads a local.";
    0x17 Fload "fload" Local, Load(Float), "-> float", "Reads a local.";
    0x18 Dload "dload" Local, Load(Double), "-> double", "Reads a local.";
    0x19 Aload "aload" Local, Load(Ref), "-> ref", "Reads a local.";
    0x2e Iaload "iaload" Bare, LoadElement(Storage::Int), "array index -> int", "Reads an int element.";
    0x2f Laload "laload" Bare, LoadElement(Storage::Long), "array index -> long", "Reads a long element.";
    0x30 Faload "faload" Bare, LoadElement(Storage::Float), "array index -> float", "Reads a float element.";
    0x31 Daload "daload" Bare, LoadElement(Storage::Double), "array index -> double", "Reads a double element.";
    0x32 Aaload "aaload" Bare, LoadElement(Storage::Ref), "array index -> ref", "Reads a reference element.";
    0x33 Baload "baload" Bare, LoadElement(Storage::Byte), "array index -> int", "Reads a byte or boolean element.";
    0x34 Caload "caload" Bare, LoadElement(Storage::Char), "array index -> int", "Reads a char element.";
    0x35 Saload "saload" Bare, LoadElement(Storage::Short), "array index -> int", "Reads a short element.";
    0x36 Istore "istore" Local, Store(Int), "int ->", "Writes a local.";
    0x37 Lstore "lstore" Local, Store(Long), "long ->", "Writes a local.";
    0x38 Fstore "fstore" Local, Store(Float), "float ->", "Writes a local.";
    0x39 Dstore "dstore" Local, Store(Double), "double ->", "Writes a local.";
    0x3a Astore "astore" Local, Store(Ref), "ref ->", "Writes a local.";
    0x4f Iastore "iastore" Bare, StoreElement(Storage::Int), "array index int ->", "Writes an int element.";
    0x50 Lastore "lastore" Bare, StoreElement(Storage::Long), "array index long ->", "Writes a long element.";
    0x51 Fastore "fastore" Bare, StoreElement(Storage::Float), "array index float ->", "Writes a float element.";
    0x52 Dastore "dastore" Bare, StoreElement(Storage::Double), "array index double ->", "Writes a double element.";
    0x53 Aastore "aastore" Bare, StoreElement(Storage::Ref), "array index ref ->", "Writes a reference element.";
    0x54 Bastore "bastore" Bare, StoreElement(Storage::Byte), "array index int ->", "Writes a byte or boolean element.";
    0x55 Castore "castore" Bare, StoreElement(Storage::Char), "array index int ->", "Writes a char element.";
    0x56 Sastore "sastore" Bare, StoreElement(Storage::Short), "array index int ->", "Writes a short element.";
    0x57 Pop "pop" Bare, Pop(1), "a ->", "Drops one slot.";
    0x58 Pop2 "pop2" Bare, Pop(2), "a b ->", "Drops two slots.";
    0x59 Dup "dup" Bare, Dup(1, 0), "a -> a a", "Copies one slot.";
    0x5a DupX1 "dup_x1" Bare, Dup(1, 1), "a b -> b a b", "Copies one slot beneath the next.";
    0x5b DupX2 "dup_x2" Bare, Dup(1, 2), "a b c -> c a b c", "Copies one slot beneath the next two.";
    0x5c Dup2 "dup2" Bare, Dup(2, 0), "a b -> a b a b", "Copies two slots.";
    0x5d Dup2X1 "dup2_x1" Bare, Dup(2, 1), "a b c -> b c a b c", "Copies two slots beneath the next.";
    0x5e Dup2X2 "dup2_x2" Bare, Dup(2, 2), "a b c d -> c d a b c d", "Copies two slots beneath the next two.";
    0x5f Swap "swap" Bare, Swap, "a b -> b a", "Exchanges two slots.";
    0x60 Iadd "iadd" Bare, Binary(Add, Int), "int int -> int", "Adds, wrapping.";
    0x61 Ladd "ladd" Bare, Binary(Add, Long), "long long -> long", "Adds, wrapping.";
    0x62 Fadd "fadd" Bare, Binary(Add, Float), "float float -> float", "Adds.";
    0x63 Dadd "dadd" Bare, Binary(Add, Double), "double double -> double", "Adds.";
    0x64 Isub "isub" Bare, Binary(Sub, Int), "int int -> int", "Subtracts, wrapping.";
    0x65 Lsub "lsub" Bare, Binary(Sub, Long), "long long -> long", "Subtracts, wrapping.";
    0x66 Fsub "fsub" Bare, Binary(Sub, Float), "float float -> float", "Subtracts.";
    0x67 Dsub "dsub" Bare, Binary(Sub, Double), "double double -> double", "Subtracts.";
    0x68 Imul "imul" Bare, Binary(Mul, Int), "int int -> int", "Multiplies, wrapping.";
    0x69 Lmul "lmul" Bare, Binary(Mul, Long), "long long -> long", "Multiplies, wrapping.";
    0x6a Fmul "fmul" Bare, Binary(Mul, Float), "float float -> float", "Multiplies.";
    0x6b Dmul "dmul" Bare, Binary(Mul, Double), "double double -> double", "Multiplies.";
    0x6c Idiv "idiv" Bare, Binary(Div, Int), "int int -> int", "Divides toward 0; throws on 0.";
    0x6d Ldiv "ldiv" Bare, Binary(Div, Long), "long long -> long", "Divides toward 0; throws on 0.";
    0x6e Fdiv "fdiv" Bare, Binary(Div, Float), "float float -> float", "Divides.";
    0x6f Ddiv "ddiv" Bare, Binary(Div, Double), "double double -> double", "Divides.";
    0x70 Irem "irem" Bare, Binary(Rem, Int), "int int -> int", "Takes the remainder; throws on 0.";
    0x71 Lrem "lrem" Bare, Binary(Rem, Long), "long long -> long", "Takes the remainder; throws on 0.";
    0x72 Frem "frem" Bare, Binary(Rem, Float), "float float -> float", "Takes the remainder.";
    0x73 Drem "drem" Bare, Binary(Rem, Double), "double double -> double", "Takes the remainder.";
    0x74 Ineg "ineg" Bare, Unary(Neg(Int)), "int -> int", "Negates.";
    0x75 Lneg "lneg" Bare, Unary(Neg(Long)), "long -> long", "Negates.";
    0x76 Fneg "fneg" Bare, Unary(Neg(Float)), "float -> float", "Negates.";
    0x77 Dneg "dneg" Bare, Unary(Neg(Double)), "double -> double", "Negates.";
    0x78 Ishl "ishl" Bare, Binary(Shl, Int), "int int -> int", "Shifts left.";
    0x79 Lshl "lshl" Bare, Binary(Shl, Long), "long int -> long", "Shifts left.";
    0x7a Ishr "ishr" Bare, Binary(Shr, Int), "int int -> int", "Shifts right, keeping the sign.";
    0x7b Lshr "lshr" Bare, Binary(Shr, Long), "long int -> long", "Shifts right, keeping the sign.";
    0x7c Iushr "iushr" Bare, Binary(Ushr, Int), "int int -> int", "Shifts right, filling with 0.";
    0x7d Lushr "lushr" Bare, Binary(Ushr, Long), "long int -> long", "Shifts right, filling with 0.";
    0x7e Iand "iand" Bare, Binary(And, Int), "int int -> int", "Keeps the bits set in both.";
    0x7f Land "land" Bare, Binary(And, Long), "long long -> long", "Keeps the bits set in both.";
    0x80 Ior "ior" Bare, Binary(Or, Int), "int int -> int", "Keeps the bits set in either.";
    0x81 Lor "lor" Bare, Binary(Or, Long), "long long -> long", "Keeps the bits set in either.";
    0x82 Ixor "ixor" Bare, Binary(Xor, Int), "int int -> int", "Keeps the bits that differ.";
    0x83 Lxor "lxor" Bare, Binary(Xor, Long), "long long -> long", "Keeps the bits that differ.";
    0x84 Iinc "iinc" Increment, Increment, "->", "Adds a constant to an int local.";
    0x85 I2l "i2l" Bare, Unary(Convert(Int, Long)), "int -> long", "Casts to long.";
    0x86 I2f "i2f" Bare, Unary(Convert(Int, Float)), "int -> float", "Casts to float.";
    0x87 I2d "i2d" Bare, Unary(Convert(Int, Double)), "int -> double", "Casts to double.";
    0x88 L2i "l2i" Bare, Unary(Convert(Long, Int)), "long -> int", "Casts to int.";
    0x89 L2f "l2f" Bare, Unary(Convert(Long, Float)), "long -> float", "Casts to float.";
    0x8a L2d "l2d" Bare, Unary(Convert(Long, Double)), "long -> double", "Casts to double.";
    0x8b F2i "f2i" Bare, Unary(Convert(Float, Int)), "float -> int", "Casts to int.";
    0x8c F2l "f2l" Bare, Unary(Convert(Float, Long)), "float -> long", "Casts to long.";
    0x8d F2d "f2d" Bare, Unary(Convert(Float, Double)), "float -> double", "Casts to double.";
    0x8e D2i "d2i" Bare, Unary(Convert(Double, Int)), "double -> int", "Casts to int.";
    0x8f D2l "d2l" Bare, Unary(Convert(Double, Long)), "double -> long", "Casts to long.";
    0x90 D2f "d2f" Bare, Unary(Convert(Double, Float)), "double -> float", "Casts to float.";
    0x91 I2b "i2b" Bare, Unary(Narrow(Storage::Byte)), "int -> int", "Casts to byte.";
    0x92 I2c "i2c" Bare, Unary(Narrow(Storage::Char)), "int -> int", "Casts to char.";
    0x93 I2s "i2s" Bare, Unary(Narrow(Storage::Short)), "int -> int", "Casts to short.";
    0x94 Lcmp "lcmp" Bare, Binary(CmpL, Long), "long long -> int", "Gives -1, 0 or 1: less, equal, greater.";
    0x95 Fcmpl "fcmpl" Bare, Binary(CmpL, Float), "float float -> int", "As `lcmp`; -1 for NaN.";
    0x96 Fcmpg "fcmpg" Bare, Binary(CmpG, Float), "float float -> int", "As `lcmp`; 1 for NaN.";
    0x97 Dcmpl "dcmpl" Bare, Binary(CmpL, Double), "double double -> int", "As `lcmp`; -1 for NaN.";
    0x98 Dcmpg "dcmpg" Bare, Binary(CmpG, Double), "double double -> int", "As `lcmp`; 1 for NaN.";
    0x99 Ifeq "ifeq" Label, BranchZero(Eq, Int), "int ->", "Jumps if `int == 0`.";
    0x9a Ifne "ifne" Label, BranchZero(Ne, Int), "int ->", "Jumps if `int != 0`.";
    0x9b Iflt "iflt" Label, BranchZero(Lt, Int), "int ->", "Jumps if `int < 0`.";
    0x9c Ifge "ifge" Label, BranchZero(Ge, Int), "int ->", "Jumps if `int >= 0`.";
    0x9d Ifgt "ifgt" Label, BranchZero(Gt, Int), "int ->", "Jumps if `int > 0`.";
    0x9e Ifle "ifle" Label, BranchZero(Le, Int), "int ->", "Jumps if `int <= 0`.";
    0x9f IfIcmpeq "if_icmpeq" Label, Branch(Eq, Int), "a b ->", "Jumps if `a == b`, as ints.";
    0xa0 IfIcmpne "if_icmpne" Label, Branch(Ne, Int), "a b ->", "Jumps if `a != b`, as ints.";
    0xa1 IfIcmplt "if_icmplt" Label, Branch(Lt, Int), "a b ->", "Jumps if `a < b`, as ints.";
    0xa2 IfIcmpge "if_icmpge" Label, Branch(Ge, Int), "a b ->", "Jumps if `a >= b`, as ints.";
    0xa3 IfIcmpgt "if_icmpgt" Label, Branch(Gt, Int), "a b ->", "Jumps if `a > b`, as ints.";
    0xa4 IfIcmple "if_icmple" Label, Branch(Le, Int), "a b ->", "Jumps if `a <= b`, as ints.";
    0xa5 IfAcmpeq "if_acmpeq" Label, Branch(Eq, Ref), "a b ->", "Jumps if `a == b`, as references.";
    0xa6 IfAcmpne "if_acmpne" Label, Branch(Ne, Ref), "a b ->", "Jumps if `a != b`, as references.";
    0xa7 Goto "goto" Label, Jump, "->", "Jumps.";
    0xaa Tableswitch "tableswitch" Cases, Switch, "int ->", "Jumps to the matching case.";
    0xab Lookupswitch "lookupswitch" Cases, Switch, "int ->", "The same as `tableswitch`.";
    0xac Ireturn "ireturn" Bare, Return(Some(Int)), "int ->", "Returns the value.";
    0xad Lreturn "lreturn" Bare, Return(Some(Long)), "long ->", "Returns the value.";
    0xae Freturn "freturn" Bare, Return(Some(Float)), "float ->", "Returns the value.";
    0xaf Dreturn "dreturn" Bare, Return(Some(Double)), "double ->", "Returns the value.";
    0xb0 Areturn "areturn" Bare, Return(Some(Ref)), "ref ->", "Returns the value.";
    0xb1 Return "return" Bare, Return(None), "->", "Returns from a void method.";
    0xb2 Getstatic "getstatic" Field, GetStatic, "-> value", "Reads a static field.";
    0xb3 Putstatic "putstatic" Field, PutStatic, "value ->", "Writes a static field.";
    0xb4 Getfield "getfield" Field, GetField, "ref -> value", "Reads a field.";
    0xb5 Putfield "putfield" Field, PutField, "ref value ->", "Writes a field.";
    0xb6 Invokevirtual "invokevirtual" Method, Call(Invoke::Virtual), "ref args -> result", "Calls the receiver's override.";
    0xb7 Invokespecial "invokespecial" Method, Call(Invoke::Special), "ref args -> result", "Calls a constructor or a super method.";
    0xb8 Invokestatic "invokestatic" Method, Call(Invoke::Static), "args -> result", "Calls a static method.";
    0xb9 Invokeinterface "invokeinterface" Method, Call(Invoke::Interface), "ref args -> result", "Calls through an interface.";
    0xbb New "new" Class, New, "-> ref", "Allocates an object, which a constructor must then initialize.";
    0xbc Newarray "newarray" Component, NewArray, "length -> array", "Allocates an array of any component type.";
    0xbd Anewarray "anewarray" Reference, NewArray, "length -> array", "Allocates an array of references.";
    0xbe Arraylength "arraylength" Bare, ArrayLength, "array -> int", "Gives the number of elements.";
    0xbf Athrow "athrow" Bare, Throw, "ref ->", "Throws.";
    0xc0 Checkcast "checkcast" Reference, CheckCast, "ref -> ref", "Throws unless it is null or of the type.";
    0xc1 Instanceof "instanceof" Reference, InstanceOf, "ref -> int", "Gives 1 if it is of the type, else 0.";
    0xc2 Monitorenter "monitorenter" Bare, Enter, "ref ->", "Takes the lock, waiting while another thread holds it.";
    0xc3 Monitorexit "monitorexit" Bare, Exit, "ref ->", "Releases the lock, which must be the innermost held.";
    0xc5 Multianewarray "multianewarray" Dimensions, NewMultiArray, "lengths -> array", "Allocates nested arrays.";
    0xc6 Ifnull "ifnull" Label, BranchZero(Eq, Ref), "ref ->", "Jumps if it is null.";
    0xc7 Ifnonnull "ifnonnull" Label, BranchZero(Ne, Ref), "ref ->", "Jumps unless it is null.";
}
