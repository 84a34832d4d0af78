//! Refuses a lighting shader that would not compile, before the engine sees it: there a bad one ends the program.

use std::error::Error;
use std::sync::{LazyLock, Mutex};

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Handle, Module, Span, Type, TypeInner, common::wgsl::TypeContext};

use super::wgsl_size::{self as size, ShaderError};
use crate::base::{Diagnostic, Result, Source, catch_panic, limits, locked, msg};
use crate::plugin::shader::{BUILT_IN, INTERFACE, LightVariant, Variant, as_of, interface_of, loops, sliders};

const FUNCTIONS: [&str; 5] = ["toward_light", "reaches", "light_terms", "combine", "clamp_at_vertex"];
const STRUCTS: [&str; 4] = ["Light", "Surface", "Model", "Terms"];

pub fn read(file: &Source) -> Result<String> {
    let text = file.read_text(limits::SHADER_FILE_BYTES)?;
    check_text(&text).map_err(|problem| problem.in_file(file))?;
    Ok(text)
}

/// Every edit of a scene that holds a shader comes here, so the last good one is remembered.
pub fn check_text(text: &str) -> Result<()> {
    static LAST_GOOD: Mutex<String> = Mutex::new(String::new());
    if text.len() as u64 > limits::SHADER_FILE_BYTES {
        return Err(msg!("file-too-large", limit = limits::SHADER_FILE_BYTES as f64 / f64::from(1 << 20)).into());
    }
    if text != BUILT_IN && (text.is_empty() || text != *locked(&LAST_GOOD)) {
        let outcome =
            catch_panic(|| check(text)).unwrap_or_else(|detail| Err((msg!("shader-invalid", detail = detail), None)));
        outcome.map_err(|(cause, span)| Diagnostic::from(cause).at(text, span))?;
        text.clone_into(&mut locked(&LAST_GOOD));
    }
    Ok(())
}

fn check(text: &str) -> Result<(), ShaderError> {
    static REFERENCE: LazyLock<Module> =
        LazyLock::new(|| compile(BUILT_IN, BUILT_IN.len()).expect("the built-in shader compiles"));
    let interface = interface_of(text);
    if !(1..=INTERFACE).contains(&interface) {
        return Err((msg!("format-newer", version = interface), None));
    }
    size::check_text(text)?;
    let module = compile(text, text.len())?;
    size::check_module(&module)?;
    check_sliders(text)?;
    let bound = module.global_variables.iter().find(|(_, variable)| variable.binding.is_some());
    if bound.is_some() || !module.entry_points.is_empty() || !module.overrides.is_empty() {
        let span = bound.and_then(|(handle, _)| module.global_variables.get_span(handle).to_range());
        return Err((msg!("shader-not-plain"), span));
    }
    let declared = |structs: &Module, functions: &Module| {
        let structs = STRUCTS.into_iter().map(|name| structure(structs, name));
        structs.chain(FUNCTIONS.into_iter().map(|name| signature(functions, name))).collect::<Vec<_>>()
    };
    let structs = compile(&as_of(interface, BUILT_IN.split("\nfn ").next().unwrap_or_default()), 0)?;
    for (wanted, found) in declared(&structs, &REFERENCE).into_iter().flatten().zip(declared(&module, &module)) {
        match found {
            None => return Err((msg!("shader-lacks", declaration = wanted.text), None)),
            Some(found) if found.types != wanted.types => {
                return Err((msg!("shader-signature", declaration = wanted.text), found.span.to_range()));
            }
            Some(_) => {}
        }
    }
    // Every variant holds the same calls, so one of them shows clashing names and functions that a stage lacks.
    let light = Some(LightVariant { placed: true, has_cone: true, fades: true, casts_shadows: true, has_cube: true });
    let variant = Variant { lights: [light; limits::GPU_LIGHTS], lit: true, shadowed: true, ..Variant::default() };
    // The counters that loops are given move all that follows, so only what comes before the first can be pointed at.
    let unmoved = loops::loop_bodies(text).first().copied().unwrap_or(text.len());
    compile(&variant.source(text), unmoved).map(drop)
}

