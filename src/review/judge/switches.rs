//! Finds the inputs that choose between a shader's branches, so that the set-ups can take every branch.

use std::collections::HashSet;

use super::sample::{Sample, bindings_of};
use super::setup::{Circumstance, Setup, Switches, W};
use crate::glsl::run::{Cell, Origin, Trace};
use crate::glsl::{Operation, Program, Scalar};
use crate::review::binding::{Interpretation, Role};

/// One switch may hide another, so they are looked for in this many set-ups, each with those found so far.
const SEARCH_SETUPS: u64 = 24;
/// The most values that are tried for one switch.
const MAX_VALUES: usize = 8;

/// The values that are to be tried.
pub struct FoundSwitches {
    pub all_modes: Switches,
    /// Only the modes that the shader names, where it names several. It need not do anything sensible in the others.
    pub named_modes: Switches,
}

pub fn find(program: &Program, interpretation: &Interpretation) -> FoundSwitches {
    let inputs = &program.interface.inputs;
    let bindings = bindings_of(program, interpretation);
    let mut switches = Switches::new();
    let mut named_modes = Switches::new();
    for (input, binding) in inputs.iter().zip(&*bindings).filter(|(input, _)| input.ty.scalar() == Some(Scalar::Bool)) {
        // Most flags switch something on, which is then to be checked.
        let values = if binding.role == Role::LightEnabled { vec![0.0, 1.0, 1.0, 1.0] } else { vec![0.0, 1.0] };
        switches.insert((input.name.clone(), 0), values);
    }

    for seed in 0..SEARCH_SETUPS {
        let setup = Setup::new(seed, interpretation, &Circumstance::USUAL);
        let sample = Sample::new(setup, program, bindings.clone(), interpretation, &switches);
        let Ok(recording) = sample.run(program, Trace::default()) else { continue };
        for (cell, constant) in tests_against_constants(&recording.trace) {
            let Origin::Input { index, component } = cell.origin else { continue };
            let (input, component) = (&inputs[index as usize], usize::from(component));
            let is_color_test = input.ty.is_vec3_or_vec4() && component != W;
            if !bindings[index as usize].role.may_be_switch(component) || is_color_test || input.is_attribute {
                continue;
            }
            let modes = named_modes.entry((input.name.clone(), component)).or_default();
            if !modes.contains(&constant) && modes.len() < MAX_VALUES {
                modes.push(constant);
            }
            let values = switches.entry((input.name.clone(), component)).or_default();
            let is_flag = input.ty.scalar() == Some(Scalar::Bool) || component == W;
            let around = if is_flag {
                [0.0, 1.0, 1.0]
            } else {
                [(constant - 1.0).ceil().max(0.0), constant.round(), constant.floor() + 1.0]
            };
            for value in around {
                if !values.contains(&value) && values.len() < MAX_VALUES {
                    values.push(value);
                }
            }
        }
    }
    named_modes.retain(|_, modes| modes.len() > 1);
    FoundSwitches { all_modes: switches.clone(), named_modes: switches.into_iter().chain(named_modes).collect() }
}

/// Each cell that was compared with a constant, and that constant. A cell that is itself a condition is compared with 0.
fn tests_against_constants(trace: &Trace) -> Vec<(Cell, f64)> {
    let mut tests = trace.switches.clone();
    let step_of = |cell: &Cell| if let Origin::Step { index, .. } = cell.origin { Some(index as usize) } else { None };
    let condition_steps: HashSet<usize> = trace.conditions.iter().filter_map(step_of).collect();
    for (index, step) in trace.steps.iter().enumerate() {
        match *trace.operands(step) {
            [cell, constant] | [constant, cell]
                if step.operation.is_comparison() && constant.origin == Origin::Constant =>
            {
                tests.push((cell, constant.number));
            }
            [cell] if step.operation == Operation::Convert && condition_steps.contains(&index) => {
                tests.push((cell, 0.0));
            }
            _ => {}
        }
    }
    tests
}
