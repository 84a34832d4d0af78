//! Lists the edits for the problems that lie in how the terms are put together, and not in their vectors.

use super::Mistake::{self, *};
use super::edit::Boldness::{Bold, Moderate, Slight};
use super::edit::{Code, Edit};
use super::flow::Flow;
use super::vocabulary::Vocabulary;
use crate::glsl::{ExpressionKind, Operation, Site, Span, Stage, Storage, Type, VariableId, output_for};
use crate::review::binding::{Role, Space, role_of_attribute};
use crate::review::judge::Sources;

/// Two names that are at least this similar, from 0 to 1, may be two spellings of one varying.
const NAMESAKE_SIMILARITY: f64 = 0.8;
/// The exponent for a shader that has no input for one. Most tutorials start with it.
const USUAL_SHININESS: &str = "32.0";

/// The edits that keep a cosine from being negative.
pub fn clamps(cosine: Site, flow: &Flow, mistake: Mistake) -> Vec<Edit> {
    let clamped = |site: Site| Code::call("max", &[&flow.code(site), &Code::whole("0.0")]);
    let mut edits = Vec::new();
    for site in flow.written(flow.consumers(cosine)).into_iter().filter(|site| flow.program[*site].ty == Type::FLOAT) {
        match flow.program[site].kind {
            ExpressionKind::Operation(Operation::Abs) => {
                let mistake = if mistake == NegativeDiffuse { AbsoluteDiffuse } else { mistake };
                edits.insert(0, flow.replace(site, clamped(flow.operand(site, 0)), mistake, Slight));
            }
            ExpressionKind::Operation(Operation::Min) if flow.program.text(site).starts_with("min") => {
                let [first, second] = [0, 1].map(|index| flow.code(flow.operand(site, index)));
                edits.insert(0, flow.replace(site, Code::call("max", &[&first, &second]), MinForMax, Slight));
            }
            _ if site == cosine => edits.push(flow.replace(site, clamped(site), mistake, Slight)),
            ExpressionKind::Variable(_) => edits.push(flow.replace(site, clamped(site), mistake, Moderate)),
            _ => {}
        }
    }
    edits
}

pub fn exponents(cosine: Site, flow: &Flow, vocabularies: &[Vocabulary; 2]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for site in flow.written(flow.consumers(cosine)).into_iter().filter(|site| flow.program[*site].ty == Type::FLOAT) {
        let named = vocabularies[site.stage as usize].with_role(Role::Shininess).map(|name| name.code.clone());
        let exponents = named.chain([Code::whole(USUAL_SHININESS)]).take(1);
        for exponent in exponents.filter(|_| matches!(flow.operation(site), Some(Operation::Max | Operation::Min))) {
            edits.push(flow.replace(site, Code::call("pow", &[&flow.code(site), &exponent]), WrongExponent, Moderate));
        }
    }
    edits
}

/// The span of an assignment's operator, with the blanks around it.
fn operator_span(assignment: Site, flow: &Flow) -> Option<(Span, String)> {
    let target = flow.program[flow.operand(assignment, 0)].span;
    let rest = flow
        .program
        .source
        .stage(assignment.stage)
        .code(Span { end: flow.program[assignment].span.end, ..target.after() });
    let operator = &rest[..=rest.find('=')?];
    Some((Span { end: target.end + operator.len() as u32, ..target.after() }, operator.trim().to_owned()))
}

/// The edit that changes an assignment's operator, if that is `from`.
fn change_operator(site: Site, flow: &Flow, [from, to]: [&str; 2], mistake: Mistake) -> Option<Edit> {
    let ExpressionKind::Assign { .. } = flow.program[site].kind else { return None };
    let (span, _) = operator_span(site, flow).filter(|(_, operator)| operator == from)?;
    Some(Edit {
        stage: site.stage,
        span,
        text: format!(" {to}"),
        declarations: String::new(),
        mistake,
        boldness: Moderate,
    })
}

/// The edit that turns an assignment, which is a statement of its own, into a comment.
fn comment_out(site: Site, flow: &Flow, mistake: Mistake) -> Option<Edit> {
    let is_statement = matches!(flow.program[site].kind, ExpressionKind::Assign { .. }) && flow.parent(site).is_none();
    is_statement
        .then(|| flow.replace(site, Code::whole(format!("/* {} */", flow.program.text(site))), mistake, Moderate))
}

