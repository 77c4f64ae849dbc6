//! The major version of class files from which on Java has each form.

pub const STRING_SWITCHES: u16 = 51;
pub const RESOURCES: u16 = 51;
/// A resource may be a variable that was declared before.
pub const RESOURCE_VARIABLES: u16 = 53;
/// All operands of `+` are evaluated before any becomes a string.
pub const LAZY_CONCATENATION: u16 = 53;
pub const SWITCH_EXPRESSIONS: u16 = 58;
pub const TYPE_PATTERNS: u16 = 60;
/// Each operand of `+` becomes a string before the next is evaluated.
pub const EAGER_CONCATENATION: u16 = 63;
/// Also record patterns.
pub const PATTERN_SWITCHES: u16 = 65;
pub const UNNAMED_VARIABLES: u16 = 66;
/// A constructor may assign the fields of its class before it calls another.
pub const EARLY_ASSIGNMENTS: u16 = 69;
/// Also enhanced `for`, and variable-arity calls.
pub const BOXING: u16 = 49;
