//! The materials, masks and sheets that an effect's parts are painted with.

use emberlay_particles::{DrawMode, Effect, Emitter, FrameBlend, PartSource, Program, Prop, Region, SpriteMask};
use glam::{Affine2, Vec2};

use crate::{Mask, MaskShape, Material, MaterialDesc, MissingResource, Rect, Resources, SheetLayout, Threshold};

/// One surface for each part of an effect.
#[derive(Debug)]
pub(super) struct Surfaces {
    particles: Vec<Surface>,
    trails: Vec<Option<Surface>>,
    props: Vec<Surface>,
}

/// How one part of an effect is painted.
#[derive(Debug)]
pub(super) struct Surface {
    pub material: Material,
    /// In effect space.
    pub mask: Option<Mask>,
    pub frame_blend: Option<FrameBlend>,
    grid: SheetLayout<'static>,
    regions: Vec<Rect>,
}

impl Surfaces {
    pub fn new(program: &Program, resources: &Resources) -> Result<Self, MissingResource> {
        let surface = |material: &MaterialDesc, mask: &Option<SpriteMask>| {
            let mask = mask.as_ref().map(|mask| sprite_mask(mask, program, resources)).transpose()?;
            let material = Material::from_desc(material, resources)?;
            Ok::<_, MissingResource>(Surface {
                material,
                mask,
                frame_blend: None,
                grid: SheetLayout::Whole,
                regions: Vec::new(),
            })
        };
        let (mut particles, mut trails) = (Vec::new(), Vec::new());
        for emitter in &program.effect().emitters {
            particles.push(surface(&particle_material(emitter), &emitter.mask)?.cut_for(emitter));
            trails.push(trail_material(emitter).map(|material| surface(&material, &emitter.mask)).transpose()?);
        }
        let props =
            program.effect().props.iter().map(|prop| Ok(surface(&prop.material, &prop.mask)?.cut_to(prop.region)));
        let props = props.collect::<Result<_, MissingResource>>()?;
        Ok(Self { particles, trails, props })
    }

    #[inline]
    pub fn get(&self, source: PartSource) -> Option<&Surface> {
        match source {
            PartSource::Particles(index) => self.particles.get(index),
            PartSource::Trails(index) => self.trails.get(index)?.as_ref(),
            PartSource::Prop(index) => self.props.get(index),
            _ => None,
        }
    }
}

impl Surface {
    fn cut_for(mut self, emitter: &Emitter) -> Self {
        if let Some(sheet) = &emitter.sheet {
            self.grid = SheetLayout::Grid { columns: sheet.grid.x, rows: sheet.grid.y };
            self.regions = sheet.sprites.iter().map(|region| region.cell()).collect();
            self.frame_blend = sheet.frame_blend();
        }
        self
    }

    fn cut_to(mut self, region: Region) -> Self {
        self.regions.extend(Some(region.cell()).filter(|&cell| cell != Rect::UNIT));
        self
    }

    #[inline]
    pub fn sheet(&self) -> SheetLayout<'_> {
        if self.regions.is_empty() { self.grid } else { SheetLayout::Regions(&self.regions) }
    }
}

/// Whether two forms of one effect, which differ only by parameters, have the same [`Surfaces`].
pub(super) fn have_same_surfaces(first: &Effect, second: &Effect) -> bool {
    fn sources(emitter: &Emitter) -> impl PartialEq {
        let sheet = emitter.sheet.as_ref().map(|sheet| (sheet.grid, &sheet.sprites, sheet.frame_blend()));
        (&emitter.material, emitter.trail.as_ref().map(|trail| &trail.material), &emitter.mask, sheet)
    }
    fn of_prop(prop: &Prop) -> impl PartialEq {
        (&prop.material, &prop.mask, prop.region)
    }
    first.emitters.iter().map(sources).eq(second.emitters.iter().map(sources))
        && first.props.iter().map(of_prop).eq(second.props.iter().map(of_prop))
}

fn particle_material(emitter: &Emitter) -> MaterialDesc {
    let mut material = emitter.material.clone();
    if emitter.draw.mode != DrawMode::Mesh {
        material.texture.get_or_insert_with(|| "builtin:dot".into());
    }
    material
}

fn trail_material(emitter: &Emitter) -> Option<MaterialDesc> {
    Some(emitter.trail.as_ref()?.material.clone().unwrap_or_else(|| emitter.material.blend.into()))
}

#[inline(never)]
fn sprite_mask(mask: &SpriteMask, program: &Program, resources: &Resources) -> Result<Mask, MissingResource> {
    let image = resources.image(&mask.image)?.uv_region(mask.region.to_rect());
    let shape = MaskShape::image(Rect::from_center_size(Vec2::ZERO, Vec2::ONE), &image)
        .with_threshold(mask.cutoff.map_or(Threshold::NONE, Threshold::cutoff))
        .transformed(program.mask_transform(mask) * Affine2::from_scale(Vec2::new(1.0, -1.0)));
    Ok(if mask.invert { Mask::new(shape).inverted() } else { Mask::new(shape) })
}
