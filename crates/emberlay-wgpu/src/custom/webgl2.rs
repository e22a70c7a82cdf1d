//! What WGSL has, and the GLSL ES 3.00 of WebGL2 and OpenGL ES 3.0 has not.

use emberlay::Shader;
use naga::{
    Expression, MathFunction, ScalarKind, ShaderStage, TypeInner,
    back::{glsl, pipeline_constants::process_overrides},
    valid::FunctionInfo,
};

use super::{LinkedShader, ShaderError, kind_of};

/// Checks that a custom material or filter also compiles on WebGL2 and OpenGL ES 3.0. Where it does not, a renderer logs an
/// error there, and draws without it.
pub fn validate_for_webgl2(shader: &Shader) -> Result<(), ShaderError> {
    let linked = LinkedShader::new(shader, kind_of(shader))?;
    let refusal = |cause: String, span| ShaderError {
        name: shader.name().to_owned(),
        position: linked.source_map.position(span),
        message: format!("it does not compile on WebGL2 and OpenGL ES 3.0, where its base texture is drawn: {cause}"),
    };
    for (handle, function) in linked.module.functions.iter() {
        for (at, expression, span) in
            function.expressions.iter().map(|(at, e)| (at, e, function.expressions.get_span(at)))
        {
            if let Some(what) = lacking(&linked, &linked.info[handle], at, expression) {
                return Err(refusal(format!("they have no {what}"), span));
            }
        }
    }
    translate(&linked).map_err(|cause| refusal(cause.to_string(), naga::Span::UNDEFINED))
}

/// Naga translates most of these without complaint, into calls that came with GLSL ES 3.10.
#[expect(clippy::wildcard_enum_match_arm, reason = "all the rest of naga's expressions translate")]
fn lacking(
    linked: &LinkedShader,
    info: &FunctionInfo,
    at: naga::Handle<Expression>,
    expression: &Expression,
) -> Option<&'static str> {
    let type_of = |handle: naga::Handle<Expression>| info[handle].ty.inner_with(&linked.module.types);
    Some(match *expression {
        Expression::Select { condition, .. }
            if matches!(type_of(condition), TypeInner::Vector { .. })
                && type_of(at).scalar_kind() != Some(ScalarKind::Float) =>
        {
            "`select` of integers or booleans by a vector"
        }
        Expression::Math { fun, .. } => match fun {
            MathFunction::CountOneBits => "`countOneBits`",
            MathFunction::CountTrailingZeros => "`countTrailingZeros`",
            MathFunction::Dot4I8Packed | MathFunction::Dot4U8Packed => "`dot4I8Packed` or `dot4U8Packed`",
            MathFunction::ExtractBits => "`extractBits`",
            MathFunction::FirstLeadingBit => "`firstLeadingBit`",
            MathFunction::FirstTrailingBit => "`firstTrailingBit`",
            MathFunction::InsertBits => "`insertBits`",
            MathFunction::Ldexp => "`ldexp`",
            MathFunction::Pack4x8snorm | MathFunction::Pack4x8unorm => "`pack4x8snorm` or `pack4x8unorm`",
            MathFunction::ReverseBits => "`reverseBits`",
            MathFunction::Unpack4xI8 | MathFunction::Unpack4xU8 => "`unpack4xI8` or `unpack4xU8`",
            _ => return None,
        },
        _ => return None,
    })
}

/// Translates the fragment stage as wgpu does for WebGL2, which refuses arrays of arrays and the like.
fn translate(linked: &LinkedShader) -> Result<(), Box<dyn std::error::Error>> {
    let shader_stage = ShaderStage::Fragment;
    let [_, entry_point] = kind_of(linked.source_map.shader).entry_points();
    let (module, info) =
        process_overrides(&linked.module, &linked.info, Some((shader_stage, entry_point)), &Default::default())?;
    let version = glsl::Version::Embedded { version: 300, is_webgl: true };
    let options = glsl::Options { version, ..Default::default() };
    let stage = glsl::PipelineOptions { shader_stage, entry_point: entry_point.into(), multiview: None };
    emberlay::guard::decoding(|| {
        glsl::Writer::new(String::new(), &module, &info, &options, &stage, Default::default())?.write()
    })??;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(statements: &str) -> Result<(), String> {
        let wgsl = format!("fn material(s: Surface) -> vec4f {{ let n = vec2u(s.uv);\n{statements} }}");
        let shader = Shader::new("a.wgsl", wgsl);
        assert_eq!(crate::validate(&shader), Ok(()));
        validate_for_webgl2(&shader).map_err(|error| error.to_string())
    }

    #[test]
    fn what_webgl2_lacks_is_named() {
        for (statements, start, words) in [
            ("let x = reverseBits(n); return vec4f(x.xyxy);", "a.wgsl:2:9: ", "`reverseBits`"),
            ("let x = select(n, n.yx, n > n.yx); return vec4f(x.xyxy);", "a.wgsl:2:9: ", "`select` of integers"),
            ("var a: array<array<f32, 2>, 2>; return vec4f(a[n.x][n.y]);", "a.wgsl: ", "ARRAY_OF_ARRAYS"),
        ] {
            let error = check(statements).unwrap_err();
            assert!(error.starts_with(start) && error.contains("WebGL2") && error.contains(words), "{error}");
        }
    }

    #[test]
    fn their_portable_neighbours_pass() {
        let statements = "let x = select(n, countLeadingZeros(n), n.x > 1u);
            return select(sample_texture(0, s.uv), vec4f(x.xyxy), s.color > s.texel);";
        assert_eq!(check(statements), Ok(()));
    }
}
