//! The syntax tree. Every node keeps its children in plain lists, so one walk serves all passes.

mod declaration;
mod expression;
mod line;
mod operator;
mod pattern;
mod statement;
mod variable;
pub mod versions;
mod walk;

pub use declaration::{
    ClassDeclaration, EnumConstant, FieldDeclaration, MethodDeclaration, RETHROW,
};
pub use expression::{Creation, Dispatch, Expression, Function, Kind, Lambda, Literal};
pub use line::Line;
pub use operator::Operator;
pub use pattern::Pattern;
pub use statement::{Body, CaseLabel, Catch, Form, Label, LoopForm, Statement, completes_normally};
pub use variable::{Origin, Variable};
pub use walk::{Walk, for_each_body, for_each_code};
