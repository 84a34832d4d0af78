//! Checks a user's lighting shader before the engine sees it, because there a bad shader ends the program.

use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex};

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Handle, Module, Span, Type, TypeInner, common::wgsl::TypeContext};

use super::wgsl_size::{self, ShaderError};
use super::{wgsl_comments, wgsl_errors, wgsl_inspect};
use crate::base::{Diagnostic, Result, Source, catch_panic, limits, locked, msg};
use crate::plugin::shader::{
    BUILT_IN, CheckedShader, INTERFACE, INTERFACE_WITH_SLIDERS, LightVariant, Variant, loops, source_for_interface,
};

/// The functions and structs that a lighting shader must declare as the built-in one does.
const REQUIRED_FUNCTIONS: [&str; 5] = ["toward_light", "reaches", "light_terms", "combine", "clamp_at_vertex"];
const REQUIRED_STRUCTS: [&str; 4] = ["Light", "Surface", "Model", "Terms"];
/// The message gives the limit for a shader's length in mebibytes.
const BYTES_PER_MIB: f64 = (1 << 20) as f64;

/// Reads a shader's text, and checks it.
pub fn read(file: &Source) -> Result<Arc<CheckedShader>> {
    let text = file.read_text(limits::SHADER_FILE_BYTES)?;
    check_text(&text).map_err(|problem| problem.in_file(file))
}

/// Fails if the text is not a lighting shader that the engine can use. This is called for every edit of a scene that
/// holds a shader, so it remembers the last good shader, and does not compile that again.
pub fn check_text(text: &str) -> Result<Arc<CheckedShader>> {
    static LAST_GOOD: Mutex<Option<Arc<CheckedShader>>> = Mutex::new(None);
    if text.len() as u64 > limits::SHADER_FILE_BYTES {
        return Err(msg!("file-too-large", limit = limits::SHADER_FILE_BYTES as f64 / BYTES_PER_MIB).into());
    }
    if text == BUILT_IN {
        return Ok(CheckedShader::built_in().clone());
    }
    if let Some(last_good) = &*locked(&LAST_GOOD)
        && last_good.text == text
    {
        return Ok(last_good.clone());
    }

    match catch_panic(|| check_uncached(text)) {
        Ok(Ok(shader)) => {
            let shader = Arc::new(shader);
            *locked(&LAST_GOOD) = Some(shader.clone());
            Ok(shader)
        }
        Ok(Err((cause, span))) => Err(Diagnostic::from(cause).at(text, span)),
        Err(panic_text) => Err(msg!("shader-invalid", detail = panic_text).into()),
    }
}

/// Returns a warning if a picture that the shader has drawn shows that one of its loops had to be stopped.
pub fn stopped_loop_warning(
    shader: &CheckedShader,
    file: Option<&Source>,
    picture: &image::RgbImage,
) -> Option<Diagnostic> {
    let (pixels, _) = picture.as_chunks();
    let line = loops::stopped_line(shader, pixels)?;
    let warning = Diagnostic::from(msg!("shader-loop-stopped", line = line, limit = limits::SHADER_LOOP_ITERATIONS));
    Some(Diagnostic { file: file.map(Source::to_string), ..warning.at_line(&shader.text, line).warning() })
}

fn check_uncached(text: &str) -> Result<CheckedShader, ShaderError> {
    let interface = wgsl_comments::stated_interface(text);
    if !(1..=INTERFACE).contains(&interface) {
        return Err((msg!("format-newer", version = interface), None));
    }
    wgsl_size::check_source(text)?;
    let (module, info) = compile(text, text.len())?;
    wgsl_size::check_module(&module)?;
    let has_sliders = interface >= INTERFACE_WITH_SLIDERS;
    let sliders = if has_sliders { wgsl_inspect::find_sliders(text, &module)? } else { Vec::new() };
    check_is_plain(&module)?;
    check_interface(&module, interface)?;

    let shader = CheckedShader {
        text: text.to_owned(),
        interface,
        sliders,
        reads_time: wgsl_inspect::reads_time(&module, &info),
        loop_bodies: wgsl_inspect::find_loop_bodies(text, &module),
    };
    check_with_host(&shader)?;
    Ok(shader)
}

/// Refuses bindings, entry points and overrides. Those belong to the host, which is our own shader around the user's.
fn check_is_plain(module: &Module) -> Result<(), ShaderError> {
    let globals = &module.global_variables;
    if let Some((handle, _)) = globals.iter().find(|(_, variable)| variable.binding.is_some()) {
        return Err((msg!("shader-not-plain"), globals.get_span(handle).to_range()));
    }
    if !module.entry_points.is_empty() || !module.overrides.is_empty() {
        return Err((msg!("shader-not-plain"), None));
    }
    Ok(())
}

