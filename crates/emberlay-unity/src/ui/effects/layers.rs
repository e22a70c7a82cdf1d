//! The nodes of a graphic with effects: its shadows, the graphic itself, and its edge where that has another pattern.
//!
//! UIEffect draws shadows as copies of the mesh, under maps that stay in place. So the copies are the children of one
//! node, which has the filters. Where one filter does as well, there are no copies, and a text stays one node.

use emberlay::{
    Blend, Color,
    look::{Detail, Fill, Filter, MAX_WIDTH, Mix, Outline, Shadow},
};
use emberlay_scene::desc::{Fit, MaskDesc, NodeDesc};
use glam::Vec2;

use super::{
    area::Area,
    colors::ColorFilter,
    opaque, rounded, rounded_pair,
    settings::{BlendType, Sampling, SamplingFilter, Settings, ShadowSettings, ShadowStyle},
    target::Split,
    transition::{PatternArea, TransitionFilter},
};
use crate::ui::{node::filling, shadows::MAX_COPIES};

/// Each ring of a shadow has this share of the opacity of the one before.
const RING_FADE: f32 = 0.75;

pub(super) struct Layers<'a> {
    /// Of the game object's node.
    pub name: &'a str,
    pub area: &'a Area<'a>,
    /// The graphic without effects.
    pub drawing: NodeDesc,
    /// The graphic in two parts, if the effects act only on some of its colours.
    pub split: Option<Split>,
}

