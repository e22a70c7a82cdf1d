//! What `<emberlay-effect>` asks of the pool.

use emberlay::{
    Color,
    effect::{EffectCommand, EffectEventKind, EffectId, EffectSettings, Event, NodeKey, NodePart},
    particles::{ParameterValue, ParameterValues},
};
use wasm_bindgen::prelude::*;

use crate::{
    loading::Asset,
    stage::{Activity, Happening, Item, Stage},
};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** Colours are 0xRRGGBBAA. */
export interface Settings {
    scale: number | undefined; rate: number; speed: number; seed: number | undefined; autoplay: boolean; shared: number;
    emitFrom: string | undefined; flies: boolean; color: number | undefined; tint: number | undefined;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Settings")]
    pub type Settings;
    #[wasm_bindgen(method, getter)]
    fn scale(this: &Settings) -> Option<f32>;
    #[wasm_bindgen(method, getter)]
    fn rate(this: &Settings) -> f32;
    #[wasm_bindgen(method, getter)]
    fn speed(this: &Settings) -> f32;
    #[wasm_bindgen(method, getter)]
    fn seed(this: &Settings) -> Option<f64>;
    #[wasm_bindgen(method, getter)]
    fn autoplay(this: &Settings) -> bool;
    #[wasm_bindgen(method, getter)]
    fn shared(this: &Settings) -> u32;
    #[wasm_bindgen(method, getter, js_name = emitFrom)]
    fn emit_from(this: &Settings) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn flies(this: &Settings) -> bool;
    #[wasm_bindgen(method, getter)]
    fn color(this: &Settings) -> Option<u32>;
    #[wasm_bindgen(method, getter)]
    fn tint(this: &Settings) -> Option<u32>;
}

impl Settings {
    fn of_effect(&self) -> Result<EffectSettings, JsError> {
        let emit_from = match self.emit_from().as_deref() {
            None => None,
            Some("box") => Some(NodePart::Box),
            Some("border") => Some(NodePart::Border),
            Some(other) => return Err(JsError::new(&format!("emit-from is {other:?}, but must be box or border"))),
        };
        Ok(EffectSettings {
            scale: self.scale(),
            time_scale: self.speed(),
            rate: self.rate(),
            seed: self.seed().map(|seed| seed as u64),
            autoplay: self.autoplay(),
            shared: self.shared(),
            emit_from,
            target: self.flies().then_some(NodeKey::default()),
            // A page has no models, no game's clock, and no start that a file describes.
            in_model_units: false,
            bone: None,
            unscaled_time: false,
            delay: 0.0,
            replay: None,
            shape_key: None,
            world: None,
            attraction: None,
            may_sleep: true,
        })
    }
}

/// The orders that an effect takes, by itself or in a scene.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Order {
    Play = "play",
    Burst = "burst",
    Pause = "pause",
    Stop = "stop",
    Clear = "clear",
    Restart = "restart",
    Seek = "seek",
    Emit = "emit",
    Teleport = "teleport",
}

impl Order {
    pub(crate) fn command(self, amount: f32, emitter: Option<String>) -> Result<EffectCommand, JsError> {
        Ok(match (self, emitter) {
            (Self::Play, _) => EffectCommand::Play,
            (Self::Burst, _) => EffectCommand::Burst,
            (Self::Pause, _) => EffectCommand::Pause,
            (Self::Stop, _) => EffectCommand::Stop,
            (Self::Clear, _) => EffectCommand::StopAndClear,
            (Self::Restart, _) => EffectCommand::Restart,
            (Self::Seek, _) => EffectCommand::Seek(amount),
            (Self::Emit, None) => EffectCommand::Emit(amount as u32),
            (Self::Emit, Some(emitter)) => EffectCommand::EmitNamed { emitter, count: amount as u32 },
            (Self::Teleport, _) => EffectCommand::Teleport,
            _ => return Err(JsError::new("an effect has no such command")),
        })
    }
}

