//! What the editor asks of the page around it, which is `web/site/editor/page.ts`.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../site/editor/page.js")]
extern "C" {
    /// A file that was dropped or chosen.
    pub type GivenFile;
    #[wasm_bindgen(method, getter)]
    pub fn path(this: &GivenFile) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn bytes(this: &GivenFile) -> Vec<u8>;

    /// The copy of a tab's work.
    pub type KeptWork;
    #[wasm_bindgen(method, getter)]
    pub fn id(this: &KeptWork) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn archive(this: &KeptWork) -> Vec<u8>;
    #[wasm_bindgen(method, getter, js_name = isUnsaved)]
    pub fn is_unsaved(this: &KeptWork) -> bool;
    /// In milliseconds since 1970.
    #[wasm_bindgen(method, getter, js_name = keptAt)]
    pub fn kept_at(this: &KeptWork) -> f64;

    /// The unsaved copies of tabs that were closed before this one opened, from the newest.
    pub fn orphans() -> Vec<KeptWork>;
    /// Replaces this tab's copy.
    pub fn keep(archive: Vec<u8>, is_unsaved: bool);
    /// Removes this tab's copy.
    pub fn forget();
    /// Removes another tab's copy, once this one's is kept.
    pub fn adopt(id: &str);
    pub fn discard(id: &str);
    /// Why there is no copy of the latest work.
    #[wasm_bindgen(js_name = keepingFailure)]
    pub fn keeping_failure() -> Option<String>;

    /// Shows the browser's dialog, and calls back with an array of `GivenFile`s unless that is cancelled.
    pub fn pick(extensions: Vec<String>, multiple: bool, done: JsValue);
    pub fn download(name: &str, bytes: Vec<u8>);
    /// Copies the address of this page with a bundle's letters, or else shows it.
    #[wasm_bindgen(js_name = copyLink)]
    pub fn copy_link(letters: &str);
    /// Has the clipboard's text pasted, if the browser allows that.
    pub fn paste();
    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(title: &str);
    /// Shows a message over the editor.
    pub fn complain(message: &str);
    /// Says that the editor cannot go on.
    pub fn stop(cause: &str);
}
