//! Patterns (JLS 14.30).

use super::Variable;

#[derive(Clone, Copy, PartialEq)]
pub struct Pattern<'a> {
    /// It has the type that is tested. That of a record pattern is never in scope.
    pub variable: &'a Variable<'a>,
    /// Whether the bytecode tests nothing, so that it matches any value.
    pub is_total: bool,
    /// Those of a record pattern.
    pub components: Option<&'a [Pattern<'a>]>,
}

impl<'a> Pattern<'a> {
    pub fn of_type(variable: &'a Variable<'a>) -> Self {
        Self { variable, is_total: false, components: None }
    }

    /// This pattern, and all inside it.
    pub fn parts(self) -> Vec<Self> {
        let inner = self.components.into_iter().flatten().flat_map(|it| it.parts());
        [self].into_iter().chain(inner).collect()
    }

    /// The variables that it declares.
    pub fn bindings(self) -> Vec<&'a Variable<'a>> {
        self.parts()
            .into_iter()
            .filter(|it| it.components.is_none())
            .map(|it| it.variable)
            .collect()
    }
}
