//! The syntax tree. Every node keeps its children in plain lists, so one walk serves all passes.

mod declaration;
mod expression;
mod line;
mod pattern;
mod statement;
mod variable;
pub mod versions;

pub use declaration::{
    ClassDeclaration, EnumConstant, FieldDeclaration, MethodDeclaration, RETHROW,
};
pub use expression::{Creation, Dispatch, Expression, Function, Kind, Lambda, Literal, Operator};
pub use line::Line;
pub use pattern::Pattern;
pub use statement::{
    Body, CaseLabel, Catch, Form, Label, LoopForm, Statement, Walk, completes_normally,
    for_each_body, for_each_code,
};
pub use variable::{Origin, Variable};
