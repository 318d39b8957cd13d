//! Constants that are objects.

use std::fmt;
use std::sync::Arc;

use mbvm_runtime::Root;

use super::Class;

/// A string or class constant. Equal constants share one `Literal`.
pub struct Literal {
    /// The object, or null until execution first needs it.
    pub root: Root,
    /// What the object is.
    pub value: LiteralValue,
}

/// What a [`Literal`] stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum LiteralValue {
    /// The interned string with these UTF-16 units.
    String(Arc<[u16]>),
    /// A class's mirror. The literal's root is [`Class::mirror`].
    Class(&'static Class),
}

/// Whether a string of these units is wide, and how many bytes hold them.
pub fn string_form(units: &[u16]) -> (bool, usize) {
    let is_wide = units.iter().any(|&unit| unit > 0xff);
    (is_wide, units.len() << u32::from(is_wide))
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.value {
            LiteralValue::String(units) => write!(f, "{:?}", String::from_utf16_lossy(units)),
            LiteralValue::Class(class) => write!(f, "{class}.class"),
        }
    }
}