/// A warning, if a picture that the shader has drawn shows that one of its loops had to be stopped.
pub fn stopped_loop(text: &str, file: Option<&Source>, picture: &image::RgbImage) -> Option<Diagnostic> {
    let line = loops::stopped_line(text, picture.as_chunks().0)?;
    let warning = Diagnostic::from(msg!("shader-loop-stopped", line = line, limit = limits::SHADER_LOOP_ITERATIONS));
    Some(Diagnostic { file: file.map(Source::to_string), ..warning.at_line(text, line).warning() })
}

fn check_sliders(text: &str) -> Result<(), ShaderError> {
    for (count, (line, slider)) in sliders::declarations(text).enumerate() {
        let cause = match slider {
            None => msg!("slider-malformed"),
            Some(_) if count == limits::SHADER_SLIDERS => msg!("too-many-sliders", limit = limits::SHADER_SLIDERS),
            Some(_) => continue,
        };
        return Err((cause, Some(text.split_inclusive('\n').take(line - 1).map(str::len).sum()..text.len())));
    }
    Ok(())
}

/// A fault is placed at its most exact span within the first `own` bytes.
fn compile(text: &str, own: usize) -> Result<Module, ShaderError> {
    let place = |spans: Vec<Span>| spans.into_iter().filter_map(Span::to_range).find(|span| span.end <= own);
    let module = naga::front::wgsl::parse_str(text).map_err(|error| {
        (msg!("shader-invalid", detail = error.message()), place(error.labels().map(|(span, _)| span).collect()))
    })?;
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).map_err(|error| {
        let causes = std::iter::successors(Some(error.as_inner() as &dyn Error), |&cause| cause.source());
        let detail = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
        (
            msg!("shader-invalid", detail = detail),
            place(error.spans().map(|(span, _)| *span).collect::<Vec<_>>().into_iter().rev().collect()),
        )
    })?;
    Ok(module)
}

struct InterfaceDeclaration {
    text: String,
    /// What must match. Parameters and members may be renamed.
    types: Vec<String>,
    span: Span,
}

fn typed<'a>(
    module: &Module,
    items: impl Iterator<Item = (&'a Option<String>, Handle<Type>)>,
) -> (String, Vec<String>) {
    let (named, types): (Vec<String>, Vec<String>) = items
        .map(|(name, ty)| (name.as_deref().unwrap_or_default(), module.to_ctx().type_to_string(ty)))
        .map(|(name, ty)| (format!("{name}: {ty}"), ty))
        .unzip();
    (named.join(", "), types)
}

fn structure(module: &Module, name: &str) -> Option<InterfaceDeclaration> {
    let (handle, ty) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name))?;
    let TypeInner::Struct { members, .. } = &ty.inner else { return None };
    let (members, types) = typed(module, members.iter().map(|member| (&member.name, member.ty)));
    Some(InterfaceDeclaration {
        text: format!("struct {name} {{ {members} }}"),
        types,
        span: module.types.get_span(handle),
    })
}

