//! Finds a shader's sliders, its loops and its use of the time, in the module that naga has parsed from it.

use std::ops::RangeInclusive;

use naga::proc::TypeResolution;
use naga::valid::ModuleInfo;
use naga::{AddressSpace, Block, Expression, GlobalVariable, Handle, Literal, Module, Statement, Type, TypeInner};

use super::wgsl_comments::{LineComment, find_outside_comments, line_comments};
use super::wgsl_size::ShaderError;
use crate::base::{limits, msg};
use crate::plugin::shader::Slider;

/// The position of `time` among the members of `Surface`, counted from 0. A shader may give the member another name.
/// In version 1 of the interface, `Surface` has fewer members than this.
const TIME_MEMBER_INDEX: u32 = 9;

/// Returns a shader's sliders, in the order of their declarations. A slider is a variable that a `// slider` comment
/// follows. Such a comment after any other code is an error.
pub fn find_sliders(text: &str, module: &Module) -> Result<Vec<Slider>, ShaderError> {
    let mut sliders = Vec::new();
    for comment in line_comments(text) {
        let Some(range) = comment.text.trim().strip_prefix("slider") else { continue };
        let line_start = text[..comment.start].rfind('\n').map_or(0, |line_feed| line_feed + 1);
        let is_alone_on_its_line = text[line_start..comment.start].trim().is_empty();
        if is_alone_on_its_line {
            continue;
        }

        let span = Some(line_start..text.len());
        let variable = variable_before(&comment, text, module);
        let Some(slider) = variable.and_then(|variable| slider_for(variable, range, module)) else {
            return Err((msg!("slider-malformed"), span));
        };
        if sliders.len() == limits::SHADER_SLIDERS {
            return Err((msg!("too-many-sliders", limit = limits::SHADER_SLIDERS), span));
        }
        sliders.push(slider);
    }
    Ok(sliders)
}

/// Returns the global variable whose declaration ends just before a comment.
fn variable_before<'a>(comment: &LineComment, text: &str, module: &'a Module) -> Option<&'a GlobalVariable> {
    let code_end = text[..comment.start].trim_end().len();
    let globals = &module.global_variables;
    let ends_there = |handle| globals.get_span(handle).to_range().is_some_and(|span| span.end == code_end);
    let (_, variable) = globals.iter().find(|(handle, _)| ends_there(*handle))?;
    Some(variable)
}

/// Returns `None` unless the variable is a private `f32` that starts as a number, and the range is well formed.
fn slider_for(variable: &GlobalVariable, range: &str, module: &Module) -> Option<Slider> {
    if variable.space != AddressSpace::Private {
        return None;
    }
    let Expression::Literal(Literal::F32(default)) = module.global_expressions[variable.init?] else { return None };
    Some(Slider { name: variable.name.clone()?, default, range: parse_range(range)? })
}

/// Reads a range such as `1..8`. Its first number must be less than its second.
fn parse_range(text: &str) -> Option<RangeInclusive<f32>> {
    let (low, high) = text.split_once("..")?;
    let low = parse_number(low)?;
    let high = parse_number(high)?;
    if low < high { Some(low..=high) } else { None }
}

/// Reads a finite number, which may have WGSL's `f` suffix.
fn parse_number(text: &str) -> Option<f32> {
    let number: f32 = text.trim().trim_end_matches('f').parse().ok()?;
    if number.is_finite() { Some(number) } else { None }
}

/// Whether any function uses the time member of a `Surface`. `info` has the types of the module's expressions.
pub fn reads_time(module: &Module, info: &ModuleInfo) -> bool {
    for (function_handle, function) in module.functions.iter() {
        for (_, expression) in function.expressions.iter() {
            if let Expression::AccessIndex { base, index: TIME_MEMBER_INDEX } = *expression
                && let Some(accessed) = type_behind_pointer(&info[function_handle][base].ty, module)
                && module.types[accessed].name.as_deref() == Some("Surface")
            {
                return true;
            }
        }
    }
    false
}

