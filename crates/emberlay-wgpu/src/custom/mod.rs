//! Custom materials and filters: one WGSL function of the user's, joined to our fragment stage.

mod depth;
mod webgl2;

use std::{
    error::Error,
    fmt,
    ops::Range,
    pin::pin,
    task::{Context, Poll, Waker},
};

use emberlay::{Shader, guard};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use wgpu::ErrorFilter;

use self::depth::{MAX_OPERATORS, too_deep};
pub use self::webgl2::validate_for_webgl2;
use crate::{
    Renderer,
    shaders::{self, CustomKind},
};

const MUST_DEFINE: &str =
    "it must define `fn material(surface: Surface) -> vec4f`, or for a filter `fn filtered(pixel: Pixel) -> vec4f`";

/// What is wrong with a [`Shader`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct ShaderError {
    /// The shader's name.
    pub name: String,
    /// The place in the shader's source, unless the fault is that something is missing.
    pub position: Option<SourcePosition>,
    /// The cause.
    pub message: String,
}

/// A place in a shader's source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourcePosition {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// The bytes at fault.
    pub bytes: Range<usize>,
}

impl fmt::Display for ShaderError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.position {
            Some(at) => write!(formatter, "{}:{}:{}: {}", self.name, at.line, at.column, self.message),
            None => write!(formatter, "{}: {}", self.name, self.message),
        }
    }
}

/// Checks the WGSL of a custom material or filter, with no GPU. A renderer logs the same error, and draws without it.
pub fn validate(shader: &Shader) -> Result<(), ShaderError> {
    linked_source(shader, kind_of(shader)).map(drop)
}

/// The whole module, checked so that wgpu will take it.
pub(crate) fn linked_source(shader: &Shader, kind: CustomKind) -> Result<String, ShaderError> {
    if !cfg!(feature = "custom-shaders") {
        let message = "custom shaders need the feature `custom-shaders` of emberlay-wgpu".into();
        return Err(ShaderError { name: shader.name().to_owned(), position: None, message });
    }
    LinkedShader::new(shader, kind).map(|linked| linked.source)
}

/// Makes a shader's module or pipeline, unless the device refuses it, which wgpu would otherwise answer with a panic.
pub(crate) fn if_device_accepts<T>(device: &wgpu::Device, shader: &Shader, make: impl FnOnce() -> T) -> Option<T> {
    let [outer, inner] = [ErrorFilter::Validation, ErrorFilter::Internal].map(|kind| device.push_error_scope(kind));
    let made = make();
    // Only a browser's own WebGPU answers later, and its host hears of that when the pipeline is used.
    let errors = [inner.pop(), outer.pop()].map(|error| pin!(error).poll(&mut Context::from_waker(Waker::noop())));
    match errors {
        [Poll::Ready(Some(error)), _] | [_, Poll::Ready(Some(error))] if cfg!(feature = "custom-shaders") => {
            match validate_for_webgl2(shader) {
                Err(cause) => log::error!("{cause}"),
                Ok(()) => log::error!("{}: this GPU does not compile it: {error}", shader.name()),
            }
            None
        }
        _ => Some(made),
    }
}

impl Renderer {
    /// Whether the renderer has met this shader, could not compile it, and draws without it.
    pub fn has_refused(&self, shader: &Shader) -> bool {
        self.pipelines.has_refused(shader)
    }
}

/// Our source with the user's after it, parsed and validated.
struct LinkedShader<'a> {
    source: String,
    module: naga::Module,
    info: ModuleInfo,
    source_map: SourceMap<'a>,
}

impl<'a> LinkedShader<'a> {
    fn new(shader: &'a Shader, kind: CustomKind) -> Result<Self, ShaderError> {
        let whole = |message| ShaderError { name: shader.name().to_owned(), position: None, message };
        let linked =
            guard::decoding(|| Self::compile(shader, kind)).unwrap_or_else(|panic| Err(whole(panic.to_string())));
        // Any file can be named as a shader, and the compiler's messages quote it.
        linked.map_err(|error| if defines(shader, kind) { error } else { whole(MUST_DEFINE.into()) })
    }

    fn compile(shader: &'a Shader, kind: CustomKind) -> Result<Self, ShaderError> {
        let ours = shaders::custom_prelude(kind);
        let source = format!("{ours}{}", shader.wgsl());
        let source_map = SourceMap { shader, offset: ours.len() };
        if let Some(at) = too_deep(shader.wgsl()).map(|at| ours.len() + at) {
            let message = format!("the expression has more than {MAX_OPERATORS} operators: split it with `let`");
            return Err(source_map.error(&message, [(at..at + 1).into()]));
        }
        let module = naga::front::wgsl::parse_str(&source)
            .map_err(|error| source_map.error(error.message(), error.labels().map(|(span, _)| span)))?;
        let info =
            Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).map_err(|error| {
                let causes = std::iter::successors(Some(error.as_inner() as &dyn Error), |&cause| cause.source());
                let spans: Vec<_> = error.spans().map(|(span, _)| *span).collect();
                source_map.error(&causes.last().map(ToString::to_string).unwrap_or_default(), spans.into_iter().rev())
            })?;

