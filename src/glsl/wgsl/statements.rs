//! Writes statements in WGSL.

use super::Writer;
use crate::base::limits;
use crate::glsl::shader::{Case, ExpressionId, Statement};

impl Writer<'_> {
    pub(super) fn block(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.statement(statement);
            // naga refuses statements that cannot be reached.
            if matches!(statement, Statement::Return(_) | Statement::Break | Statement::Continue | Statement::Discard) {
                break;
            }
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let shader = self.shader;
        match statement {
            Statement::Declare(id) => {
                let zero = format!("{}()", self.type_name(&shader[*id].ty));
                let value = shader[*id].initializer.map_or(zero, |value| self.value(value));
                self.line(format!("{} = {value};", self.variable_name(*id)));
            }
            Statement::Evaluate(expression) => drop(self.value(*expression)),
            Statement::If { condition, then, otherwise } => {
                let condition = self.value(*condition);
                self.line(format_args!("if {condition} {{"));
                self.block(then);
                self.line("} else {");
                self.block(otherwise);
                self.line("}");
            }
            Statement::Loop { condition, step, body, tests_first, .. } => {
                self.repeat(*condition, *step, body, *tests_first)
            }
            Statement::Switch { selector, cases } => self.switch(*selector, cases),
            Statement::Return(value) => {
                let value = value.map(|value| self.value(value)).unwrap_or_default();
                self.line(format_args!("return {value};"));
            }
            Statement::Break => self.line("break;"),
            Statement::Continue => self.line("continue;"),
            Statement::Discard => self.line("discard;"),
        }
    }

    /// All of a shader's loops share one counter, because an endless loop would hang the GPU.
    fn repeat(
        &mut self,
        condition: Option<ExpressionId>,
        step: Option<ExpressionId>,
        body: &[Statement],
        tests_first: bool,
    ) {
        let is_tested = self.temporary("var", &tests_first.to_string());
        self.line(format_args!(
            "loop {{\niteration_count += 1u;\nif iteration_count > {}u {{ break; }}",
            limits::SHADER_LOOP_ITERATIONS
        ));
        if let Some(condition) = condition {
            self.line(format_args!("if {is_tested} {{"));
            let condition = self.value(condition);
            self.line(format_args!("if !{condition} {{ break; }}\n}}\n{is_tested} = true;"));
        }
        self.block(body);
        self.line("continuing {");
        step.map(|step| self.value(step));
        self.line("}\n}");
    }

    /// WGSL's cases do not fall through. So each case is an `if`, inside a `switch` that is only there for `break`.
    fn switch(&mut self, selector: ExpressionId, cases: &[Case]) {
        let selector = self.value(selector);
        let default = cases.iter().position(|case| case.label.is_none()).unwrap_or(cases.len());
        let first = self.temporary("var", &format!("{default}i"));
        for (index, case) in cases.iter().enumerate().rev() {
            if let Some(label) = case.label {
                self.line(format_args!("if f32({selector}) == {label:?}f {{ {first} = {index}i; }}"));
            }
        }
        self.line("switch 0i { default: {");
        for (index, case) in cases.iter().enumerate() {
            self.line(format_args!("if {first} <= {index}i {{"));
            self.block(&case.body);
            self.line("}");
        }
        self.line("} }");
    }
}
