//! A change to one line of a shader, and the helpers that write such changes as GLSL.

use super::Mistake;
use super::flow::Flow;
use crate::glsl::{ExpressionKind, Line, Operation, Program, Site, Span, Stage};

/// How much an edit presumes. Of two repairs, the one with the smaller sum is the one that is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Boldness {
    /// It adds what is easily forgotten, such as a `normalize` or a minus sign.
    Slight = 1,
    /// It changes the space that a vector is in.
    Moderate = 2,
    /// It puts something else in an expression's place.
    Bold = 4,
    /// It settles for a simpler model, since the shader lacks what the full one needs.
    LastResort = 8,
}

impl Boldness {
    pub const ALL: [Self; 4] = [Self::Slight, Self::Moderate, Self::Bold, Self::LastResort];
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub stage: Stage,
    pub span: Span,
    pub text: String,
    /// A uniform or a varying that the new text needs, and the stage does not declare.
    pub declarations: String,
    pub mistake: Mistake,
    pub boldness: Boldness,
}

impl Edit {
    pub fn penalty(&self) -> u32 {
        self.boldness as u32 + u32::from(!self.declarations.is_empty())
    }

    pub fn line(&self, program: &Program) -> Line {
        program.source.stage(self.stage).line_of(self.span)
    }

    /// Returns `None` if the result does not compile, or if a strict driver would object to it.
    pub fn apply(&self, program: &Program) -> Option<Program> {
        let mut source = program.source.stage(self.stage).clone();
        let declaration_place = program.shader(self.stage).end_of_declarations;
        let can_declare = self.declarations.is_empty()
            || declaration_place.piece != self.span.piece
            || declaration_place.end <= self.span.start;
        if !source.is_editable(self.span) || !can_declare {
            return None;
        }
        source.replace(self.span, &self.text);
        source.replace(declaration_place, &self.declarations);
        program.with_stage(source).filter(|edited| edited.warning_count() <= program.warning_count())
    }
}

/// How tightly a piece of GLSL holds together, which decides where it needs parentheses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tightness {
    Loose,
    Sum,
    Product,
    Negation,
    Whole,
}

/// A piece of GLSL, with the declarations that it needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Code {
    pub text: String,
    pub tightness: Tightness,
    pub declarations: String,
}

impl Code {
    /// A name, a number or a call.
    pub fn whole(text: impl Into<String>) -> Self {
        Self { text: text.into(), tightness: Tightness::Whole, declarations: String::new() }
    }

    /// The text, in parentheses if it holds together less tightly than that.
    fn at_least(&self, tightness: Tightness) -> String {
        if self.tightness < tightness { format!("({})", self.text) } else { self.text.clone() }
    }

    pub fn call(name: &str, arguments: &[&Self]) -> Self {
        let texts: Vec<&str> = arguments.iter().map(|argument| &*argument.text).collect();
        let declarations = arguments.iter().map(|argument| &*argument.declarations).collect();
        Self { text: format!("{name}({})", texts.join(", ")), tightness: Tightness::Whole, declarations }
    }

    pub fn inside(&self, name: &str) -> Self {
        Self::call(name, &[self])
    }

    /// `vec4(self, w)`.
    pub fn with_w(&self, w: &str) -> Self {
        Self::call("vec4", &[self, &Self::whole(w)])
    }

    /// Adds `.xyz` or an index.
    pub fn followed_by(&self, suffix: &str) -> Self {
        Self { text: self.at_least(Tightness::Whole) + suffix, tightness: Tightness::Whole, ..self.clone() }
    }

    pub fn negated(&self) -> Self {
        Self { text: format!("-{}", self.at_least(Tightness::Whole)), tightness: Tightness::Negation, ..self.clone() }
    }

    /// `operator` is one of `+`, `-`, `*` and `/`.
    pub fn join(&self, operator: &str, right: &Self) -> Self {
        let (tightness, right_tightness) = match operator {
            "+" | "-" => (Tightness::Sum, Tightness::Product),
            "*" => (Tightness::Product, Tightness::Product),
            _ => (Tightness::Product, Tightness::Negation),
        };
        let text = format!("{} {operator} {}", self.at_least(tightness), right.at_least(right_tightness));
        Self { text, tightness, declarations: format!("{}{}", self.declarations, right.declarations) }
    }
}

impl Flow<'_> {
    /// An expression's own text, without any parentheses around the whole of it.
    pub fn code(&self, site: Site) -> Code {
        let expression = &self.program[site];
        let mut text = self.program.text(site).trim();
        while let Some(inner) =
            text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).filter(|inner| is_balanced(inner))
        {
            text = inner.trim();
        }
        let tightness = match expression.kind {
            ExpressionKind::Operation(Operation::Add | Operation::Subtract) => Tightness::Sum,
            ExpressionKind::Operation(Operation::Multiply | Operation::Divide | Operation::Product { .. }) => {
                Tightness::Product
            }
            ExpressionKind::Operation(Operation::Negate) => Tightness::Negation,
            ExpressionKind::Operation(operation) if operation.symbol().is_some() => Tightness::Loose,
            ExpressionKind::Choose | ExpressionKind::Assign { .. } | ExpressionKind::Sequence => Tightness::Loose,
            _ => Tightness::Whole,
        };
        Code { tightness, ..Code::whole(text) }
    }

    /// The edit that puts new code in an expression's place.
    pub fn replace(&self, site: Site, code: Code, mistake: Mistake, boldness: Boldness) -> Edit {
        let mut parent = self.parent(site);
        while let Some(conversion) = parent.filter(|parent| self.program[*parent].is_implicit) {
            parent = self.parent(conversion);
        }
        let needed = match parent.map(|parent| (self.program[parent].kind, self.operand(parent, 0) == site)) {
            Some((ExpressionKind::Operation(Operation::Add | Operation::Subtract), true)) => Tightness::Sum,
            Some((ExpressionKind::Operation(Operation::Divide), false)) => Tightness::Negation,
            Some((ExpressionKind::Operation(operation), _)) if operation.symbol().is_some() => Tightness::Product,
            Some((
                ExpressionKind::Operation(Operation::Negate)
                | ExpressionKind::Swizzle(_)
                | ExpressionKind::Field { .. }
                | ExpressionKind::Index,
                true,
            )) => Tightness::Whole,
            _ => Tightness::Loose,
        };
        Edit {
            stage: site.stage,
            span: self.program[site].span,
            text: code.at_least(needed),
            declarations: code.declarations,
            mistake,
            boldness,
        }
    }
}

/// Whether no closing parenthesis in a text comes before its opening one.
fn is_balanced(text: &str) -> bool {
    let deepen =
        |depth: u32, letter: char| depth.checked_add_signed(i32::from(letter == '(') - i32::from(letter == ')'));
    text.chars().try_fold(0, deepen) == Some(0)
}
