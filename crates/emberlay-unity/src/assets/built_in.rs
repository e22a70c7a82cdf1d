//! The ids of the objects that come with Unity's editor. Those of its shaders are in `shader`.

use crate::source::{FileId, Guid, Reference, Value};

pub(super) const STANDARD_SHADER: FileId = 46;

pub(super) const DEFAULT_MATERIAL: FileId = 10303;
/// Default-Diffuse and Default-Material.
pub(super) const LIT_MATERIALS: [FileId; 2] = [10302, DEFAULT_MATERIAL];
/// Default-Particle and Default-ParticleSystem.
pub(super) const PARTICLE_MATERIALS: [FileId; 2] = [10301, 10308];
/// The soft round textures of those two.
pub(super) const PARTICLE_TEXTURES: [FileId; 2] = [10300, 10307];

// The sprites of uGUI's default widgets.
pub(super) const CHECKMARK: FileId = 10901;
pub(super) const UI_SPRITE: FileId = 10905;
pub(super) const BACKGROUND: FileId = 10907;
pub(super) const INPUT_FIELD_BACKGROUND: FileId = 10911;
pub(super) const KNOB: FileId = 10913;
pub(super) const DROPDOWN_ARROW: FileId = 10915;
pub(super) const UI_MASK: FileId = 10917;

/// The id of the object that a reference points at, if that comes with the editor.
pub(super) fn id(reference: Reference) -> Option<FileId> {
    reference.guid.filter(|guid| guid.is_built_in()).map(|_| reference.id)
}

/// A reference to a built-in material or shader.
pub(super) fn reference(id: FileId) -> Value {
    Value::Reference(Reference { id, guid: Some(Guid::BUILT_IN_EXTRA) })
}
