//! One emitter, in the form that the passes read.

use std::{ops::Deref, sync::Arc};

use emberlay_base::describe::InvalidValue;
use glam::{Affine3A, Mat3A, Vec3, Vec3A};

use crate::{
    describe::Effect,
    inputs::{Inputs, Triangles},
    lanes::{Simd, V3},
    modules::{
        CompiledDraw, CompiledEmission, CompiledShape, CompiledSubEmitter, Compiler, Emitter, EmitterReach, Inherit,
        Modules, Sample, SpinDirection, StartValues,
    },
    pool::{Block, row},
    space::{CompiledView, Scaling, Spaces, affine, invert, rotation, scaling},
    step::{AttributeKind, ContactRows, Needs, Rows, StepParabola, Stepping},
};

/// The compiled form of [`Emitter`]: only the modules in use, with their curves as polynomials.
#[derive(Debug)]
pub struct CompiledEmitter {
    pub spaces: Spaces,
    pub rows: Rows,
    pub needs: Needs,
    pub simulation_speed: f32,
    pub max_particles: usize,
    /// Whether other emitters set this one off.
    pub is_sub: bool,
    /// Whether the fast motion kernel will do.
    pub fits_fast_step: bool,
    /// Whether the motion depends on a particle's size, and that size changes after birth.
    pub motion_needs_size: bool,
    pub emission: CompiledEmission,
    pub shape: CompiledShape,
    pub start: StartValues,
    pub modules: Modules,
    /// `None` if the particles are hidden.
    pub draw: Option<CompiledDraw>,
    pub reach: EmitterReach,
}

impl CompiledEmitter {
    pub fn new(effect: &Effect, index: usize, inputs: &Inputs) -> Result<Self, InvalidValue> {
        let emitter = &effect.emitters[index];
        let all_subs = effect.emitters.iter().flat_map(|parent| &parent.sub_emitters);
        let inherited: Vec<_> = all_subs.filter(|sub| sub.emitter == emitter.name).map(|sub| &sub.inherit).collect();
        let spaces = spaces_of(effect, emitter);
        let mut compiler = Compiler {
            spaces: &spaces,
            effect_scale: effect.scale,
            exact: effect.stepping == Stepping::Exact,
            is_sub: !inherited.is_empty(),
            spin_direction: SpinDirection { reversed_share: emitter.reverse_spin },
            strip_count: effect.strip_count(),
            emitter_named: &|name| effect.emitter_named(name),
            rows: Rows::default(),
            needs: Needs::default(),
        };
        let start = StartValues::new(emitter, &mut compiler);
        let modules = Modules::compile(emitter, &mut compiler);
        let shape = CompiledShape::new(&emitter.shape, &spaces, inputs).map_err(|error| error.within("shape"))?;
        shape.prepare(&mut compiler);
        add_shared_rows(&mut compiler, &inherited);
        let draw = CompiledDraw::new(emitter, &compiler, inputs).map_err(|error| error.within("draw"))?;

        let Compiler { exact, is_sub, rows, needs, .. } = compiler;
        let motion_needs_size = needs.reads_size && (modules.changes_size() || rows.size_factor.is_some());
        let writes_more_rows = [rows.added, rows.tumble, rows.roll_rate].iter().any(Option::is_some);
        Ok(Self {
            simulation_speed: emitter.simulation_speed,
            max_particles: if shape.is_empty() { 0 } else { emitter.max_particles as usize },
            fits_fast_step: !(needs.full_step || writes_more_rows || motion_needs_size),
            reach: reach_of(emitter, &shape, &modules),
            emission: CompiledEmission::new(emitter, exact),
            spaces,
            rows,
            needs,
            is_sub,
            motion_needs_size,
            shape,
            start,
            modules,
            draw,
        })
    }

    /// Finds the reach again after a change of values. With `keeps_earlier` it goes on holding what it held.
    pub fn update_reach(&mut self, emitter: &Emitter, keeps_earlier: bool) {
        let reach = reach_of(emitter, &self.shape, &self.modules);
        self.reach = if keeps_earlier { reach.union(&self.reach) } else { reach };
    }

    /// Whether the stepping is exact, and not Unity's.
    #[inline]
    pub fn is_exact(&self) -> bool {
        self.emission.clock.exact
    }

    #[inline]
    pub fn sub_emitters(&self) -> &[CompiledSubEmitter] {
        self.modules.sub_emitters.as_ref().map_or(&[], |subs| &subs.list)
    }

    /// What particles are drawn as, unless they are billboards or hidden.
    pub fn meshes(&self) -> &[Arc<Triangles>] {
        self.draw.as_ref().map_or(&[], |draw| &draw.meshes)
    }

