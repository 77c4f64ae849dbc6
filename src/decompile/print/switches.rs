//! Switch statements and expressions (JLS 14.11 and 15.28), and patterns.

use super::wrapping::Wrap;
use super::{INDENT, Printer, spelling};
use crate::decompile::syntax::*;
use crate::decompile::types::Type;

impl<'a> Printer<'a> {
    /// Arrows are for the kinds of `switch` that came with them, if no case falls into the next.
    pub fn switch(&mut self, switch: &Statement<'a>, is_expression: bool) {
        let (Form::Switch(label, labels), [selector, guards @ ..]) =
            (&switch.form, &switch.expressions[..])
        else {
            return;
        };
        let is_list = |group: &Vec<CaseLabel>| match group[..] {
            [_] | [CaseLabel::Null, CaseLabel::Default] => true,
            _ => !group.iter().any(|it| matches!(it, CaseLabel::Null | CaseLabel::Default)),
        };
        let has_arrows = (is_expression || labels.iter().flatten().any(CaseLabel::is_enhanced))
            && labels.iter().all(is_list)
            && switch.bodies.iter().rev().skip(1).all(|it| !completes_normally(it));
        let key_type = self.types.unboxed(selector.java_type).unwrap_or(selector.java_type);
        let mut guards = guards.iter();
        self.head("switch", selector);
        self.braced(|printer| {
            for (group, body) in labels.iter().zip(&switch.bodies) {
                let mark = printer.scope.mark();
                let is_one = has_arrows || matches!(group[0], CaseLabel::Pattern { .. });
                printer.separated(
                    group.chunks(if is_one { group.len() } else { 1 }),
                    ":\n",
                    |printer, labels| {
                        printer.put(if labels == [CaseLabel::Default] { "" } else { "case " });
                        printer.list(labels, |printer, it| {
                            printer.case_label(*it, key_type, labels.len() > 1)
                        });
                    },
                );
                if let Some(CaseLabel::Pattern { has_guard: true, .. }) = group.last() {
                    printer.infix("when", Wrap::AsNeeded);
                    guards.next().inspect(|it| printer.expression(it));
                }
                if has_arrows {
                    printer.rule(body, *label)
                } else {
                    printer.group(body)
                }
                printer.scope.leave(mark);
            }
        });
    }

    fn case_label(&mut self, label: CaseLabel<'a>, key_type: Type<'a>, is_among_others: bool) {
        match label {
            CaseLabel::Default => self.put("default"),
            CaseLabel::Null => self.put("null"),
            CaseLabel::Int(key) => self.literal(Literal::Int(key), key_type),
            CaseLabel::String(text) => self.literal(Literal::String(text), key_type),
            CaseLabel::EnumConstant(name) => self.put(&spelling::identifier(name)),
            CaseLabel::Qualified(constant) => {
                constant.class.symbol().inspect(|it| self.qualifier(it));
                self.put(&format!(".{}", spelling::identifier(constant.name)));
            }
            CaseLabel::Pattern { pattern, .. } if is_among_others => {
                self.enclosed(["", " _"], [pattern.variable.java_type.get()], Self::java_type)
            }
            CaseLabel::Pattern { pattern, .. } => self.pattern(pattern),
        }
    }

    pub fn pattern(&mut self, Pattern { variable, components, .. }: Pattern<'a>) {
        let Some(components) = components else {
            self.java_type(variable.java_type.get());
            self.put(" ");
            return self.declare_unless_unused(variable);
        };
        self.java_type(self.types.erasure(variable.java_type.get()));
        self.put("(");
        self.list(components, |printer, it| printer.pattern(*it));
        self.put(")");
    }

    fn declare_unless_unused(&mut self, variable: &'a Variable<'a>) {
        let has_unnamed =
            self.top.model().is_some_and(|it| it.major_version >= versions::UNNAMED_VARIABLES);
        if has_unnamed && variable.name.get().is_none() && variable.reads.get() == 0 {
            self.put("_")
        } else {
            self.declare(variable)
        }
    }

    fn rule(&mut self, body: &[Statement<'a>], own: Label) {
        let body =
            body.split_last().filter(|it| it.0.form == Form::Break(own)).map_or(body, |it| it.1);
        self.put(" -> ");
        match body {
            [Statement { form: Form::Yield, expressions, .. }] => {
                self.gap(Wrap::Reluctantly);
                self.enclosed(["", ";\n"], expressions, Self::expression);
            }
            [only @ Statement { form: Form::Expression | Form::Throw, .. }] => {
                self.gap(Wrap::Reluctantly);
                self.statement(only, &[]);
            }
            _ => {
                self.block(body);
                self.put("\n");
            }
        }
    }

    fn group(&mut self, body: &[Statement<'a>]) {
        let is_start = |position: usize| {
            let mut later = body[position..].iter().enumerate().take(8);
            later.any(|(distance, it)| matches!(it.form, Form::Loop(_, LoopForm::Counts(count)) if count >= distance))
        };
        let declares = |(position, it): (usize, &Statement)| match it.form {
            Form::Declare(_) | Form::LocalClass(_) => !is_start(position),
            Form::If | Form::Loop(..) => {
                it.expressions[0].contains(&mut |it| matches!(it.kind, Kind::Match(_)))
            }
            _ => false,
        };
        if body.iter().enumerate().any(declares) {
            self.put(": ");
            self.block(body);
            return self.put("\n");
        }
        self.put(":\n");
        self.indent += INDENT;
        self.statements(body);
        self.indent -= INDENT;
    }
}
