//! The syntax tree. Every node keeps its children in plain lists, so one walk serves all passes.

mod declaration;
mod expression;
mod line;
mod statement;
mod variable;

pub use declaration::{
    ClassDeclaration, EnumConstant, FieldDeclaration, MethodDeclaration, RETHROW,
};
pub use expression::{Creation, Dispatch, Expression, Function, Kind, Lambda, Literal, Operator};
pub use line::Line;
pub use statement::{
    Body, CaseLabel, Catch, Form, Label, LoopForm, Statement, Walk, for_each_body,
};
pub use variable::{Origin, Variable};
