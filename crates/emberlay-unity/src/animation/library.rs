//! The files of clips and controllers, each read once.

use std::{collections::HashMap, rc::Rc};

use super::clip::Clip;
use crate::{
    Cause,
    source::{Field, FileId, Guid, Objects, Project, Reference, parse_objects},
};

/// The objects of one file.
pub(super) struct File {
    pub name: String,
    objects: Objects,
}

/// An object in a file.
#[derive(Clone)]
pub(super) struct Found {
    pub file: Rc<File>,
    pub id: FileId,
}

pub(super) struct Library<'a> {
    project: &'a Project<'a>,
    /// The prefab or scene itself.
    pub own: Rc<File>,
    files: HashMap<Guid, Result<Rc<File>, String>>,
    clips: HashMap<(*const File, FileId), Rc<Clip>>,
}

impl Found {
    pub fn class(&self) -> &str {
        &self.file.objects[&self.id].class
    }

    /// Its fields, which report to the same list as `beside`.
    pub fn fields<'a>(&'a self, beside: &Field<'a>) -> Field<'a> {
        let body = &self.file.objects[&self.id].body;
        let place = match body.get("m_Name").text() {
            name if name.is_empty() || self.file.name.starts_with(name) => {
                format!("{}: {}", self.file.name, self.class())
            }
            name => format!("{}/{name}: {}", self.file.name, self.class()),
        };
        beside.in_other_file(body, place)
    }
}

impl<'a> Library<'a> {
    pub fn new(project: &'a Project<'a>, own: &Objects) -> Self {
        let own = Rc::new(File { name: "the file".into(), objects: own.clone() });
        Self { project, own, files: HashMap::new(), clips: HashMap::new() }
    }

    /// The object that a field of the file `from` points at. One that is not to be had gets a note that ends in `instead`.
    pub fn find(&mut self, from: &Rc<File>, field: &Field, instead: &str) -> Option<Found> {
        let found = self.look_up(from, field.value.reference()?);
        found.map_err(|why| field.missing(format!("{why}; {instead}"))).ok()
    }

    fn look_up(&mut self, from: &Rc<File>, Reference { id, guid }: Reference) -> Result<Found, String> {
        let file = match guid {
            Some(guid) => self.files.entry(guid).or_insert_with(|| read(self.project, guid)).clone()?,
            None => from.clone(),
        };
        if file.objects.contains_key(&id) {
            Ok(Found { file, id })
        } else {
            Err(format!("{} has no object {id}", file.name))
        }
    }

    /// The clip that was found, if it is one.
    pub fn clip(&mut self, found: &Found, beside: &Field) -> Option<Rc<Clip>> {
        let read = || Rc::new(Clip::read(&found.fields(beside)));
        let key = (Rc::as_ptr(&found.file), found.id);
        (found.class() == "AnimationClip").then(|| self.clips.entry(key).or_insert_with(read).clone())
    }
}

fn read(project: &Project, guid: Guid) -> Result<Rc<File>, String> {
    let asset = project.find(guid).ok_or_else(|| format!("no clip or controller has the GUID {guid}"))?;
    let objects = match &*asset.extension() {
        "fbx" | "blend" | "dae" | "glb" | "gltf" => Err(Cause::invalid("clips inside models are not read")),
        _ => project.read(asset).and_then(|bytes| parse_objects(&bytes)),
    };
    let objects = objects.map_err(|cause| format!("{}: {cause}", asset.name()))?;
    Ok(Rc::new(File { name: asset.name().into(), objects: objects.into_iter().map(|it| (it.id, it)).collect() }))
}