/// The edits that take a factor out of a product.
pub fn factor_removals(product: Site, flow: &Flow) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut sites: Vec<Site> = flow.slice(&[product]).into_iter().collect();
    sites.extend(flow.parent(product));
    for site in flow.written(sites) {
        if flow.operation(site) == Some(Operation::Multiply) {
            for kept in [0, 1].map(|index| flow.operand(site, index)) {
                let ty = &flow.program[site].ty;
                let code = if flow.program[kept].ty == *ty {
                    flow.code(kept)
                } else {
                    flow.code(kept).inside(&ty.to_string())
                };
                edits.push(flow.replace(site, code, DoubledFactor, Moderate));
            }
        } else if change_operator(site, flow, ["*=", "="], DoubledFactor).is_some() {
            edits.extend(comment_out(site, flow, DoubledFactor));
        }
    }
    edits
}

/// The edits that divide by an attenuation where the shader multiplies, and the other way round.
pub fn inversions(distance: Site, flow: &Flow) -> Vec<Edit> {
    let mut edits = Vec::new();
    for site in flow.written(flow.consumers(distance)) {
        let other = match flow.operation(site) {
            Some(Operation::Multiply) => Some("/"),
            Some(Operation::Divide) => Some("*"),
            _ => None,
        };
        let joined = other.map(|other| flow.code(flow.operand(site, 0)).join(other, &flow.code(flow.operand(site, 1))));
        edits.extend(joined.map(|code| flow.replace(site, code, InvertedAttenuation, Moderate)));
        edits.extend(
            [["*=", "/="], ["/=", "*="]]
                .into_iter()
                .filter_map(|change| change_operator(site, flow, change, InvertedAttenuation)),
        );
        if flow.operation(site) == Some(Operation::Add) && flow.program[site].ty == Type::FLOAT {
            edits.push(flow.replace(site, Code::whole("1.0").join("/", &flow.code(site)), InvertedAttenuation, Slight));
        }
    }
    edits
}

/// The edits that add a term which the shader subtracts.
pub fn sign_changes(flow: &Flow) -> Vec<Edit> {
    let mut edits = Vec::new();
    for site in flow.written(flow.all_sites()).into_iter().filter(|site| flow.sources(*site).contains(Sources::NORMAL))
    {
        let operand = |index: usize| flow.code(flow.operand(site, index));
        edits.extend(match flow.operation(site) {
            Some(Operation::Subtract) => {
                Some(flow.replace(site, operand(0).join("+", &operand(1)), SubtractedTerm, Slight))
            }
            Some(Operation::Negate) => Some(flow.replace(site, operand(0), SubtractedTerm, Slight)),
            _ => change_operator(site, flow, ["-=", "+="], SubtractedTerm),
        });
    }
    edits
}

/// The edits that add each light to a sum, where the shader overwrites it.
pub fn accumulations(dot: Site, flow: &Flow) -> Vec<Edit> {
    flow.consumers(dot).into_iter().filter_map(|site| change_operator(site, flow, ["=", "+="], LastLightOnly)).collect()
}

/// The edits that let lighting which is worked out reach the colour.
pub fn outputs(flow: &Flow) -> Vec<Edit> {
    let Some(output) = flow.program.shader(Stage::Fragment).color_output() else { return Vec::new() };
    let is_lit = |site: &Site| {
        flow.slice(&[*site]).iter().any(|site| flow.operation(*site) == Some(Operation::Dot))
            && flow.sources(*site).contains(Sources::NORMAL)
    };
    let mut edits = Vec::new();
    let slice = flow.slice(flow.writes_to(Stage::Fragment, output.offset));
    for site in slice.into_iter().rev().filter(|site| matches!(flow.program[*site].kind, ExpressionKind::Assign { .. }))
    {
        let (shader, ty) = (flow.program.shader(site.stage), &flow.program[site].ty);
        edits.extend(comment_out(site, flow, OverwrittenOutput));
        // The last variable that a shader lights is most likely the finished colour.
        let lit_variables = shader
            .variable_ids()
            .filter(|id| flow.writes.get(&(site.stage, *id)).is_some_and(|writes| writes.iter().any(is_lit)));
        for variable in lit_variables
            .map(|id| &shader[id])
            .filter(|variable| variable.ty.is_vec3_or_vec4())
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
        {
            let name = Code::whole(&variable.name);
            let code = if variable.ty.size() < ty.size() { name.with_w("1.0") } else { name };
            edits.push(flow.replace(flow.operand(site, 1), code, OverwrittenOutput, Bold));
        }
    }
    edits
}