/// Checks that the shader declares the structs and functions of the given version of the interface.
fn check_interface(module: &Module, interface: u32) -> Result<(), ShaderError> {
    static BUILT_IN_MODULE: LazyLock<Module> =
        LazyLock::new(|| naga::front::wgsl::parse_str(BUILT_IN).expect("the built-in shader parses"));

    // The structs differ between versions. In the built-in shader, they all come before the first function.
    let struct_text = BUILT_IN.split("\nfn ").next().unwrap_or_default();
    let (versioned_structs, _) = compile(&source_for_interface(interface, struct_text), 0)?;
    for name in REQUIRED_STRUCTS {
        if let Some(required) = find_struct(&versioned_structs, name) {
            check_declaration(&required, find_struct(module, name))?;
        }
    }
    for name in REQUIRED_FUNCTIONS {
        if let Some(required) = find_function(&BUILT_IN_MODULE, name) {
            check_declaration(&required, find_function(module, name))?;
        }
    }
    Ok(())
}

fn check_declaration(required: &InterfaceDeclaration, found: Option<InterfaceDeclaration>) -> Result<(), ShaderError> {
    let Some(found) = found else { return Err((msg!("shader-lacks", declaration = required.text), None)) };
    if found.types != required.types {
        return Err((msg!("shader-signature", declaration = required.text), found.span.to_range()));
    }
    Ok(())
}

/// Compiles the shader together with the host. That finds names which clash with the host's, and calls of functions
/// that a shader stage does not have. Every variant of the host makes the same calls, so one is enough.
fn check_with_host(shader: &CheckedShader) -> Result<(), ShaderError> {
    let light = Some(LightVariant { placed: true, has_cone: true, fades: true, casts_shadows: true, has_cube: true });
    let variant = Variant { lights: [light; limits::GPU_LIGHTS], lit: true, shadowed: true, ..Variant::default() };
    // Each loop is given a counter, which moves all the text after it. So an error can point only at what comes before
    // the first loop.
    let unmoved_length = shader.loop_bodies.first().copied().unwrap_or(shader.text.len());
    compile(&variant.source(shader), unmoved_length)?;
    Ok(())
}

/// Parses and validates WGSL. An error points at its most exact span within the first `user_length` bytes, which are
/// those that are the same in the user's file.
fn compile(text: &str, user_length: usize) -> Result<(Module, ModuleInfo), ShaderError> {
    let module = naga::front::wgsl::parse_str(text).map_err(|error| {
        let spans = error.labels().map(|(span, _)| span);
        (wgsl_errors::explain_parse_error(&error, text), first_span_within(spans, user_length))
    })?;

    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
    let info = validator.validate(&module).map_err(|error| {
        // The validator lists its most exact span last.
        let spans: Vec<Span> = error.spans().map(|(span, _)| *span).collect();
        let span = first_span_within(spans.into_iter().rev(), user_length);
        (wgsl_errors::explain_validation_error(error.as_inner(), &module), span)
    })?;
    Ok((module, info))
}

fn first_span_within(spans: impl Iterator<Item = Span>, length: usize) -> Option<Range<usize>> {
    spans.filter_map(Span::to_range).find(|range| range.end <= length)
}

/// A struct, or the signature of a function.
struct InterfaceDeclaration {
    /// The declaration in WGSL, for messages.
    text: String,
    /// The types of the members, or of the parameters and the result. Only these must match: the names may differ.
    types: Vec<String>,
    span: Span,
}

fn find_struct(module: &Module, name: &str) -> Option<InterfaceDeclaration> {
    let (handle, ty) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name))?;
    let TypeInner::Struct { members, .. } = &ty.inner else { return None };
    let (member_list, types) = describe_fields(module, members.iter().map(|member| (&member.name, member.ty)));
    let text = format!("struct {name} {{ {member_list} }}");
    Some(InterfaceDeclaration { text, types, span: module.types.get_span(handle) })
}

fn find_function(module: &Module, name: &str) -> Option<InterfaceDeclaration> {
    let (handle, function) = module.functions.iter().find(|(_, function)| function.name.as_deref() == Some(name))?;
    let parameters = function.arguments.iter().map(|parameter| (&parameter.name, parameter.ty));
    let (parameter_list, mut types) = describe_fields(module, parameters);
    let result = function.result.as_ref().map(|result| module.to_ctx().type_to_string(result.ty)).unwrap_or_default();
    let text = format!("fn {name}({parameter_list}) -> {result}");
    types.push(result);
    Some(InterfaceDeclaration { text, types, span: module.functions.get_span(handle) })
}

