//! Where each value lives, and what the memories hold at power-up.

use cryptosim_kernel::Bits;

use crate::Config;
use crate::arithmetic::{Format, Word};
use crate::microcode::SCRATCH;
use crate::program::Place;

/// The entries of a table: one for each digit of four bits.
pub(crate) const ENTRIES: usize = 16;

/// The names that have been given a place so far.
pub(super) struct Memory<'a> {
    config: Config,
    constants: &'a [(String, Bits)],
    places: Vec<Place>,
    pub(super) image: Vec<Word>,
}

impl<'a> Memory<'a> {
    /// Each of the `constants` takes room only if the program uses it.
    pub(super) fn new(config: Config, constants: &'a [(String, Bits)]) -> Self {
        Self { config, constants, places: Vec::new(), image: vec![0; SCRATCH + config.words()] }
    }

    pub(super) fn find(&self, name: &str) -> Option<Place> {
        self.places.iter().find(|place| place.name == name).cloned()
    }

    /// Sets room aside for `entries` values of `words` words.
    pub(super) fn reserve(&mut self, name: &str, words: usize, entries: usize) -> Place {
        let place = Place { name: name.to_owned(), address: self.image.len(), words };
        self.image.resize(place.address + words * entries, 0);
        self.places.push(place.clone());
        place
    }

    fn words(&self, name: &str) -> usize {
        if name.starts_with('$') { 1 } else { self.config.words() }
    }

    /// That of a value which is assigned.
    pub(super) fn written(&mut self, name: &str) -> Place {
        self.find(name).unwrap_or_else(|| self.reserve(name, self.words(name), 1))
    }

    /// That of a value which has been assigned, or of a constant.
    pub(super) fn read(&mut self, name: &str) -> Place {
        self.constant(name, self.words(name))
    }

    /// The same, where a constant has this many `words`.
    pub(super) fn constant(&mut self, name: &str, words: usize) -> Place {
        self.find(name).unwrap_or_else(|| {
            let known = self.constants.iter().find(|(known, _)| known == name);
            let (_, value) = known.unwrap_or_else(|| panic!("{name} has no value"));
            let place = self.reserve(name, words, 1);
            let format = Format { word_bits: self.config.word_bits() };
            self.image.splice(place.address.., format.split(value, words));
            place
        })
    }

    /// That of a word which holds `integer`.
    pub(super) fn integer(&mut self, integer: Word) -> Place {
        let name = format!("${integer}");
        self.find(&name).unwrap_or_else(|| {
            let place = self.reserve(&name, 1, 1);
            self.image[place.address] = integer;
            place
        })
    }
}