/// The edits that add a highlight, which is worked out and then left unused, to the sum of the terms.
pub fn additions(power: Site, flow: &Flow) -> Vec<Edit> {
    let shader = flow.program.shader(power.stage);
    let consumers = flow.consumers(power);
    let holds_highlight = |id: &VariableId| {
        flow.writes.get(&(power.stage, *id)).is_some_and(|writes| writes.iter().any(|write| consumers.contains(write)))
    };
    let Some(highlight) = shader.variable_ids().filter(holds_highlight).last().map(|id| Code::whole(&shader[id].name))
    else {
        return Vec::new();
    };
    let is_outer_sum = |site: &Site| {
        flow.operation(*site) == Some(Operation::Add)
            && flow.parent(*site).is_none_or(|parent| flow.operation(parent) != Some(Operation::Add))
    };
    let sums = flow
        .written(flow.sites(power.stage).rev().filter(is_outer_sum))
        .into_iter()
        .filter(|site| flow.sources(*site).contains(Sources::NORMAL));
    sums.map(|sum| flow.replace(sum, flow.code(sum).join("+", &highlight), NoSpecular, Slight)).collect()
}

/// The edits that give a variable a value before it is read.
pub fn initializations(stage: Stage, id: VariableId, flow: &Flow, vocabularies: &[Vocabulary; 2]) -> Vec<Edit> {
    let shader = flow.program.shader(stage);
    let variable = &shader[id];
    let writes = flow.writes.get(&(stage, id)).map_or(&[][..], Vec::as_slice);
    let is_varying = variable.function.is_none() && variable.storage == [Storage::Out, Storage::In][stage as usize];
    if is_varying && writes.is_empty() {
        return varying_writes(stage, id, flow, &vocabularies[0]);
    }
    let constant =
        |number: &str| if variable.ty.is_scalar() { number.to_owned() } else { format!("{}({number})", variable.ty) };
    let insert = |span: Span, text: String| Edit {
        stage,
        span,
        text,
        declarations: String::new(),
        mistake: UninitializedSum,
        boldness: Slight,
    };
    let is_product =
        writes.first().is_some_and(|first| change_operator(*first, flow, ["*=", "="], UninitializedSum).is_some());
    let start = constant(if is_product { "1.0" } else { "0.0" });
    if matches!(variable.storage, Storage::Plain) {
        return vec![insert(variable.span.after(), format!(" = {start}"))];
    }
    let mut edits: Vec<Edit> = writes
        .iter()
        .take(1)
        .filter_map(|first| change_operator(*first, flow, ["+=", "="], UninitializedSum))
        .collect();
    let body = variable.function.map_or(&shader[shader.main], |function| &shader[function]).body_start;
    edits.push(Edit { boldness: Bold, ..insert(body, format!(" {} = {start};", variable.name)) });
    edits
}

