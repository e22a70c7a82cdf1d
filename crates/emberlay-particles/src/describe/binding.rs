//! From the keys of parameters to fields of emitters and props.
//!
//! A key that is a path replaces the file's value, and the named parameters then act on that, in order of name. Both
//! become [`Binding`]s, which are found once and written whenever their value changes.

use emberlay_base::{
    Color,
    describe::{Allowed, Describe, FieldPath, InvalidValue, PathStep, Schema, nearest_name, require},
};
use glam::Vec2;

use super::effect::Effect;
use crate::{
    sorting::sorted_by,
    values::{DriveMode, ParameterValue, ParameterValues, drivable},
};

/// An emitter or a prop, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Emitter(usize),
    Prop(usize),
}

/// A value of one emitter or prop.
#[derive(Clone, Debug)]
pub struct Target {
    pub owner: Owner,
    /// The name of the owner's field that holds the value.
    pub field: &'static str,
    /// The numbers of the parts that lead from the owner to the value.
    parts: Vec<usize>,
    allowed: Allowed,
}

/// One value that follows one key.
#[derive(Clone, Debug)]
pub struct Binding {
    pub target: Target,
    key: String,
    mode: DriveMode,
    range: Option<Vec2>,
    between: Option<[ParameterValue; 2]>,
    /// The key's value.
    input: ParameterValue,
    /// Whether `input` has yet to be written.
    is_changed: bool,
}

/// All that drives an effect. Those of one field of one owner lie together, in the order of writing.
#[derive(Clone, Debug, Default)]
pub struct Bindings(Vec<Binding>);

impl Owner {
    fn get(self, effect: &Effect) -> &dyn Describe {
        match self {
            Self::Emitter(index) => &effect.emitters[index],
            Self::Prop(index) => &effect.props[index],
        }
    }

    fn get_mut(self, effect: &mut Effect) -> &mut dyn Describe {
        match self {
            Self::Emitter(index) => &mut effect.emitters[index],
            Self::Prop(index) => &mut effect.props[index],
        }
    }
}

impl Target {
    fn find(effect: &Effect, path: &FieldPath) -> Result<Self, InvalidValue> {
        let (owner, steps) = match path.steps() {
            [PathStep::Field(list), which, steps @ ..] if list == "emitters" && !steps.is_empty() => {
                (Owner::Emitter(find_emitter(effect, which)?), steps)
            }
            &[PathStep::Field(ref list), PathStep::Index(index), ref steps @ ..]
                if list == "props" && !steps.is_empty() =>
            {
                let count = effect.props.len();
                require(index < count, "", &format!("names no prop: the effect has {count}"))?;
                (Owner::Prop(index), steps)
            }
            _ => return Err(InvalidValue::at("", "is no value of an emitter or a prop, such as `emitters[0].rate`")),
        };
        let mut target = Self { owner, field: "", parts: Vec::new(), allowed: Allowed::ANY };
        let mut value = owner.get(effect);
        for step in steps {
            let fail = |problem: &str| {
                InvalidValue::at("", format_args!("leads nowhere: `{}` {problem}", FieldPath::from(step.clone())))
            };
            let (index, part) = value.find_part(step).map_err(|error| fail(&error.problem))?;
            if let Some(field) = value.struct_schema().map(|schema| &schema.fields[index]) {
                target.allowed = field.allowed_within(target.allowed);
                target.field = if target.parts.is_empty() { field.name } else { target.field };
            } else if value.downcast_ref::<Color>().is_some() {
                target.allowed = Color::CHANNEL;
            }
            target.parts.push(index);
            value = part;
            if matches!(value.value_schema(), Schema::Optional(_)) {
                target.parts.push(0);
                value = value.part(0).ok_or_else(|| fail("is left out"))?;
            }
        }
        match drivable::read(value) {
            Some(_) => Ok(target),
            None => Err(InvalidValue::at("", "is no number, colour or vector, so nothing can drive it")),
        }
    }

