//! The tree that one serialized object is. Branches are shared, so an instance of a prefab costs only its changes.

use std::{fmt, rc::Rc};

use super::{Live, Setting};

/// Names an object within its file.
pub(crate) type FileId = i64;

/// Names an asset within its project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Guid(pub u128);

impl Guid {
    /// The two files of resources that come with the editor: its meshes, and its materials, shaders and sprites.
    const DEFAULT_RESOURCES: Self = Self::known("0000000000000000e000000000000000");
    pub const BUILT_IN_EXTRA: Self = Self::known("0000000000000000f000000000000000");

    pub fn parse(text: &str) -> Option<Self> {
        u128::from_str_radix(text, 16).ok().filter(|&number| number != 0).map(Self)
    }

    /// A GUID that is written out in this crate.
    pub const fn known(text: &str) -> Self {
        match u128::from_str_radix(text, 16) {
            Ok(number) => Self(number),
            Err(_) => panic!("a GUID is 32 hex digits"),
        }
    }

    /// Whether it names one of the two files of resources that come with the editor.
    pub fn is_built_in(self) -> bool {
        self == Self::DEFAULT_RESOURCES || self == Self::BUILT_IN_EXTRA
    }
}

impl fmt::Display for Guid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:032x}", self.0)
    }
}

/// Points at an object: in the same file when there is no GUID.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reference {
    pub id: FileId,
    pub guid: Option<Guid>,
}

/// Scalars stay text, because GUIDs and hex strings can look like numbers.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Value {
    #[default]
    Absent,
    Text(Rc<str>),
    Reference(Reference),
    List(Rc<Vec<Value>>),
    /// Keys may repeat.
    Map(Rc<Vec<(Box<str>, Value)>>),
    #[cfg_attr(not(feature = "screens"), expect(dead_code, reason = "only a scene plays clips"))]
    Live(Rc<Live>),
}

/// An override may not grow a list beyond this.
const MAX_LIST: usize = 1 << 16;
/// The most steps in the path of an override.
const MAX_PATH: usize = 64;

impl Value {
    pub fn map<const N: usize>(entries: [(&str, Value); N]) -> Self {
        Self::Map(Rc::new(entries.map(|(key, value)| (key.into(), value)).into()))
    }

    pub fn number(number: f32) -> Self {
        Self::from(&*number.to_string())
    }

    pub fn local(id: FileId) -> Self {
        Self::Reference(Reference { id, guid: None })
    }

    pub fn get(&self, key: &str) -> &Value {
        self.entries().iter().find(|entry| *entry.0 == *key).map_or(&Value::Absent, |entry| &entry.1)
    }

    /// The first of these keys that is there: for fields that Unity renamed.
    pub fn any(&self, keys: &[&str]) -> &Value {
        keys.iter().map(|key| self.get(key)).find(|value| value.exists()).unwrap_or(&Value::Absent)
    }

    pub fn exists(&self) -> bool {
        self.setting().is_some() || !matches!(self.saved(), Self::Absent)
    }

    pub fn entries(&self) -> &[(Box<str>, Value)] {
        if let Self::Map(entries) = self { entries } else { &[] }
    }

    pub fn items(&self) -> &[Value] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn text(&self) -> &str {
        if let Self::Text(text) = self.saved() { text } else { "" }
    }

    pub fn integer(&self) -> Option<i64> {
        self.live_number().map(|number| number.round() as i64).or_else(|| self.text().parse().ok())
    }

    /// `None` for Unity's null.
    pub fn reference(&self) -> Option<Reference> {
        match (self.setting(), self.saved()) {
            (Some(Setting::Reference(to)), _) | (_, &Self::Reference(to)) => Some(to).filter(|to| to.id != 0),
            _ => None,
        }
    }

    /// The object that it points at in the same file.
    pub fn local_id(&self) -> Option<FileId> {
        self.reference().filter(|to| to.guid.is_none()).map(|to| to.id)
    }

    /// Applies an override such as `m_Materials.Array.data[0]` or `m_Bursts.Array.size`. `None` if the path is bad.
    pub fn set(&mut self, path: &str, new: Value) -> Option<()> {
        self.replace(path, |_| new)
    }

    /// The same, where the new value is made from the old.
    pub fn replace(&mut self, path: &str, new: impl FnOnce(&Value) -> Value) -> Option<()> {
        let steps: Vec<_> = path.split('.').collect();
        (steps.len() <= MAX_PATH).then(|| self.set_steps(&steps, new))?
    }

    fn set_steps(&mut self, steps: &[&str], new: impl FnOnce(&Value) -> Value) -> Option<()> {
        match steps {
            [] => *self = new(self),
            ["Array", "size"] => self.resize(new(&Self::Absent).text().parse().ok()?)?,
            ["Array", item, rest @ ..] => {
                let index: usize = item.strip_prefix("data[")?.strip_suffix(']')?.parse().ok()?;
                // Unity keeps the overrides of items that a later change of size removed.
                if let Self::List(items) = self
                    && let Some(item) = Rc::make_mut(items).get_mut(index)
                {
                    item.set_steps(rest, new)?;
                }
            }
            [key, rest @ ..] => {
                if !matches!(self, Self::Map(_)) {
                    *self = Self::map([]);
                }
                let Self::Map(entries) = self else { return None };
                let entries = Rc::make_mut(entries);
                let index = entries.iter().position(|entry| *entry.0 == **key).unwrap_or_else(|| {
                    entries.push(((*key).into(), Self::Absent));
                    entries.len() - 1
                });
                entries[index].1.set_steps(rest, new)?;
            }
        }
        Some(())
    }

    /// New items copy the last one, as in Unity's inspector.
    fn resize(&mut self, length: usize) -> Option<()> {
        let mut items = self.items().to_vec();
        let last = items.last().cloned().unwrap_or_default();
        (length <= MAX_LIST).then(|| items.resize(length, last))?;
        *self = Self::List(Rc::new(items));
        Some(())
    }

    /// The same tree with its references into the same file renumbered, or `None` if it has none.
    pub fn renumbered(&self, new_id: &impl Fn(FileId) -> FileId) -> Option<Value> {
        match self {
            Self::Absent | Self::Text(_) | Self::Live(_) => None,
            Self::Reference(_) => self.local_id().map(|id| Self::local(new_id(id))),
            Self::List(items) => renumber_all(items, new_id, |item| item, |item| item).map(Self::List),
            Self::Map(entries) => renumber_all(entries, new_id, |entry| &entry.1, |entry| &mut entry.1).map(Self::Map),
        }
    }
}

fn renumber_all<T: Clone>(
    items: &[T],
    new_id: &impl Fn(FileId) -> FileId,
    value: fn(&T) -> &Value,
    value_mut: fn(&mut T) -> &mut Value,
) -> Option<Rc<Vec<T>>> {
    let mut copy = None;
    for (index, item) in items.iter().enumerate() {
        if let Some(new) = value(item).renumbered(new_id) {
            *value_mut(&mut copy.get_or_insert_with(|| items.to_vec())[index]) = new;
        }
    }
    copy.map(Rc::new)
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}
