//! Turns the list of modules into the code that runs them all, so that no pass can leave one out.

/// Defines `Modules`, `ModuleStates` and `ActiveMotion`. Each entry is `field: CompiledType = its description`.
///
/// Everything is unrolled at compile time: a module that an emitter lacks costs a kernel one predictable branch.
macro_rules! module_list {
    (
        for $emitter:ident;
        size { $($size:ident: $Size:ty = $size_from:expr,)* }
        color { $($color:ident: $Color:ty = $color_from:expr,)* }
        motion { $($motion:ident: $Motion:ty = $motion_from:expr,)* }
        by_name { $($named:ident: $Named:ty = $named_from:expr,)* }
        others { $($other:ident,)* }
    ) => {
        /// The compiled modules of one emitter.
        #[derive(Debug)]
        pub(crate) struct Modules {
            $(pub $size: Option<$Size>,)*
            $(pub $color: Option<$Color>,)*
            $(pub $motion: Option<$Motion>,)*
            $(pub $named: Option<$Named>,)*
        }

        /// What the modules of one playing emitter keep from step to step.
        #[derive(Clone, Debug, Default)]
        pub(crate) struct ModuleStates {
            $($motion: <$Motion as interface::MotionModule>::State,)*
        }

        /// The motion modules of one emitter, each with its uniforms for one step.
        pub(crate) struct ActiveMotion<'a> {
            $($motion: Option<(&'a $Motion, <$Motion as interface::MotionModule>::Uniforms)>,)*
        }

        const _: () = {
            use interface::*;
            use $crate::{
                lanes::{Bits, Mask, Simd, V3},
                pool::BlockMut,
                space::Pose,
                step::{Moving, StepContext},
            };

            /// Never called. If a field is missing here, enter it in the list in `modules/mod.rs`.
            fn _every_field_is_listed(emitter: Emitter) -> Emitter {
                Emitter {
                    $($size: emitter.$size,)*
                    $($color: emitter.$color,)*
                    $($motion: emitter.$motion,)*
                    $($named: emitter.$named,)*
                    $($other: emitter.$other,)*
                }
            }

            fn add_reach<M: Module>(module: &Option<M>, description: Option<&M::Description>, reach: &mut EmitterReach) {
                if let Some((module, description)) = module.as_ref().zip(description) {
                    module.reach(description, reach);
                }
            }

            impl Modules {
                pub fn compile($emitter: &Emitter, compiler: &mut Compiler) -> Self {
                    let modules = Self {
                        $($size: compiler.add($size_from),)*
                        $($color: compiler.add($color_from),)*
                        $($motion: compiler.add($motion_from),)*
                        $($named: compiler.add($named_from),)*
                    };
                    let needs = &mut compiler.needs;
                    $(needs.full_draw |= !modules.$size.as_ref().is_none_or(SizeModule::fits_fast_draw);)*
                    $(needs.full_draw |= !modules.$color.as_ref().is_none_or(ColorModule::fits_fast_draw);)*
                    $(needs.full_step |= !modules.$motion.as_ref().is_none_or(MotionModule::fits_fast_step);)*
                    modules
                }

                /// Adds the most that the modules can do to a particle.
                pub fn reach(&self, $emitter: &Emitter, reach: &mut EmitterReach) {
                    $(add_reach(&self.$size, $size_from, reach);)*
                    $(add_reach(&self.$color, $color_from, reach);)*
                    $(add_reach(&self.$motion, $motion_from, reach);)*
                    $(add_reach(&self.$named, $named_from, reach);)*
                }

                pub fn changes_size(&self) -> bool {
                    $(self.$size.is_some())||*
                }

                #[inline(always)]
                pub fn size<S: Simd>(&self, mut size: V3<S>, sample: Sample<S>) -> V3<S> {
                    $(if let Some(module) = &self.$size {
                        size = size * module.factor(sample);
                    })*
                    size
                }

                /// Colours are four bytes.
                #[inline(always)]
                pub fn color<S: Simd>(&self, mut color: Bits<S>, sample: Sample<S>) -> Bits<S> {
                    $(if let Some(module) = &self.$color {
                        color = module.apply(color, sample);
                    })*
                    color
                }

                #[inline(always)]
                pub fn birth<S: Simd>(&self, newborn: &mut Newborn<S>, block: &mut BlockMut<S>) {
                    $(if let Some(module) = &self.$motion {
                        module.birth(newborn, block);
                    })*
                }

                #[inline]
                pub fn update(&self, states: &mut ModuleStates, context: &StepContext) {
                    $(if let Some(module) = &self.$motion {
                        module.update(&mut states.$motion, context);
                    })*
                }

                #[inline(always)]
                pub fn active_motion(&self, states: &ModuleStates, context: &StepContext) -> ActiveMotion<'_> {
                    // Filled in one by one, since `Option::map` would copy the room for uniforms that are not there.
                    let mut active = ActiveMotion { $($motion: None,)* };
                    $(if let Some(module) = &self.$motion {
                        active.$motion = Some((module, module.uniforms(&states.$motion, context)));
                    })*
                    active
                }
            }

            impl ModuleStates {
                pub fn rebase(&mut self, change: &Pose, node: &Pose) {
                    $(self.$motion.rebase(change, node);)*
                }
            }

            impl ActiveMotion<'_> {
                #[inline(always)]
                pub fn set_lifetimes<S: Simd>(&self, alive: Mask<S>, block: &mut BlockMut<S>) {
                    $(if let Some((module, uniforms)) = &self.$motion {
                        module.set_lifetimes(uniforms, alive, block);
                    })*
                }

                #[inline(always)]
                pub fn step<S: Simd>(
                    &self,
                    stage: MotionStage,
                    moving: &mut Moving<S>,
                    block: &mut BlockMut<S>,
                    context: &StepContext,
                ) {
                    $(if let Some((module, uniforms)) = &self.$motion {
                        module.step(stage, uniforms, moving, block, context);
                    })*
                }
            }
        };
    };
}

pub(super) use module_list;
