//! Follows a GIF's LZW compression, to tell which next pixels would cost nothing.

/// The codes below this are the 256 pixels, "clear" and "end".
const FIRST_PHRASE: usize = 258;
const CODES: usize = 4096;

pub struct Phrases {
    /// For each code, the pixels that lengthen it to a known phrase, with that phrase's code.
    longer: Vec<Vec<(u8, usize)>>,
    current: Option<usize>,
}

impl Phrases {
    pub fn new() -> Self {
        Self { longer: vec![Vec::new(); FIRST_PHRASE], current: None }
    }

    pub fn continuations(&self) -> impl Iterator<Item = u8> {
        self.current.iter().flat_map(|&code| &self.longer[code]).map(|&(pixel, _)| pixel)
    }

    pub fn push(&mut self, pixel: u8) {
        let Some(code) = self.current.replace(pixel.into()) else { return };
        if let Some(&(_, known)) = self.longer[code].iter().find(|next| next.0 == pixel) {
            self.current = Some(known);
        } else if self.longer.len() < CODES {
            let new = self.longer.len();
            self.longer[code].push((pixel, new));
            self.longer.push(Vec::new());
        } else {
            self.longer.truncate(FIRST_PHRASE);
            self.longer.iter_mut().for_each(Vec::clear);
        }
    }
}
