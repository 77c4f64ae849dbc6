//! Classes and their members (JLS 8 and 9).

use super::{Body, Expression, Variable};
use crate::classfile::Class;
use crate::decompile::Failure;
use crate::decompile::types::{ClassSymbol, Member};

/// The name of a method that throws its argument without declaring it.
pub const RETHROW: &str = "jarfs$rethrow";

#[derive(Clone)]
pub struct ClassDeclaration<'a> {
    pub symbol: &'a ClassSymbol<'a>,
    pub model: &'a Class,
    pub constants: Vec<EnumConstant<'a>>,
    pub fields: Vec<FieldDeclaration<'a>>,
    /// Also the constructors and the initializer blocks.
    pub methods: Vec<MethodDeclaration<'a>>,
    pub classes: Vec<ClassDeclaration<'a>>,
    /// Whether the class gets the method [`RETHROW`].
    pub has_rethrow: bool,
}

impl PartialEq for ClassDeclaration<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.symbol == other.symbol
    }
}

#[derive(Clone)]
pub struct EnumConstant<'a> {
    pub field: &'a Member<'a>,
    /// The `new` that makes it, unless the static initializer has no Java.
    pub creation: Option<Expression<'a>>,
}

#[derive(Clone)]
pub struct FieldDeclaration<'a> {
    pub field: &'a Member<'a>,
    /// The JVM lets a class assign its final fields where Java does not.
    pub is_assigned_late: bool,
    /// An initializer block that runs just before the field's own initializer.
    pub block: Body<'a>,
    pub initializer: Option<Expression<'a>>,
}

#[derive(Clone)]
pub struct MethodDeclaration<'a> {
    pub method: &'a Member<'a>,
    /// The position in the descriptor of the first of the `parameters`.
    pub first_parameter: usize,
    pub parameters: Vec<&'a Variable<'a>>,
    pub body: Option<Body<'a>>,
    /// Whether it is a constructor of a record that leaves its parameters and their assignments unsaid.
    pub is_compact: bool,
    /// Why the method has no exact Java. If it still has a body, that is shown in a comment.
    pub failure: Option<Failure>,
}
