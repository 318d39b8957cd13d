//! The sizes past which input is refused. `docs/mbc.md` lists them.

/// Bytes in a `.mbc` file, a class file or an inflated jar entry.
pub const FILE_BYTES: usize = 16 << 20;
/// Bytes in a jar.
pub const JAR_BYTES: usize = 256 << 20;
/// Instructions in a method, and likewise its handlers and the cases of one switch.
pub const METHOD_LENGTH: usize = 65_535;
/// Slots for the locals of a method.
pub const LOCALS: usize = 65_535;
/// Slots for the parameters of a method, `this` included.
pub const PARAMETERS: usize = 255;
/// Fields of a class, and likewise its methods and its interfaces.
pub const MEMBERS: usize = 65_535;
/// Dimensions of an array type.
pub const DIMENSIONS: usize = 255;
/// Bytes in the name of a class or member.
pub const NAME_BYTES: usize = 1024;
/// Annotations within annotations, and folders within a class-path folder.
pub const NESTING: usize = 64;
/// Instructions that the `invokedynamic` sites of one class may expand to.
pub const EXPANSION: usize = 1 << 20;
