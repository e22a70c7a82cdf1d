//! What a simulation holds, for hosts that keep many within a budget.

use super::Simulation;
use crate::{
    PartSource, Sprite, Vertex,
    draw::{Canvas, MOST_VERTICES},
    simulate::System,
};

/// The most that the geometry of all of an effect's parts takes. Further parts are left out.
const MOST_DRAWN_BYTES: usize = 512 << 20;

/// So many bytes are kept while it rests, so that a small effect comes and goes without allocating.
const KEPT_BYTES: usize = 32 << 10;

impl Simulation {
    /// The bytes that it has allocated for geometry. That of props belongs to the program.
    pub fn geometry_bytes(&self) -> usize {
        let drawn = self.parts.iter().filter(|part| !matches!(part.source, PartSource::Prop(_)));
        let kept = self.canvases.iter().flat_map(Canvas::geometries);
        drawn.map(|part| &part.geometry).chain(kept).map(|geometry| geometry.bytes()).sum()
    }

    /// Frees what it has no use for while it sleeps, or once it has finished.
    pub(super) fn rest(&mut self) {
        if self.geometry_bytes() > KEPT_BYTES {
            self.parts.clear();
            self.canvases.iter_mut().for_each(Canvas::free);
            self.drawn = false;
        }
        let outlived = self.asleep && self.owed > f64::from(self.program.0.longest_lifetime);
        if (self.announced || outlived) && self.state_bytes() > KEPT_BYTES {
            self.systems.iter_mut().for_each(System::free);
        }
    }

    /// The bytes that it has allocated for particles and trails, without their geometry.
    pub fn state_bytes(&self) -> usize {
        self.systems.iter().map(System::bytes).sum()
    }

    /// The bytes that its particles and trails take, with the geometry that they have or that drawing them will make.
    pub fn bytes(&self) -> usize {
        let to_draw = self.program.0.sources.iter().map(|&source| self.bytes_to_draw(source));
        let to_draw = if self.asleep { 0 } else { to_draw.sum::<usize>().min(MOST_DRAWN_BYTES) };
        self.state_bytes() + to_draw.max(self.geometry_bytes())
    }

    /// How many of its parts, from the back, are drawn.
    pub(super) fn parts_that_fit(&self) -> usize {
        let mut bytes = 0;
        let fits = |source: &&PartSource| {
            bytes += self.bytes_to_draw(**source);
            bytes <= MOST_DRAWN_BYTES
        };
        self.program.0.sources.iter().take_while(fits).count()
    }

    fn bytes_to_draw(&self, source: PartSource) -> usize {
        const INDEX: usize = size_of::<u32>();
        match source {
            PartSource::Particles(index) => {
                let meshes = self.program.0.plans[index].body.iter().flat_map(|body| &body.meshes);
                let live = self.systems[index].pool.live;
                let stamped = meshes.map(|mesh| {
                    let count = live.min(MOST_VERTICES / mesh.positions.len().max(1));
                    count * (mesh.positions.len() * size_of::<Vertex>() + mesh.indices.len() * INDEX)
                });
                stamped.max().unwrap_or(live * size_of::<Sprite>())
            }
            PartSource::Trails(index) => {
                let system = &self.systems[index];
                let points = system.trails.as_ref().map_or(system.pool.live, |trails| trails.point_count());
                points.min(MOST_VERTICES / 2) * (2 * size_of::<Vertex>() + 6 * INDEX)
            }
            PartSource::Prop(_) => 0,
        }
    }
}