impl Layers<'_> {
    pub fn node(&self, settings: &Settings) -> NodeDesc {
        let affected = self.split.as_ref().map_or(&self.drawing, |split| &split.affected);
        let picture = |drawing: &NodeDesc, is_untinted: bool| self.picture(drawing.clone(), is_untinted, settings);
        let shadow_filter = self.shadow_filter(settings);
        let mut layers = Vec::new();
        for (index, shadow) in settings.shadows.iter().enumerate().filter(|_| shadow_filter.is_none()) {
            let name = if index == 0 { "shadow".into() } else { format!("shadow {}", index + 1) };
            layers.push((name, self.shadow(&picture(&self.drawing, shadow.is_untinted), shadow, settings)));
        }
        layers.extend(self.split.as_ref().map(|split| ("rest".into(), picture(&split.rest, false))));
        layers.extend(self.graphic(picture(affected, settings.is_untinted), settings));
        let mut node = match <[_; 1]>::try_from(layers) {
            Ok([(_, only)]) => only,
            Err(layers) => {
                let named = |(role, layer): (String, NodeDesc)| layer.name(format!("{} {role}", self.name));
                filling().children(layers.into_iter().map(named))
            }
        };
        node.filters.extend(shadow_filter);
        node.filters.extend(settings.mirror.map(|mirror| mirror.to_filter()));
        if settings.flip.with_effect {
            self.flip(&mut node, settings.flip.scale());
        }
        self.blended(node, settings.blend)
    }

    /// A node that covers the box, and has room for more filters.
    fn picture(&self, mut drawing: NodeDesc, is_untinted: bool, settings: &Settings) -> NodeDesc {
        if is_untinted {
            whiten(&mut drawing);
        }
        if !settings.flip.with_effect && settings.flip.scale() != Vec2::ONE {
            drawing = covering(drawing);
            self.flip(&mut drawing, settings.flip.scale());
        }
        let mut picture = covering(drawing);
        picture.filters.extend(settings.sampling.and_then(|sampling| sampling.edge_finder(self.area)));
        picture
    }

    fn flip(&self, node: &mut NodeDesc, scale: Vec2) {
        node.scale = scale;
        node.origin = self.area.pivot;
    }

    /// The graphic, and above it its edge if a pattern lies on only one of the two.
    fn graphic(&self, picture: NodeDesc, settings: &Settings) -> Vec<(String, NodeDesc)> {
        let filtered = |settings: &Settings, last: &[Option<Filter>]| {
            let mut node = picture.clone();
            node.filters.extend(settings.filters(settings.sampling, settings.coloring, self.area));
            node.filters.extend(last.iter().flatten().cloned());
            node
        };
        let edge_filter = settings.edge.and_then(|edge| edge.to_filter(self.area));
        let pattern_area = match settings.transition.as_ref().map(|transition| &transition.filter) {
            Some(TransitionFilter::Pattern(pattern)) => pattern.area,
            _ => PatternArea::All,
        };
        let Some(edge) = settings.edge.filter(|_| pattern_area != PatternArea::All) else {
            return vec![("graphic".into(), filtered(settings, &[edge_filter]))];
        };
        let unpatterned = &Settings { transition: None, ..settings.clone() };
        let [inner, rim] =
            if pattern_area == PatternArea::Inner { [settings, unpatterned] } else { [unpatterned, settings] };
        let rim = filtered(rim, &[edge_filter, Some(edge.to_mask(self.area))]);
        vec![("graphic".into(), filtered(inner, &[])), ("edge".into(), rim)]
    }

    /// A shadow's distance in the space that its copies are in.
    fn distance(shadow: &ShadowSettings, settings: &Settings) -> Vec2 {
        let flip = settings.flip;
        rounded_pair(if flip.with_shadow == flip.with_effect {
            shadow.distance
        } else {
            shadow.distance * flip.scale()
        })
    }

    /// The filter that does for the shadows, if one does.
    fn shadow_filter(&self, settings: &Settings) -> Option<Filter> {
        let [shadow] = &settings.shadows[..] else { return None };
        let coloring = shadow.coloring.filter(|coloring| !coloring.glows)?;
        let is_flat = coloring.filter == ColorFilter::Replace
            || (coloring.filter == ColorFilter::Multiply && shadow.is_untinted && self.area.is_text);
        // A filter sees the graphic as its own colour filter and its blur have left it.
        let changes_shape = settings.sampling.is_some() || settings.coloring.is_some_and(|coloring| coloring.glows);
        if !is_flat || shadow.rings > 1 || changes_shape {
            return None;
        }
        let distance = Self::distance(shadow, settings);
        // Along a straight side, this many copies lie on each other.
        let color = |copies: i32| {
            let alpha = 1.0 - (1.0 - shadow.opacity * coloring.color().a).powi(copies);
            coloring.color().with_alpha(rounded(alpha))
        };
        let outline = |copies| Outline::new().width(distance.abs().max_element().min(MAX_WIDTH)).color(color(copies));
        match shadow.style {
            ShadowStyle::Shadow => Some(Shadow::new().offset(distance).blur(0.0).color(color(1)).into()),
            ShadowStyle::Outline if self.area.is_text => Some(outline(2).into()),
            ShadowStyle::Outline8 if self.area.is_text => Some(outline(3).into()),
            _ => None,
        }
    }

    fn shadow(&self, picture: &NodeDesc, shadow: &ShadowSettings, settings: &Settings) -> NodeDesc {
        let mut node = filling();
        let mut distance = Vec2::ZERO;
        for ring in 0..shadow.rings {
            distance += Self::distance(shadow, settings) / (ring + 1) as f32;
            let opacity = rounded(shadow.opacity * RING_FADE.powi(ring as i32));
            let copy =
                |&direction| picture.clone().pos(rounded_pair(distance * Vec2::from(direction))).opacity(opacity);
            node.children.extend(shadow.style.directions().iter().map(copy));
        }
        let most = (MAX_COPIES / self.drawing.children.len().max(1)).max(1);
        if node.children.len() > most {
            self.area.component.dropped(format!("a graphic's shadow is drawn at most {MAX_COPIES} times"));
            node.children.truncate(most);
        }
        let sampling = settings.sampling.map(|sampling| match sampling.filter {
            SamplingFilter::Blur(_) => Sampling { intensity: shadow.blur, ..sampling },
            _ => sampling,
        });
        node.filters = settings.filters(sampling, shadow.coloring, self.area);
        node
    }

    fn blended(&self, node: NodeDesc, blend: BlendType) -> NodeDesc {
        match blend {
            BlendType::Alpha => node,
            BlendType::Multiply => node.blend(Blend::Multiply),
            BlendType::Additive => node.blend(Blend::Additive),
            BlendType::SoftAdditive => node.blend(Blend::SoftAdditive),
            BlendType::MultiplyAdditive => filling().backdrop([self.brightening()]).mask(MaskDesc::new().drawn([node])),
        }
    }

    /// Multiplies a backdrop by one plus the graphic's colours.
    fn brightening(&self) -> Filter {
        let mut graphic = self.drawing.children.last().unwrap_or(&self.drawing).clone();
        let color = own_color(&mut graphic).map_or(Color::WHITE, |color| opaque(*color));
        let whole = graphic.image.filter(|image| image.region.is_none() && image.fit != Fit::Tile);
        let Some((image, texels)) = whole.zip(self.area.sprite_size) else {
            return Fill::new().color(color).mix(Mix::Brighten).into();
        };
        let zooms = self.area.size / texels;
        let tiling = rounded_pair(if image.fit == Fit::Contain { zooms / zooms.min_element() } else { Vec2::ONE });
        let offset = rounded_pair((1.0 - tiling) * image.align.unwrap_or(Vec2::splat(0.5)));
        Detail::new().path(image.path).tiling(tiling).offset(offset).color(color).mix(Mix::Brighten).into()
    }
}

/// A node that covers its parent and shows a drawing, which is the drawing itself if filters on it would see just that.
fn covering(drawing: NodeDesc) -> NodeDesc {
    let is_bare = drawing.mask.is_none()
        && (drawing.pos, drawing.scale, drawing.opacity) == (Vec2::ZERO, Vec2::ONE, 1.0)
        && drawing.size == Default::default();
    if is_bare { drawing } else { filling().children([drawing]) }
}

/// The colour of what a node itself draws.
pub(super) fn own_color(node: &mut NodeDesc) -> Option<&mut Color> {
    (node.image.as_mut().map(|image| &mut image.tint))
        .or(node.fill.as_mut().map(|fill| &mut fill.color))
        .or(node.text.as_mut().map(|text| &mut text.color))
        .or(node.line.as_mut().map(|line| &mut line.color))
}

/// Takes the graphic's own colour off, and keeps its alpha. The graphic is the last of uGUI's copies.
fn whiten(drawing: &mut NodeDesc) {
    if let Some(text) = &mut drawing.text {
        text.gradient = None;
        text.spans.iter_mut().for_each(|span| span.color = None);
    }
    if let Some(graphic) = drawing.children.last_mut() {
        whiten(graphic);
    } else if let Some(color) = own_color(drawing) {
        *color = Color::WHITE.with_alpha(color.a);
    }
}