    fn value<'a>(&self, effect: &'a Effect) -> &'a dyn Describe {
        let root = self.owner.get(effect);
        self.parts.iter().fold(root, |value, &index| value.part(index).expect("a write keeps every part"))
    }

    fn value_mut<'a>(&self, effect: &'a mut Effect) -> &'a mut dyn Describe {
        let root = self.owner.get_mut(effect);
        self.parts.iter().fold(root, |value, &index| value.part_mut(index).expect("a write keeps every part"))
    }

    fn default_in(&self, effect: &Effect) -> ParameterValue {
        drivable::read(self.value(effect)).expect("a target can be driven")
    }

    /// Checks that the field takes a value of this type.
    fn check(&self, effect: &Effect, value: ParameterValue, mode: DriveMode) -> Result<(), InvalidValue> {
        let mut field = self.value(effect).clone_boxed();
        let is_taken = drivable::write(&mut *field, value, mode, self.allowed);
        if is_taken { Ok(()) } else { Err(value.wrong_type(self.default_in(effect).type_name())) }
    }
}

fn find_emitter(effect: &Effect, which: &PathStep) -> Result<usize, InvalidValue> {
    let names = || effect.emitters.iter().map(|emitter| emitter.name.as_str());
    let problem = match which {
        &PathStep::Index(index) if index < effect.emitters.len() => return Ok(index),
        PathStep::Index(_) => format!("names no emitter: the effect has {}", effect.emitters.len()),
        PathStep::Field(name) | PathStep::Key(name) => match effect.emitter_named(name) {
            Some(index) => return Ok(index),
            None if names().any(|known| known == name) => "names more than one emitter".into(),
            None => format!("names no emitter{}", hint(name, names())),
        },
    };
    Err(InvalidValue::at("", problem))
}

fn hint<'a>(written: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    nearest_name(written, names).map(|name| format!(": did you mean `{name}`?")).unwrap_or_default()
}

/// Whether a key is the path of an emitter's value, and so no parameter's name.
fn is_path(key: &str) -> bool {
    key.contains(['.', '['])
}

impl Binding {
    fn place(&self) -> (Owner, &'static str) {
        (self.target.owner, self.target.field)
    }

    fn write(&self, effect: &mut Effect) {
        let value = match self.input {
            ParameterValue::Number(number) => {
                let number = self.range.map_or(number, |range| number.clamp(range.x, range.y));
                let Vec2 { x: start, y: end } = self.range.unwrap_or(Vec2::Y);
                let blend =
                    |[from, to]: [ParameterValue; 2]| from.lerp(to, ((number - start) / (end - start)).clamp(0.0, 1.0));
                self.between.map_or(number.into(), blend)
            }
            other => other,
        };
        drivable::write(self.target.value_mut(effect), value, self.mode, self.target.allowed);
    }
}

impl Bindings {
    /// Binds an effect's parameters, and the paths among `values`. Both must have been checked.
    pub fn new(effect: &Effect, values: &ParameterValues) -> Self {
        let direct = values.iter().filter(|(key, _)| is_path(key)).filter_map(|(key, &input)| {
            let target = Target::find(effect, &key.as_str().into()).ok()?;
            let mode = DriveMode::Set;
            Some(Binding { target, key: key.clone(), mode, range: None, between: None, input, is_changed: true })
        });
        let named = effect.parameters.iter().flat_map(|(name, parameter)| {
            parameter.drives.iter().filter_map(|drive| {
                Some(Binding {
                    target: Target::find(effect, &drive.path).ok()?,
                    key: name.clone(),
                    mode: drive.mode,
                    range: parameter.range,
                    between: drive.between,
                    input: values.get(name).copied().unwrap_or(parameter.default),
                    is_changed: true,
                })
            })
        });
        Self(sorted_by(direct.chain(named).collect(), |a, b| a.place().cmp(&b.place())).collect())
    }

    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.0.iter().map(|binding| &binding.target)
    }

    /// Those that have a new value to write.
    pub fn changed_targets(&self) -> impl Iterator<Item = &Target> {
        self.0.iter().filter(|binding| binding.is_changed).map(|binding| &binding.target)
    }

    /// Takes new values, of the same keys and types as before.
    pub fn read(&mut self, values: &ParameterValues) {
        for binding in &mut self.0 {
            let input = values.get(&binding.key).copied().unwrap_or(binding.input);
            binding.is_changed |= std::mem::replace(&mut binding.input, input) != input;
        }
    }

    /// The effect with its values driven, and with no parameters left to drive them again.
    pub fn apply(&mut self, undriven: &Effect) -> Effect {
        let mut effect = undriven.clone();
        effect.parameters.clear();
        for binding in &mut self.0 {
            binding.write(&mut effect);
            binding.is_changed = false;
        }
        effect
    }

    /// Brings the result of [`apply`](Self::apply) up to date. `changed` hears of each field that is written again.
    pub fn apply_changes(&mut self, undriven: &Effect, effect: &mut Effect, mut changed: impl FnMut(&Target, &Effect)) {
        for of_field in self.0.chunk_by_mut(|a, b| a.place() == b.place()) {
            if !of_field.iter().any(|binding| binding.is_changed) {
                continue;
            }
            for Binding { target, .. } in &*of_field {
                target.value_mut(effect).assign(target.value(undriven));
            }
            for binding in &mut *of_field {
                binding.write(effect);
                binding.is_changed = false;
            }
            changed(&of_field[0].target, effect);
        }
    }
}

