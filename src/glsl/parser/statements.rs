//! Reads statements.

use super::{Parser, Result};
use crate::base::msg;
use crate::glsl::shader::{Case, ExpressionId, Statement};
use crate::glsl::source::{Fault, Stage};
use crate::glsl::types::Type;

/// The statements around the one that is being read, as far as `break` and `continue` care.
#[derive(Clone, Copy, Default)]
struct Enclosing {
    has_loop: bool,
    has_switch: bool,
}

const IN_LOOP: Enclosing = Enclosing { has_loop: true, has_switch: false };

impl Parser<'_> {
    /// Reads the body of a function.
    pub(super) fn block(&mut self) -> Result<Vec<Statement>> {
        if self.peek().text != "{" {
            self.expect("{")?;
        }
        self.body(Enclosing::default())
    }

    /// Reads one statement in a scope of its own.
    fn body(&mut self, enclosing: Enclosing) -> Result<Vec<Statement>> {
        self.scoped(|parser| {
            let mut statements = Vec::new();
            if parser.accept("{") {
                while !parser.accept("}") {
                    parser.statement(&mut statements, enclosing)?;
                }
            } else {
                parser.statement(&mut statements, enclosing)?;
            }
            Ok(statements)
        })
    }

    /// Reads a statement, and adds what it does to `statements`.
    fn statement(&mut self, statements: &mut Vec<Statement>, enclosing: Enclosing) -> Result<()> {
        match self.peek().text {
            "{" => statements.extend(self.body(enclosing)?),
            "if" => statements.push(self.if_statement(enclosing)?),
            "for" => statements.extend(self.scoped(Self::for_loop)?),
            "while" | "do" => statements.push(self.while_loop()?),
            "switch" => statements.push(self.scoped(|parser| parser.switch(enclosing))?),
            "return" | "break" | "continue" | "discard" => statements.push(self.jump(enclosing)?),
            "precision" => self.skip_past(";")?,
            "else" | "case" | "uniform" | "varying" | "attribute" | "in" | "out" => return Err(self.unexpected()),
            _ => statements.extend(self.simple_statement()?),
        }
        Ok(())
    }

    /// Reads a declaration, an expression or nothing, with its `;`.
    fn simple_statement(&mut self) -> Result<Vec<Statement>> {
        if self.starts_declaration() {
            let qualifiers = self.qualifiers()?;
            let ty = self.type_specifier()?;
            return Ok(self.declarators(qualifiers, &ty)?.into_iter().map(Statement::Declare).collect());
        }
        Ok(self.expression_up_to(";")?.map(Statement::Evaluate).into_iter().collect())
    }

    /// Reads an expression, which may be left out, and then the token `end`.
    fn expression_up_to(&mut self, end: &str) -> Result<Option<ExpressionId>> {
        let expression = if self.peek().text == end { None } else { Some(self.expression()?) };
        self.expect(end)?;
        Ok(expression)
    }

    fn in_parentheses(&mut self, ty: &Type) -> Result<ExpressionId> {
        self.expect("(")?;
        let value = self.expression()?;
        self.expect(")")?;
        self.convert(value, ty)
    }

    fn if_statement(&mut self, enclosing: Enclosing) -> Result<Statement> {
        self.advance();
        let condition = self.in_parentheses(&Type::BOOL)?;
        let then = self.body(enclosing)?;
        let otherwise = if self.accept("else") { self.body(enclosing)? } else { Vec::new() };
        Ok(Statement::If { condition, then, otherwise })
    }

    fn for_loop(&mut self) -> Result<Vec<Statement>> {
        let span = self.advance().span;
        self.expect("(")?;
        let mut statements = self.simple_statement()?;
        let condition = self.expression_up_to(";")?.map(|value| self.convert(value, &Type::BOOL)).transpose()?;
        let step = self.expression_up_to(")")?;
        statements.push(Statement::Loop { condition, step, body: self.body(IN_LOOP)?, tests_first: true, span });
        Ok(statements)
    }

    fn while_loop(&mut self) -> Result<Statement> {
        let keyword = self.advance();
        let tests_first = keyword.text == "while";
        let (condition, body);
        if tests_first {
            condition = self.in_parentheses(&Type::BOOL)?;
            body = self.body(IN_LOOP)?;
        } else {
            body = self.body(IN_LOOP)?;
            self.expect("while")?;
            condition = self.in_parentheses(&Type::BOOL)?;
            self.expect(";")?;
        }
        Ok(Statement::Loop { condition: Some(condition), step: None, body, tests_first, span: keyword.span })
    }

    fn switch(&mut self, enclosing: Enclosing) -> Result<Statement> {
        self.advance();
        self.expect("(")?;
        let selector = self.expression()?;
        if !self.type_of(selector).is_scalar() {
            self.convert(selector, &Type::INT)?;
        }
        self.expect(")")?;
        self.expect("{")?;
        let mut cases: Vec<Case> = Vec::new();
        while !self.accept("}") {
            if matches!(self.peek().text, "case" | "default") {
                let mut label = None;
                if self.advance().text == "case" {
                    let written = self.expression()?;
                    label = Some(self.constant_integer(written)?);
                }
                self.expect(":")?;
                cases.push(Case { label, body: Vec::new() });
            } else {
                let case = cases.last_mut().ok_or_else(|| self.unexpected())?;
                self.statement(&mut case.body, Enclosing { has_switch: true, ..enclosing })?;
            }
        }
        Ok(Statement::Switch { selector, cases })
    }

    fn jump(&mut self, enclosing: Enclosing) -> Result<Statement> {
        let statement = match self.peek().text {
            "return" => return self.return_statement(),
            "break" if enclosing.has_loop || enclosing.has_switch => Statement::Break,
            "continue" if enclosing.has_loop => Statement::Continue,
            "discard" if self.shader.stage == Stage::Fragment => Statement::Discard,
            _ => return Err(self.unexpected()),
        };
        self.advance();
        self.expect(";")?;
        Ok(statement)
    }

    fn return_statement(&mut self) -> Result<Statement> {
        let span = self.advance().span;
        let result = self.function.map_or(Type::Void, |function| self.shader[function].result.clone());
        match self.expression_up_to(";")? {
            Some(value) => Ok(Statement::Return(Some(self.convert(value, &result)?))),
            None if result == Type::Void => Ok(Statement::Return(None)),
            None => Err(Fault::new(span, msg!("glsl-wrong-type", wanted = result, given = Type::Void))),
        }
    }
}