        let globals = &module.global_variables;
        let bound = globals.iter().filter(|(_, global)| global.space != naga::AddressSpace::Private);
        let spans = bound.map(|(handle, _)| globals.get_span(handle));
        let spans = spans.chain(module.overrides.iter().map(|(handle, _)| module.overrides.get_span(handle)));
        if let Some(span) = spans.into_iter().find(|&span| source_map.position(span).is_some()) {
            return Err(source_map.error("a shader has no bindings: use `parameter` and `sample_texture`", [span]));
        }
        Ok(Self { source, module, info, source_map })
    }
}

/// What a shader is meant for, as far as its source says.
pub(crate) fn kind_of(shader: &Shader) -> CustomKind {
    let is_filter = defines(shader, CustomKind::Filter) && !defines(shader, CustomKind::Material);
    if is_filter { CustomKind::Filter } else { CustomKind::Material }
}

fn defines(shader: &Shader, kind: CustomKind) -> bool {
    shader.defines(match kind {
        CustomKind::Material => "material",
        CustomKind::Filter => "filtered",
    })
}

struct SourceMap<'a> {
    shader: &'a Shader,
    /// Where the user's source starts in the module's.
    offset: usize,
}

impl SourceMap<'_> {
    fn position(&self, span: naga::Span) -> Option<SourcePosition> {
        let range = span.to_range()?;
        let bytes = range.start.checked_sub(self.offset)?..range.end - self.offset;
        let mut lines = self.shader.wgsl().get(..bytes.start)?.split('\n');
        Some(SourcePosition { line: lines.clone().count(), column: lines.next_back()?.chars().count() + 1, bytes })
    }

    fn error(&self, message: &str, spans: impl IntoIterator<Item = naga::Span>) -> ShaderError {
        let position = spans.into_iter().find_map(|span| self.position(span));
        // A fault in our part can only come from how it calls the user's.
        let message = match position {
            Some(_) => message.to_owned(),
            None => format!("{MUST_DEFINE} ({message})"),
        };
        ShaderError { name: self.shader.name().to_owned(), position, message }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(wgsl: &str) -> String {
        validate(&Shader::new("glow.wgsl", wgsl)).unwrap_err().to_string()
    }

    #[test]
    fn a_material_may_branch_and_use_any_plain_name() {
        let wgsl = "fn sample(x: f32) -> f32 { return x; }
            fn material(surface: Surface) -> vec4f {
                if surface.uv.x > 0.5 { return sample_texture(0, surface.uv); }
                return parameter(1) * sample(surface.time);
            }";
        assert_eq!(validate(&Shader::new("glow.wgsl", wgsl)), Ok(()));
    }

    #[test]
    fn an_error_has_its_place_in_the_users_source() {
        let text = message("fn material(surface: Surface) -> vec4f {\n  /* é */ return colour;\n}");
        assert!(text.starts_with("glow.wgsl:2:18: ") && text.contains("colour"), "{text}");
        let text = message("fn material(surface: Surface) -> vec4f {\n    return surface.uv;\n}");
        assert!(text.starts_with("glow.wgsl:2:"), "{text}");
    }

    #[test]
    fn a_missing_or_misshapen_function_is_named() {
        for wgsl in ["", "fn material() -> vec4f { return vec4f(); }", "fn material(s: Surface) -> f32 { return 1.0; }"]
        {
            assert!(message(wgsl).contains("fn material(surface: Surface) -> vec4f"), "{}", message(wgsl));
        }
    }

    #[test]
    fn a_file_that_is_no_material_is_not_quoted() {
        assert_eq!(message("hunter2 is the word"), format!("glow.wgsl: {MUST_DEFINE}"));
    }

    #[test]
    fn an_endless_expression_is_refused_and_a_long_table_or_comment_is_not() {
        let material = |value: &str| format!("fn material(s: Surface) -> vec4f {{ return vec4f({value}); }}");
        for link in ["- ", "s.time + ", "max(1.0, s.time) * "] {
            assert!(message(&material(&(link.repeat(50_000) + "1.0"))).contains("1000 operators"), "{link}");
        }
        let (table, rule) = ("-1.5, ".repeat(2000), "-".repeat(2000));
        let wgsl = material(&format!("array({table})[7] /* {rule} */ // {rule}\n"));
        assert_eq!(validate(&Shader::new("glow.wgsl", wgsl)), Ok(()));
    }

    #[test]
    fn bindings_of_its_own_are_refused() {
        let text =
            message("@group(2) @binding(0) var<uniform> u: vec4f;\nfn material(s: Surface) -> vec4f { return u; }");
        assert!(text.starts_with("glow.wgsl:1:") && text.contains("no bindings"), "{text}");
    }
}