/// Returns a list of members or parameters as WGSL writes it, and also their types alone.
fn describe_fields<'a>(
    module: &Module,
    fields: impl Iterator<Item = (&'a Option<String>, Handle<Type>)>,
) -> (String, Vec<String>) {
    let mut declarations = Vec::new();
    let mut types = Vec::new();
    for (name, ty) in fields {
        let type_name = module.to_ctx().type_to_string(ty);
        declarations.push(format!("{}: {type_name}", name.as_deref().unwrap_or_default()));
        types.push(type_name);
    }
    (declarations.join(", "), types)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A statement inside a function of the built-in shader.
    const STATEMENT: &str = "return 2.0 * dot(n, l) * n - l;";
    /// The start of a comment between the functions of the built-in shader.
    const COMMENT: &str = "// R = 2";

    /// Makes a replacement in the built-in shader, and checks the error's key. Returns the line that it points at.
    fn assert_refused(original: &str, replacement: &str, key: &str) -> Option<usize> {
        let text = BUILT_IN.replace(original, replacement);
        let (cause, span) = check_uncached(&text).expect_err(replacement);
        assert_eq!(cause.key, key, "{replacement}");
        Diagnostic::from(cause).at(&text, span).place.map(|span| span.line)
    }

    /// Also checks that the error points at the changed line.
    fn assert_refused_at_line(original: &str, replacement: &str, key: &str) {
        let changed_line = BUILT_IN.lines().position(|line| line.contains(original)).map(|index| index + 1);
        assert_eq!(assert_refused(original, replacement, key), changed_line, "{replacement}");
    }

    /// Joins numbered declarations. They end with the function `step40`, and with the start of a comment.
    fn declarations(count: u32, declaration: fn(u32) -> String) -> String {
        (0..count).map(declaration).collect::<String>() + "fn step40() {} //"
    }

    #[test]
    fn invalid_wgsl_is_refused() {
        assert_refused_at_line(STATEMENT, "return 2.0 * ;", "shader-invalid");
        assert_refused_at_line(STATEMENT, "return dot(n, l);", "wgsl-return");
        assert_refused_at_line(STATEMENT, "return unknown(n);", "wgsl-unknown-name");
        assert_refused_at_line(COMMENT, "#import bevy_pbr::lighting\n//", "shader-invalid");
    }

    #[test]
    fn a_shader_that_does_not_fit_the_host_is_refused() {
        assert_refused(STATEMENT, "return dpdx(n);", "shader-invalid");
        assert_refused("fn combine(", "fn blend(", "shader-lacks");
        assert_refused("// Phong Lab interface ", "// Phong Lab interface 9", "format-newer");
        assert_refused_at_line("fn combine(", "fn combine(extra: f32, ", "shader-signature");
        assert_refused_at_line(COMMENT, "@group(0) @binding(0) var<uniform> time: f32; //", "shader-not-plain");
        assert_refused_at_line(COMMENT, "fn host_unit() {} //", "shader-invalid");
    }

    #[test]
    fn bad_sliders_are_refused() {
        assert_refused_at_line(COMMENT, "const bands = 4.0; // slider 1..8 //", "slider-malformed");
        assert_refused_at_line(COMMENT, "var<private> bands: f32 = 4.0; // slider 8..1\n//", "slider-malformed");
        let nine_sliders = declarations(9, |index| format!("var<private> s{index}: f32 = 0; // slider 0..1\n"));
        assert_refused(COMMENT, &nine_sliders, "too-many-sliders");
    }

    #[test]
    fn a_shader_that_is_nested_too_deeply_is_refused() {
        for statement in [
            format!("return {}n{};", "(".repeat(5000), ")".repeat(5000)),
            format!("return n{};", " + l".repeat(20_000)),
            format!("return {}n;", "- ".repeat(20_000)),
            format!("return n{};", ".xyz".repeat(20_000)),
            format!("{}{{}} return n;", "if n.x > 0 {} /**/ else ".repeat(5000)),
        ] {
            assert_refused_at_line(STATEMENT, &statement, "shader-too-deep");
        }
    }

    #[test]
    fn a_shader_that_is_too_large_is_refused() {
        let large_variable = "var big: array<f32, 9000000>; big[u32(n.x)] = 1.0; return n;";
        assert_refused_at_line(STATEMENT, large_variable, "shader-too-large");
        assert_refused_at_line(STATEMENT, "return n * array<f32, 9000000>()[u32(n.x)];", "shader-too-large");

        let constants = declarations(9000, |index| format!("const c{index} = c{};", index + 1));
        assert_refused_at_line(COMMENT, &constants, "shader-too-many");
        let doubling_calls =
            declarations(40, |index| format!("fn step{index}() {{ step{0}(); step{0}(); }}", index + 1));
        assert_refused_at_line(COMMENT, &doubling_calls, "shader-too-long");
    }

    #[test]
    fn a_shader_just_inside_the_limits_passes() {
        // The function around the nested code takes some of the levels.
        let spare_levels = 12;
        let depth = limits::SHADER_DEPTH - spare_levels;
        let table = format!("var table = array({}); return n * table[u32(l.x)];", "-0.5, ".repeat(2000));
        let nested = format!("return {}n{};", "abs(".repeat(depth / 2), ")".repeat(depth / 2));
        let chained = format!("{}{{}} return n;", "if n.x > 0 {} else ".repeat(depth / 3));
        let long_sum = format!("return n{}; // {}", " + l".repeat(depth), "(".repeat(999));
        for body in [table, nested, chained, long_sum] {
            assert_eq!(check_uncached(&BUILT_IN.replace(STATEMENT, &body)).err(), None);
        }
    }

    #[test]
    fn an_edit_that_keeps_the_interface_passes() {
        assert!(
            check_uncached(&BUILT_IN.replace("strength * diffuse", "strength * floor(diffuse * 4.0) / 4.0")).is_ok()
        );
    }
}
