//! What the text of a custom shader tells about its blending, culling and queue.

use emberlay::particles::Cull;

use super::{
    blend::{BlendFactors, FACTOR_NAMES, REVERSE_SUBTRACT},
    queue,
};

/// Unity's cull mode of this number.
pub(super) fn cull(mode: f32) -> Cull {
    [Cull::Nothing, Cull::Front, Cull::Back].get(mode as usize).copied().unwrap_or_default()
}

/// A ShaderLab or Shader Graph file as words, without its comments.
pub(super) struct ShaderSource(Vec<String>);

impl ShaderSource {
    pub fn new(text: &str) -> Self {
        let (mut code, mut rest) = (Vec::new(), text);
        while let Some(start) = rest.as_bytes().windows(2).position(|pair| pair == b"//" || pair == b"/*") {
            let end = if rest[start..].starts_with("//") { "\n" } else { "*/" };
            code.push(&rest[..start]);
            rest = rest[start + 2..].split_once(end).map_or("", |(_, after)| after);
        }
        code.push(rest);
        let words = code
            .into_iter()
            .flat_map(|piece| piece.split(|letter: char| !letter.is_alphanumeric() && !"_+-*".contains(letter)));
        Self(words.filter(|word| !word.is_empty()).map(Into::into).collect())
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.0.iter().any(|known| known == word)
    }

    /// What follows each use of a keyword.
    fn after(&self, keyword: &str) -> impl Iterator<Item = &[String]> {
        let starts = self.0.iter().enumerate().filter(move |(_, word)| word.eq_ignore_ascii_case(keyword));
        starts.map(|(index, _)| &self.0[index + 1..])
    }

    /// The factors of its first `Blend` line. `property` gives the value of a factor in brackets.
    pub fn blend_factors(&self, property: impl Fn(&str) -> Option<f32>) -> Option<BlendFactors> {
        let factor = |word: &String| match FACTOR_NAMES.iter().position(|name| name.eq_ignore_ascii_case(word)) {
            Some(number) => Some(number as i64),
            None => property(word).map(|number| number as i64),
        };
        self.after("Blend").find_map(|words| {
            Some(BlendFactors { source: factor(words.first()?)?, destination: factor(words.get(1)?)? })
        })
    }

    /// Whether its first `BlendOp` line takes its colour from what lies beneath.
    pub fn subtracts(&self, property: impl Fn(&str) -> Option<f32>) -> bool {
        let operation = self.after("BlendOp").find_map(<[_]>::first);
        operation.is_some_and(|word| word.eq_ignore_ascii_case("RevSub") || property(word) == Some(REVERSE_SUBTRACT))
    }

    /// The faces that it leaves out. `property` gives the value of a mode in brackets.
    pub fn cull(&self, property: impl Fn(&str) -> Option<f32>) -> Cull {
        if self.is_graph() {
            let is_one_sided =
                ["m_TwoSided", "m_DoubleSidedMode"].map(|name| matches!(self.setting(name), Some("false" | "0")));
            let own = self.setting("m_RenderFace").and_then(|face| face.parse().ok());
            return match property("_Cull").filter(|_| self.lets_materials_blend()).or(own) {
                _ if self.is_for_sprites() => Cull::Nothing,
                Some(mode) => cull(mode),
                None if is_one_sided.contains(&true) => Cull::Back,
                None => Cull::Nothing,
            };
        }
        let mode =
            |word: &String| match ["off", "front", "back"].iter().position(|name| word.eq_ignore_ascii_case(name)) {
                Some(number) => Some(cull(number as f32)),
                None => word.starts_with('_').then(|| property(word).map(cull).unwrap_or_default()),
            };
        let mut modes = self.after("Cull").filter_map(|words| mode(words.first()?));
        match modes.next() {
            // Passes that differ draw both sides between them.
            Some(first) if modes.all(|other| other == first) => first,
            None if self.mentions("SubShader") && !self.mentions("UsePass") => Cull::Back,
            _ => Cull::Nothing,
        }
    }

    /// A graph's first setting of this name.
    fn setting(&self, name: &str) -> Option<&str> {
        self.0.windows(2).find(|pair| pair[0] == name).map(|pair| &*pair[1])
    }

    /// A graph for sprites or a canvas always blends and draws both sides, whatever settings it saves.
    fn is_for_sprites(&self) -> bool {
        self.0.iter().any(|word| {
            word.contains("Sprite") && (word.ends_with("SubTarget") || word.ends_with("MasterNode"))
                || word.ends_with("CanvasSubTarget")
        })
    }

    /// The blend factors of a Shader Graph.
    pub fn graph_factors(&self) -> Option<BlendFactors> {
        let setting = |name| self.setting(name)?.parse::<usize>().ok();
        match setting("m_SurfaceType").filter(|_| !self.is_for_sprites()) {
            Some(0) => Some(BlendFactors::OPAQUE),
            _ if self.is_graph() => {
                [BlendFactors::ALPHA, BlendFactors::PREMULTIPLIED, BlendFactors::ADDITIVE, BlendFactors::MULTIPLY]
                    .get(setting("m_AlphaMode").unwrap_or(0))
                    .copied()
            }
            _ => None,
        }
    }

    /// Graphs from before Unity 2020.2 have no version.
    pub fn is_graph(&self) -> bool {
        self.mentions("m_SGVersion") || self.mentions("m_SerializableNodes")
    }

    /// Whether it is a graph that leaves its blending to each material.
    pub fn lets_materials_blend(&self) -> bool {
        self.after("m_AllowMaterialOverride").any(|words| words.first().is_some_and(|word| word == "true"))
    }

    /// Whether it multiplies its colour by its alpha itself, as in `color.rgb *= color.a`.
    pub fn premultiplies(&self) -> bool {
        self.after("rgb").any(|words| matches!(words, [times, _, alpha, ..] if times == "*" && alpha == "a"))
    }

    /// Its `Queue` tag, such as `Transparent+1`.
    pub fn queue(&self) -> Option<i32> {
        const QUEUES: [(&str, i32); 5] = [
            ("background", queue::BACKGROUND),
            ("geometry", queue::GEOMETRY),
            ("alphatest", queue::ALPHA_TEST),
            ("transparent", queue::TRANSPARENT),
            ("overlay", queue::OVERLAY),
        ];
        self.after("Queue").find_map(|words| {
            let tag = words.first()?.to_lowercase();
            let (offset, base) = QUEUES.iter().find_map(|(name, base)| Some((tag.strip_prefix(name)?, base)))?;
            Some(base.saturating_add(offset.parse().unwrap_or(0)))
        })
    }
}