/// The edits that make the vertex shader write a varying.
fn varying_writes(stage: Stage, id: VariableId, flow: &Flow, vocabulary: &Vocabulary) -> Vec<Edit> {
    let vertex = flow.program.shader(Stage::Vertex);
    let variable = &flow.program.shader(stage)[id];
    let Some(place) =
        vertex.global("gl_Position").and_then(|position| flow.writes_to(Stage::Vertex, position.offset).last())
    else {
        return Vec::new();
    };
    let keyword = if vertex.dialect.version >= 130 { "out" } else { "varying" };
    let is_declared = stage == Stage::Vertex || output_for(variable, vertex).is_some() || variable.is_built_in;
    let declarations =
        if is_declared { String::new() } else { format!("{keyword} {} {}; ", variable.ty, variable.name) };
    let name = if variable.name == "gl_Color" { "gl_FrontColor" } else { &variable.name };

    let size = variable.ty.size();
    // Only a value that suits the varying's name is offered. Any other would end the problem, and be nonsense.
    let role = role_of_attribute(&variable.name, &variable.ty);
    let mut values = if matches!(role, Role::Position | Role::Normal) && size >= 3 {
        vocabulary.of_mesh(role, size)
    } else {
        Vec::new()
    };
    values.extend(
        vocabulary
            .with_role(role)
            .filter(|name| name.ty == variable.ty && role != Role::Control)
            .map(|name| name.code.clone()),
    );
    let is_namesake = |other: &VariableId| {
        let other_name = &vertex[*other].name;
        *other_name != variable.name
            && strsim::jaro_winkler(&other_name.to_lowercase(), &variable.name.to_lowercase()) >= NAMESAKE_SIMILARITY
    };
    let written_variables = vertex
        .variable_ids()
        .filter(|other| vertex[*other].ty == variable.ty && flow.writes.contains_key(&(Stage::Vertex, *other)));
    values.extend(written_variables.filter(is_namesake).map(|other| Code::whole(&vertex[other].name)));
    let write = |value: Code| Edit {
        stage: Stage::Vertex,
        span: flow.program[*place].span.after(),
        text: format!("; {name} = {}", value.text),
        declarations: format!("{declarations}{}", value.declarations),
        mistake: UnwrittenVarying,
        boldness: Bold,
    };
    values.into_iter().map(write).collect()
}

/// The edits that take the vertex through each of its matrices once, in order, and as a point.
pub fn chains(product: Site, flow: &Flow, vocabulary: &Vocabulary) -> Vec<Edit> {
    let mut edits = Vec::new();
    for site in flow
        .written(flow.slice(&[product]))
        .into_iter()
        .rev()
        .filter(|site| matches!(flow.operation(*site), Some(Operation::Product { .. })))
    {
        for kept in [0, 1]
            .map(|index| flow.operand(site, index))
            .into_iter()
            .filter(|kept| flow.program[*kept].ty == flow.program[site].ty)
            .filter(|kept| site != product || flow.sources(*kept).contains(Sources::MATRIX))
        {
            edits.push(flow.replace(site, flow.code(kept), DoubleTransform, Slight));
        }
    }
    let is_zero_w = |site: &Site| {
        let is_last_of_vec4 = |parent: Site| {
            flow.program[parent].kind == ExpressionKind::Construct
                && flow.program[parent].ty == Type::vec(4)
                && flow.operand(parent, flow.program[parent].operands.len() - 1) == *site
        };
        let mut parents = std::iter::successors(flow.parent(*site), |parent| flow.parent(*parent));
        flow.program[*site].kind == ExpressionKind::Literal(0.0) && parents.any(is_last_of_vec4)
    };
    let zeros = flow.slice(&[product]).into_iter().filter(is_zero_w);
    edits.extend(zeros.map(|w| flow.replace(w, Code::whole("1.0"), PointAsDirection, Slight)));
    let (mistake, boldness) =
        if has_step_twice(product, flow, vocabulary) { (DoubleTransform, Slight) } else { (MatrixOrder, Moderate) };
    let routes: [&[Space]; 4] = {
        use Space::*;
        [&[Object, World, Eye, Clip], &[Object, Eye, Clip], &[Object, World, Clip], &[Object, Clip]]
    };
    for (route, position) in routes
        .into_iter()
        .flat_map(|route| vocabulary.of_mesh(Role::Position, 4).pop().map(|position| (route, position)))
    {
        let mut matrices = route.windows(2).map(|span| vocabulary.with_role(Role::Transform(span[0], span[1])).next());
        let chain = matrices.try_fold(position, |chain, matrix| Some(vocabulary.applied(&matrix?.code, &chain)));
        edits.extend(chain.map(|chain| flow.replace(product, chain, mistake, boldness)));
    }
    edits
}

/// Whether the matrices that feed a product take more steps than there are from object space to clip space.
fn has_step_twice(product: Site, flow: &Flow, vocabulary: &Vocabulary) -> bool {
    let texts: Vec<&str> = flow.slice(&[product]).into_iter().map(|site| flow.program.text(site)).collect();
    let used = vocabulary.names().iter().filter(|name| texts.contains(&&*name.code.text));
    let step_count =
        |role: Role| if let Role::Transform(from, to) = role { (from as usize).abs_diff(to as usize) } else { 0 };
    used.map(|name| step_count(name.role)).sum::<usize>() >= Space::ALL.len()
}