/// Returns the type that a pointer points to, or else the type itself. In naga, a variable is a pointer to its value.
fn type_behind_pointer(resolution: &TypeResolution, module: &Module) -> Option<Handle<Type>> {
    match resolution.inner_with(&module.types) {
        TypeInner::Pointer { base, .. } => Some(*base),
        _ => resolution.handle(),
    }
}

/// Returns, for each loop, the offset of the byte just after the brace that opens its body. The offsets are ascending.
pub fn find_loop_bodies(text: &str, module: &Module) -> Vec<usize> {
    let mut loop_starts = Vec::new();
    for (_, function) in module.functions.iter() {
        add_loop_starts(&function.body, &mut loop_starts);
    }
    // naga lists a function after those that it calls, which may not be the order of the text.
    loop_starts.sort_unstable();

    // No WGSL expression contains a brace, so the first brace after a loop's keyword opens its body.
    let braces = loop_starts.into_iter().filter_map(|start| find_outside_comments(text, start, b'{'));
    braces.map(|brace| brace + 1).collect()
}

/// Adds the offset of the keyword of each loop in a block. naga turns `for` and `while` into `loop`.
fn add_loop_starts(block: &Block, loop_starts: &mut Vec<usize>) {
    for (statement, span) in block.span_iter() {
        match statement {
            Statement::Loop { body, continuing, .. } => {
                loop_starts.extend(span.to_range().map(|span| span.start));
                add_loop_starts(body, loop_starts);
                add_loop_starts(continuing, loop_starts);
            }
            Statement::Block(inner) => add_loop_starts(inner, loop_starts),
            Statement::If { accept, reject, .. } => {
                add_loop_starts(accept, loop_starts);
                add_loop_starts(reject, loop_starts);
            }
            Statement::Switch { cases, .. } => {
                for case in cases {
                    add_loop_starts(&case.body, loop_starts);
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::plugin::shader::{BUILT_IN, CheckedShader, loops};
    use crate::scene::import::wgsl::check_text;

    /// Checks the built-in shader with some more declarations. They start on the first line.
    fn shader_with(declarations: &str) -> Arc<CheckedShader> {
        check_text(&format!("{declarations}\n{BUILT_IN}")).expect(declarations)
    }

    fn slider_names(shader: &CheckedShader) -> Vec<&str> {
        shader.sliders.iter().map(|slider| slider.name.as_str()).collect()
    }

    fn lines_of_loop_bodies(shader: &CheckedShader) -> Vec<usize> {
        shader.loop_bodies.iter().map(|body| shader.text[..*body].lines().count()).collect()
    }

    #[test]
    fn the_facts_about_the_built_in_shader_are_those_that_naga_finds() {
        let parsed = shader_with("");
        let stated = CheckedShader::built_in();
        assert_eq!(parsed.interface, stated.interface);
        assert_eq!(parsed.sliders, stated.sliders);
        assert_eq!(parsed.reads_time, stated.reads_time);
        assert_eq!(parsed.loop_bodies, stated.loop_bodies);
    }

    #[test]
    fn the_time_is_found_however_it_is_read() {
        for declarations in [
            "fn f(surface: Surface) -> f32 { return surface.time; }",
            "fn f(surface: Surface) -> f32 { return surface . /* now */\n time; }",
            "fn f(surface: Surface) -> f32 { /* // */ return surface.time; }",
            "fn f(surface: Surface) -> f32 { var copy = surface; return copy.time; }",
            "fn f(surface: ptr<function, Surface>) -> f32 { return (*surface).time; }",
            "alias Point = Surface; fn f(point: Point) -> f32 { return point.time; }",
        ] {
            assert!(shader_with(declarations).reads_time, "{declarations}");
        }
        let renamed = BUILT_IN.replace("time: f32", "clock: f32") + "fn f(s: Surface) -> f32 { return s.clock; }";
        assert!(check_text(&renamed).unwrap().reads_time);
    }

    #[test]
    fn the_word_time_in_a_comment_or_in_another_name_does_not_read_the_time() {
        for declarations in [
            "// surface.time",
            "/* surface.time */",
            "/*\n/* nested */\nreturn surface.time;\n*/",
            "struct Clock { time: f32, times: f32 } fn f(clock: Clock) -> f32 { return clock.time * clock.times; }",
            "fn f(surface: Surface) -> vec2f { let time = surface.uv; return time; }",
            "fn f(light: Light) -> f32 { return light.least_divisor; }",
        ] {
            assert!(!shader_with(declarations).reads_time, "{declarations}");
        }
    }

    #[test]
    fn every_kind_of_loop_is_found_and_nothing_else() {
        let shader = shader_with(
            "// loop {
            fn for_all(a: bool) { /* while /* { */ */
                let looped = 1;
                loop {}
                while (a) // {
                { for (;;) /* { */ {} }
                called_from_above(1);
            }
            fn called_from_above(i: i32) {
                switch i { default { loop {} } }
                if i > 0 { loop {} } else { { loop {} } }
                loop { continuing { loop { break; } } }
            }",
        );
        assert_eq!(lines_of_loop_bodies(&shader), [4, 6, 6, 10, 11, 11, 12, 12]);
        assert_eq!(loops::bounded(&shader).lines().count(), shader.text.lines().count());
    }

    #[test]
    fn a_loop_is_found_after_a_comment_with_any_line_end() {
        for line_end in ['\r', '\u{85}', '\u{2028}', '\u{2029}'] {
            let start = format!("fn f() {{ // a{line_end} loop // b{line_end} {{");
            assert_eq!(shader_with(&format!("{start} }} }}")).loop_bodies, [start.len()]);
        }
    }

    #[test]
    fn a_slider_has_its_variables_name_and_value_and_its_comments_range() {
        let shader = shader_with(
            "var<private> tilt: f32 = -0.5; // slider -1..1f\r
            var<private> plain: f32 = 1.0;
            // slider 0..1
            /* var<private> unused: f32 = 1.0; // slider 0..1
            */
            var<private> bands: f32 = 4; //slider 1 .. 8",
        );
        let tilt = Slider { name: "tilt".into(), default: -0.5, range: -1.0..=1.0 };
        let bands = Slider { name: "bands".into(), default: 4.0, range: 1.0..=8.0 };
        assert_eq!(shader.sliders, [tilt, bands]);
    }

    #[test]
    fn a_slider_must_be_a_private_float_with_a_value() {
        for declaration in [
            "var<private> count: i32 = 4;",
            "var<private> bands: f32;",
            "var<private> tint: vec3f = vec3f(1.0);",
            "var<private> bands: f32 = 4.0; const other = 1.0;",
        ] {
            let problem = check_text(&format!("{declaration} // slider 1..8\n{BUILT_IN}")).expect_err(declaration);
            assert_eq!(problem.cause.key, "slider-malformed", "{declaration}");
        }
    }

    #[test]
    fn the_released_shaders_keep_their_sliders_and_their_use_of_the_time() {
        let first = include_str!("../../../tests/released/2b4dfcb/shaders/lighting.wgsl");
        let first = check_text(&format!("{first}var<private> bands: f32 = 4.0; // slider 1..8")).unwrap();
        assert_eq!(first.interface, 1);
        assert!(first.sliders.is_empty() && !first.reads_time);

        let toon = check_text(include_str!("../../../tests/released/9070157/shaders/toon.wgsl")).unwrap();
        assert_eq!(slider_names(&toon), ["bands", "ink", "stripes"]);
        assert!(toon.reads_time);

        let gooch = check_text(include_str!("../../../tests/released/9070157/shaders/gooch.wgsl")).unwrap();
        assert!(gooch.sliders.len() == 3 && !gooch.reads_time);
    }
}