impl Effect {
    /// The most parameters that an effect may declare.
    pub const MAX_PARAMETERS: usize = 256;

    /// The value that a key has until it is set. The key is a parameter's name, or the path of an emitter's value.
    ///
    /// A range or a curve gives its greatest value, and a colour that varies gives its mean. Setting a key to its
    /// default changes nothing. The error's path is the key.
    pub fn parameter_default(&self, key: &str) -> Result<ParameterValue, InvalidValue> {
        let default = match self.parameters.get(key) {
            Some(parameter) => Ok(parameter.default),
            None if is_path(key) => Target::find(self, &key.into()).map(|target| target.default_in(self)),
            None => {
                let hint = hint(key, self.parameters.keys().map(String::as_str));
                Err(InvalidValue::at("", format_args!("is no parameter of the effect{hint}")))
            }
        };
        default.map_err(|error| error.within(key))
    }

    /// Checks that there is such a [key](Self::parameter_default), and that it takes this value.
    pub fn check_parameter(&self, key: &str, value: ParameterValue) -> Result<(), InvalidValue> {
        let default = self.parameter_default(key)?;
        let checked = if !value.is_finite() {
            Err(InvalidValue::at("", "must be finite"))
        } else if is_path(key) {
            Target::find(self, &key.into()).and_then(|target| target.check(self, value, DriveMode::Set))
        } else if value.has_type_of(default) {
            Ok(())
        } else {
            Err(value.wrong_type(default.type_name()))
        };
        checked.map_err(|error| error.within(key))
    }

    pub(super) fn check_parameters(&self) -> Result<(), InvalidValue> {
        if self.parameters.len() > Self::MAX_PARAMETERS {
            let allowed = format_args!("at most {}", Self::MAX_PARAMETERS);
            return Err(
                InvalidValue::new(format_args!("{} entries", self.parameters.len()), allowed).within("parameters")
            );
        }
        for (name, parameter) in &self.parameters {
            let within = |error: InvalidValue| error.within(PathStep::Key(name.clone())).within("parameters");
            if name.is_empty() || is_path(name) {
                return Err(within(InvalidValue::at("", "must have a name, with no `.` or `[` in it")));
            }
            for (index, drive) in parameter.drives.iter().enumerate() {
                let value = drive.between.map_or(parameter.default, |[from, _]| from);
                let about_path =
                    |problem| InvalidValue::at("path", format_args!("is `{}`, which {problem}", drive.path));
                let cannot = if drive.mode == DriveMode::Set { "cannot be set to" } else { "cannot be multiplied by" };
                let checked =
                    Target::find(self, &drive.path).map_err(|error| about_path(error.problem)).and_then(|target| {
                        target
                            .check(self, value, drive.mode)
                            .map_err(|_| about_path(format!("{cannot} {}", value.type_name())))
                    });
                checked.map_err(|error| within(error.within(index).within("drives")))?;
            }
        }
        Ok(())
    }

    /// Drops the drives of modules that are switched off.
    pub(super) fn drop_drives_of_off_modules(&mut self) {
        let mut parameters = std::mem::take(&mut self.parameters);
        let is_off = |path: &FieldPath| {
            let Ok(Target { owner: Owner::Emitter(index), .. }) = Target::find(self, path) else { return false };
            self.emitters[index].off.iter().any(|module| path.steps()[2..].starts_with(module.steps()))
        };
        parameters.values_mut().for_each(|parameter| parameter.drives.retain(|drive| !is_off(&drive.path)));
        self.parameters = parameters;
    }
}