pub(crate) fn color_of(rgba: u32) -> Color {
    Color::from_rgba8(rgba.to_be_bytes())
}

#[wasm_bindgen]
impl Stage {
    /// Adds an element's effect, or changes the settings of the one that it has.
    #[wasm_bindgen(js_name = setEffect)]
    pub fn set_effect(&mut self, id: u32, asset: &Asset, settings: &Settings) -> Result<(), JsError> {
        let (asset, own) = (asset.effect()?, settings.of_effect()?);
        let effect = self.effect(id).unwrap_or_else(|| self.pool.insert(NodeKey(id.into()), asset.clone(), &own));
        self.items.insert(id, Item::Effect(effect));
        self.pool.set_settings(effect, &own);
        if let Some(style) = self.pool.style_mut(effect) {
            style.color = settings.color().map(color_of);
            style.tint = settings.tint().map_or(Color::WHITE, color_of);
        }
        Ok(())
    }

    /// Each value is one to three numbers, or the four of a colour. Those that fit are set even if others do not.
    #[wasm_bindgen(js_name = setParameters)]
    pub fn set_parameters(
        &mut self,
        id: u32,
        asset: &Asset,
        keys: Vec<String>,
        values: Vec<js_sys::Float32Array>,
    ) -> Result<(), JsError> {
        let asset = asset.effect()?;
        let (mut parameters, mut outcome) = (ParameterValues::new(), Ok(()));
        for (key, numbers) in keys.into_iter().zip(values) {
            let value = match numbers.to_vec()[..] {
                [number] => ParameterValue::Number(number),
                [x, y] => ParameterValue::Pair([x, y].into()),
                [x, y, z] => ParameterValue::Vector([x, y, z].into()),
                [r, g, b, a] => ParameterValue::Color(Color::new(r, g, b, a)),
                _ => ParameterValue::Number(f32::NAN),
            };
            match asset.check_parameter(&key, value) {
                Ok(()) => _ = parameters.insert(key, value),
                Err(fault) => outcome = Err(fault.into()),
            }
        }
        self.effect(id).into_iter().for_each(|effect| self.pool.set_parameters(effect, &parameters));
        outcome
    }

    pub fn order(&mut self, id: u32, order: Order, amount: f32, emitter: Option<String>) -> Result<(), JsError> {
        let command = order.command(amount, emitter)?;
        if let Some(effect) = self.effect(id) {
            self.pool.command(effect, command);
        }
        Ok(())
    }

    #[wasm_bindgen(js_name = particleCount)]
    pub fn particle_count(&self, id: u32) -> usize {
        self.effect(id).map_or(0, |effect| self.pool.players(effect).map(|player| player.particle_count()).sum())
    }

    #[wasm_bindgen(js_name = isFinished)]
    pub fn is_finished(&self, id: u32) -> bool {
        self.effect(id).is_none_or(|effect| self.pool.is_finished(effect))
    }
}

impl Stage {
    fn effect(&self, id: u32) -> Option<EffectId> {
        match self.items.get(&id)? {
            Item::Effect(effect) => Some(*effect),
            #[cfg(feature = "full")]
            Item::Scene(_) => None,
        }
    }

    pub(crate) fn update_effect(&mut self, id: u32, effect: EffectId) -> Activity {
        self.pool.update_one(effect);
        for event in self.pool.events() {
            let kind = match event.kind {
                EffectEventKind::Run { event: Event::Arrived { .. }, .. } => "arrive",
                EffectEventKind::Finished => "finish",
                _ => continue,
            };
            self.happenings.push(Happening { id, kind: kind.into(), name: String::new(), node: String::new() });
        }
        // The main run is the last. Those before it are bursts, which end even if the effect loops.
        let main = self.pool.players(effect).last();
        let loops = main.is_some_and(|main| main.is_emitting() && main.asset().duration().is_none());
        match (self.pool.is_moving(effect), loops) {
            (false, _) => Activity::Resting,
            (true, true) => Activity::Moving,
            (true, false) => Activity::Ending,
        }
    }
}
