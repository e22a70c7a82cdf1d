//! Trails and ribbons, as strips.

use super::{
    Request, Scratch, Stage, fit,
    meshes::tinted,
    strips::{Knot, Profile, Strips},
};
use crate::{
    ColorValue, Effect, Geometry, Space, Trail,
    compile::Plan,
    pool::row,
    random::Purpose,
    simulate::{Appearance, System, Trails},
};

/// A compiled [`Trail`].
#[derive(Clone, Debug)]
pub struct Streak {
    pub desc: Trail,
    profile: Profile,
    changes_over_life: bool,
}

impl Streak {
    pub fn new(trail: &Trail, effect: &Effect) -> Self {
        Self {
            desc: trail.clone(),
            profile: Profile::new(&trail.width, &trail.color, trail.texture_mode, trail.material.as_ref(), effect),
            changes_over_life: trail.color_over_life != ColorValue::WHITE,
        }
    }

    /// Where it is drawn. A ribbon is wherever its particles are.
    pub fn space(&self, plan: &Plan) -> Space {
        if plan.rows.trail.is_some() && self.desc.space == Space::World { Space::World } else { plan.spaces.space }
    }

    pub fn is_chosen(&self, id: u32) -> bool {
        Purpose::Trail.channel().of(id) < self.desc.ratio
    }

    /// The ribbon for the particle with this birth index and this parent.
    pub fn ribbon_of(&self, birth: u32, parent: u32) -> u32 {
        (birth % self.desc.ribbons).wrapping_add(if self.desc.split_by_parent { parent } else { 0 })
    }

    /// A knot's width, colour and id.
    #[inline]
    fn dress(&self, look: Appearance, scale: f32) -> Knot {
        let mut color = if self.desc.inherit_color { look.color } else { [255; 4] };
        if self.changes_over_life {
            color =
                tinted(color, self.desc.color_over_life.at(look.life, Purpose::Trail.axis(2).of(look.id)).to_rgba8());
        }
        let width = if self.desc.size_affects_width { look.size * scale } else { scale };
        Knot { width, color, id: look.id, ..Knot::default() }
    }

    /// Overwrites the geometry, and says whether every point is in it.
    pub(super) fn draw(
        &self,
        plan: &Plan,
        system: &mut System,
        stage: &Stage,
        Request { room, metric }: Request,
        geometry: &mut Geometry,
    ) -> bool {
        system.looks.refresh(plan, &system.pool);
        Scratch::with(|Scratch { strips, ribbons, .. }| {
            let whole = match &system.trails {
                Some(trails) => self.list_trails(plan, system, trails, room, strips),
                None => self.list_ribbons(plan, system, stage, room, strips, ribbons),
            };
            let eye = plan.spaces.eye.position(self.space(plan), stage.pose);
            strips.finish(system.pool.level, &self.profile, eye, metric.as_ref(), geometry);
            whole
        })
    }

    fn list_trails(&self, plan: &Plan, system: &System, trails: &Trails, room: usize, strips: &mut Strips) -> bool {
        let (whole, scale) = (strips.begin(trails.point_count(), room), plan.spaces.width_scale());
        for (index, trail, look) in trails.iter(&system.pool, &system.looks) {
            let (knot, mut head) = (self.dress(look, scale * trail.scale * trail.handedness), None);
            trails.trace(index, |point| {
                let along = *head.get_or_insert(point.distance) - point.distance;
                strips.push(Knot { position: point.position, along, ..knot });
            });
            strips.end(&self.profile, scale * trail.scale);
        }
        whole
    }

    fn list_ribbons(
        &self,
        plan: &Plan,
        System { pool, looks, .. }: &System,
        stage: &Stage,
        room: usize,
        strips: &mut Strips,
        members: &mut Vec<u64>,
    ) -> bool {
        fit(members, pool.live);
        members.clear();
        members.extend(
            pool.live_slots()
                .filter(|&slot| self.is_chosen(pool.bits(slot, row::ID)))
                .map(|slot| u64::from(plan.rows.ribbon.map_or(0, |row| pool.bits(slot, row))) << 32 | slot as u64),
        );
        members.sort_unstable();
        let cut = |member: u64| plan.rows.cut.map_or(0.0, |row| pool.get(member as u32 as usize, row));
        let ribbons = || members.chunk_by(|&first, &second| first >> 32 == second >> 32 && cut(first) == cut(second));
        let whole = strips.begin(members.len() + ribbons().count(), room);
        let (drawn, width_scale) = (plan.spaces.drawn_from_simulated(), plan.spaces.width_scale());
        let emitter = (*drawn * plan.spaces.simulated_from_emitter(stage.pose)).translation.into();
        for ribbon in ribbons() {
            // One random mix for the whole ribbon, which stays while its particles come and go.
            let (id, mut scale) = (crate::random::combine(0, (ribbon[0] >> 32) as u32), width_scale);
            for (number, slot) in ribbon.iter().rev().map(|&member| member as u32 as usize).enumerate() {
                scale = width_scale * plan.rows.scale.map_or(1.0, |row| pool.get(slot, row + 2));
                let handedness = plan.rows.scale.map_or(1.0, |row| pool.vector(slot, row).element_product().signum());
                let knot = Knot { id, ..self.dress(Appearance::of(pool, looks, slot), scale * handedness) };
                if number == 0 && self.desc.attach_to_emitter && cut(ribbon[0]) == 0.0 {
                    strips.push_measured(Knot { position: emitter, ..knot });
                }
                strips.push_measured(Knot {
                    position: drawn.transform_point3a(pool.vector(slot, row::POSITION)).into(),
                    ..knot
                });
            }
            strips.end(&self.profile, scale);
        }
        whole
    }
}
