//! The editor's dealings with files on a desktop.

mod file_choice;
mod storage;

pub use self::{file_choice::OpenDialog, storage::Storage};
