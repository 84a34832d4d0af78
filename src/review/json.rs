//! A review as the item that `phong-lab review --json` prints.

use serde_json::{Map, Value, json};

use super::{Cause, Review};
use crate::base::{Diagnostic, Message};

impl Review {
    pub fn to_json(&self) -> Value {
        let texts = |messages: &[Message]| messages.iter().map(Message::to_string).collect::<Vec<_>>();
        let diagnostics = |diagnostics: &[Diagnostic]| diagnostics.iter().map(Diagnostic::to_json).collect::<Vec<_>>();
        let bindings: Map<String, Value> =
            self.wiring.inputs.iter().map(|input| (input.name.clone(), input.binding.role.name().into())).collect();
        json!({
            "kind": "shader",
            "files": self.files,
            "verdict": self.verdict,
            "summary": self.summary().to_string(),
            "causes": self.causes.iter().map(Cause::to_json).collect::<Vec<_>>(),
            "findings": diagnostics(&self.findings),
            "bindings": bindings,
            "assumes": texts(&self.assumes),
            "notes": texts(&self.notes),
            "warnings": diagnostics(&self.warnings),
        })
    }
}

impl Cause {
    fn to_json(&self) -> Value {
        json!({
            "mistake": self.mistake.id(),
            "title": self.title(),
            "file": self.file,
            "line": self.line.number,
            "repair": self.repair,
            "declarations": self.declarations.trim(),
            "advice": self.advice(),
        })
    }
}
