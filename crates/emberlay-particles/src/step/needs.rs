//! What modules ask of the passes that run them.

/// What an emitter's modules need between them. Rows, kernels and step lengths are chosen by it.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// The fast motion kernel will not do.
    pub full_step: bool,
    /// The fast sprite kernel will not do.
    pub full_draw: bool,

    /// A module writes [`Moving::added`](super::Moving::added), which must then be stored.
    pub adds_velocity: bool,
    /// A module does so after the stage of forces, so that those before it cannot know the total.
    pub adds_velocity_late: bool,
    /// A module turns particles about z.
    pub rolls: bool,
    /// A module turns particles about x or y.
    pub tumbles: bool,
    /// A particle can die before its lifetime is over.
    pub kills: bool,
    /// Strips run through the particles, so neighbours must stay in order.
    pub has_ribbons: bool,

    /// The motion depends on a particle's present size.
    pub reads_size: bool,
    /// The size, colour or frame depends on a particle's speed.
    pub reads_speed: bool,
    /// A module reads [`Moving::distance`](super::Moving::distance).
    pub reads_distance: bool,
    /// Something must know which particles died or bounced in the step, and when.
    pub reads_events: bool,
    /// Something follows each particle's [`Path`](super::Path) through the step.
    pub reads_path: bool,
    /// Something must know where each bounce was.
    pub reads_contacts: bool,
    /// How many of a particle's bounces in one step are worth keeping.
    pub max_contacts: usize,

    /// The motion has no closed form, so a step is integrated in substeps.
    pub substeps: bool,
    /// A module's velocity or force changes within a step, of which the integrator knows only the mean.
    pub varies_within_step: bool,
    /// A module reacts to the velocity of the moment. With `varies_within_step`, that takes short steps.
    pub reacts_to_velocity: bool,
    /// Only short steps give the same result at any frame rate.
    pub short_steps: bool,
}
