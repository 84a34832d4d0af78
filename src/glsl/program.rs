//! A pair of shaders that has been compiled and linked.

use std::sync::Arc;

use super::interface::{Input, Interface, inputs_of};
use super::parser::parse;
use super::shader::{Expression, ExpressionId, Shader, Variable};
use super::source::{Fault, Line, PairSource, Stage, StageSource};
use crate::base::{Diagnostic, Result, msg};

#[derive(Clone, Debug)]
pub struct Program {
    pub source: PairSource,
    shaders: [Arc<Shader>; 2],
    pub interface: Arc<Interface>,
}

/// An expression of one of a program's two shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site {
    pub stage: Stage,
    pub expression: ExpressionId,
}

impl std::ops::Index<Site> for Program {
    type Output = Expression;

    fn index(&self, site: Site) -> &Expression {
        &self.shader(site.stage)[site.expression]
    }
}

impl Program {
    pub fn compile(source: PairSource) -> Result<Self> {
        let compile = |stage: Stage| parse(source.stage(stage)).map_err(|fault| source.locate(stage, fault));
        let (vertex, fragment) = (compile(Stage::Vertex)?, compile(Stage::Fragment)?);
        let lacks = |shader: &Shader, cause| source.locate(shader.stage, Fault::new(shader[shader.main].span, cause));
        if vertex.global("gl_Position").is_none() {
            return Err(lacks(&vertex, msg!("glsl-no-position")));
        }
        if fragment.color_output().is_none() {
            return Err(lacks(&fragment, msg!("glsl-no-color")));
        }
        let interface = Interface::link(&vertex, &fragment).map_err(|fault| source.locate(Stage::Fragment, fault))?;
        Ok(Self { source, shaders: [vertex.into(), fragment.into()], interface: interface.into() })
    }

    /// The program with another text for one stage. Returns `None` if that does not compile.
    pub fn with_stage(&self, source: StageSource) -> Option<Self> {
        let index = source.stage as usize;
        let mut shaders = self.shaders.clone();
        shaders[index] = parse(&source).ok()?.into();
        let [vertex, fragment] = &shaders;
        vertex.global("gl_Position").and(fragment.color_output())?;

        let layout = |variable: &Variable| (variable.offset, variable.is_used, variable.span.end - variable.span.start);
        let (old, new) = (&self.shaders[index], &shaders[index]);
        let has_same_globals = old.globals().map(layout).eq(new.globals().map(layout))
            && old.globals().zip(new.globals()).all(|(old, new)| old.name == new.name);
        let interface =
            if has_same_globals { self.interface.clone() } else { Interface::link(vertex, fragment).ok()?.into() };

        let other = self.source.stages[1 - index].clone();
        let stages = if index == 0 { [source, other] } else { [other, source] };
        Some(Self { source: PairSource { files: self.source.files.clone(), stages }, shaders, interface })
    }

    pub fn shader(&self, stage: Stage) -> &Shader {
        &self.shaders[stage as usize]
    }

    /// All the attributes and uniforms that the shaders declare, even those that they never use.
    pub fn declared_inputs(&self) -> Vec<Input> {
        inputs_of(Stage::ALL.map(|stage| self.shader(stage)), |_| true)
    }

    /// The text of an expression.
    pub fn text(&self, site: Site) -> &str {
        self.source.stage(site.stage).code(self.shader(site.stage)[site.expression].span)
    }

    pub fn line_of(&self, site: Site) -> Line {
        self.source.stage(site.stage).line_of(self.shader(site.stage)[site.expression].span)
    }

    pub fn warning_count(&self) -> usize {
        self.shaders.iter().map(|shader| shader.warnings.len()).sum()
    }

    /// What we accept in the shaders, but some drivers refuse.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let faults =
            self.shaders.iter().flat_map(|shader| shader.warnings.iter().map(|fault| (shader.stage, fault.clone())));
        faults.map(|(stage, fault)| self.source.locate(stage, fault).warning()).collect()
    }
}