fn signature(module: &Module, name: &str) -> Option<InterfaceDeclaration> {
    let (handle, function) = module.functions.iter().find(|(_, function)| function.name.as_deref() == Some(name))?;
    let (parameters, mut types) =
        typed(module, function.arguments.iter().map(|argument| (&argument.name, argument.ty)));
    let result = function.result.as_ref().map(|result| module.to_ctx().type_to_string(result.ty)).unwrap_or_default();
    let text = format!("fn {name}({parameters}) -> {result}");
    types.push(result);
    Some(InterfaceDeclaration { text, types, span: module.functions.get_span(handle) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_fault_is_named_and_placed() {
        let line_of = |needle: &str| BUILT_IN.lines().position(|line| line.contains(needle)).map(|line| line + 1);
        let mirror = "return 2.0 * dot(n, l) * n - l;";
        let chain = |count, link: fn(u32) -> String| (0..count).map(link).collect::<String>() + "fn step40() {} //";
        for (from, to, key, placed) in [
            (mirror, "return 2.0 * ;", "shader-invalid", true),
            (mirror, "return dot(n, l);", "shader-invalid", true),
            (mirror, "return unknown(n);", "shader-invalid", true),
            (mirror, "return dpdx(n);", "shader-invalid", false),
            ("fn combine(", "fn blend(", "shader-lacks", false),
            ("// Phong Lab interface ", "// Phong Lab interface 9", "format-newer", false),
            ("fn combine(", "fn combine(extra: f32, ", "shader-signature", true),
            ("// R = 2", "@group(0) @binding(0) var<uniform> time: f32; //", "shader-not-plain", true),
            ("// R = 2", "fn host_unit() {} //", "shader-invalid", true),
            ("// R = 2", "const bands = 4.0; // slider 1..8 //", "slider-malformed", true),
            ("// R = 2", "var<private> bands: f32 = 4.0; // slider 8..1\n//", "slider-malformed", true),
            (
                "// R = 2",
                &chain(9, |n| format!("var<private> s{n}: f32 = 0; // slider 0..1\n")),
                "too-many-sliders",
                false,
            ),
            (mirror, &format!("return {}n{};", "(".repeat(5000), ")".repeat(5000)), "shader-too-deep", true),
            (mirror, &format!("return n{};", " + l".repeat(20_000)), "shader-too-deep", true),
            (mirror, &format!("return {}n;", "- ".repeat(20_000)), "shader-too-deep", true),
            (mirror, &format!("return n{};", ".xyz".repeat(20_000)), "shader-too-deep", true),
            (mirror, &format!("{}{{}} return n;", "if n.x > 0 {} /**/ else ".repeat(5000)), "shader-too-deep", true),
            (mirror, "var big: array<f32, 9000000>; big[u32(n.x)] = 1.0; return n;", "shader-too-large", true),
            (mirror, "return n * array<f32, 9000000>()[u32(n.x)];", "shader-too-large", true),
            ("// R = 2", &chain(9000, |n| format!("const c{n} = c{};", n + 1)), "shader-too-many", true),
            (
                "// R = 2",
                &chain(40, |n| format!("fn step{n}() {{ step{0}(); step{0}(); }}", n + 1)),
                "shader-too-long",
                true,
            ),
            ("// R = 2", "#import bevy_pbr::lighting\n//", "shader-invalid", true),
        ] {
            let text = BUILT_IN.replace(from, to);
            let (cause, span) = check(&text).expect_err(to);
            assert_eq!(cause.key, key, "{to}");
            let line = Diagnostic::from(cause).at(&text, span).place.map(|place| place.line);
            assert!(!placed || line == line_of(from), "{to} is placed at {line:?}");
        }
    }

    #[test]
    fn a_shader_just_inside_the_limits_passes() {
        let most = limits::SHADER_DEPTH - 12;
        let table = format!("var table = array({}); return n * table[u32(l.x)];", "-0.5, ".repeat(2000));
        let nested = format!("return {}n{};", "abs(".repeat(most / 2), ")".repeat(most / 2));
        let chained = format!("{}{{}} return n;", "if n.x > 0 {} else ".repeat(most / 3));
        for body in [table, nested, chained, format!("return n{}; // {}", " + l".repeat(most), "(".repeat(999))] {
            assert_eq!(check(&BUILT_IN.replace("return 2.0 * dot(n, l) * n - l;", &body)), Ok(()));
        }
    }

    #[test]
    fn an_edit_that_keeps_the_interface_passes() {
        assert!(check(&BUILT_IN.replace("strength * diffuse", "strength * floor(diffuse * 4.0) / 4.0")).is_ok());
    }
}