    /// Whether the modules agree at all frame rates only if steps are short.
    pub fn needs_short_steps(&self) -> bool {
        let Self { needs, modules, .. } = self;
        let fights_attraction = modules.attraction.as_ref().is_some_and(|attraction| {
            modules.collision.is_some()
                || modules.velocity.as_ref().is_some_and(|velocity| velocity.has_center())
                || (needs.reads_path && attraction.starts_abruptly())
        });
        self.is_exact()
            && (needs.short_steps || (needs.varies_within_step && needs.reacts_to_velocity) || fights_attraction)
    }

    /// The present size of a block of particles.
    #[inline(always)]
    pub fn size<S: Simd>(&self, block: &Block<S, impl Deref<Target = [f32]>>, sample: Sample<S>) -> V3<S> {
        let mut size = V3::all(block.get(row::SIZE));
        if let Some(row) = self.rows.size {
            size.y = block.get(row);
            size.z = block.get(row + 1);
        }
        size = self.modules.size(size, sample);
        match self.rows.size_factor {
            Some(row) => size.times(block.get(row)),
            None => size,
        }
    }
}

fn reach_of(emitter: &Emitter, shape: &CompiledShape, modules: &Modules) -> EmitterReach {
    let mut reach = EmitterReach::new(emitter, shape.reach());
    modules.reach(emitter, &mut reach);
    reach
}

/// Adds the attributes that no one module owns. `inherited` is what each of the emitter's parents passes on.
fn add_shared_rows(Compiler { spaces, rows, needs, .. }: &mut Compiler, inherited: &[&Inherit]) {
    let has_events = needs.reads_events || needs.kills;
    rows.tumble = rows.add_if(needs.tumbles, "tumble", 2, AttributeKind::Written);
    rows.added = rows.add_if(needs.adds_velocity, "added velocity", 3, AttributeKind::Velocity);
    rows.scale = rows.add_if(spaces.is_world(), "node scale", 3, AttributeKind::Written);
    rows.events = rows.add_if(has_events, "events", 1, AttributeKind::Written);
    rows.after_death = rows.add_if(has_events, "time after death", 1, AttributeKind::Written);
    rows.parabola = rows.add_if(needs.reads_path, "path", StepParabola::ROWS, AttributeKind::Written);
    let capacity = if needs.reads_path || needs.reads_contacts { needs.max_contacts } else { 0 };
    let contacts = rows.add_if(capacity > 0, "contacts", ContactRows::ROWS * capacity, AttributeKind::Written);
    rows.contacts = contacts.map(|first| ContactRows { first, capacity });
    let takes_numbers = inherited.iter().any(|inherit| inherit.lifetime || inherit.rotation);
    rows.inherited = rows.add_if(takes_numbers, "inherited lifetime and roll", 2, AttributeKind::Written);
    rows.shape_rotation =
        rows.add_if(inherited.iter().any(|inherit| inherit.direction), "shape rotation", 4, AttributeKind::Written);
}

impl Effect {
    /// From an emitter's own axes to its node's, in effect units and before any perspective: for an editor's handles.
    pub fn node_from_emitter(&self, emitter: &Emitter) -> Affine3A {
        spaces_of(self, emitter).node_from_emitter
    }

    /// The same from the axes of the emitter's shape, in which its `radius` is measured.
    pub fn node_from_shape(&self, emitter: &Emitter) -> Affine3A {
        let spaces = spaces_of(self, emitter);
        spaces.node_from_emitter * affine(spaces.shape_scale, Vec3::ZERO) * emitter.shape.transform()
    }
}

fn spaces_of(effect: &Effect, emitter: &Emitter) -> Spaces {
    let view = CompiledView::new(&effect.view);
    let orientation = rotation(emitter.orientation);
    let own = orientation * scaling(emitter.scale);
    let whole = scaling(effect.scale) * own;
    let (linear, shape_scale) = match emitter.scaling {
        Scaling::Hierarchy => (whole, Mat3A::IDENTITY),
        Scaling::Local => (own, Mat3A::IDENTITY),
        Scaling::Shape => (orientation, orientation.transpose() * whole),
    };
    let node_from_emitter = affine(view.node_from_effect, Vec3::ZERO) * affine(linear, effect.scale * emitter.position);
    Spaces {
        space: emitter.space,
        node_from_emitter,
        emitter_from_node: invert(node_from_emitter),
        view,
        orientation,
        shape_scale,
        size_scale: Vec3A::new(linear.x_axis.length(), linear.y_axis.length(), linear.z_axis.length()),
    }
}
