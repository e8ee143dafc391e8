//! Counting the bits that toggle on each edge.

use crate::{Bits, Model};

struct Track {
    signal: usize,
    /// The column that it counts in beside the total, unless that is 0.
    column: usize,
    previous: Bits,
}

/// Clocks one model, and compares its signals before and after each edge.
pub struct Meter {
    tracks: Vec<Track>,
    columns: usize,
    /// Whether it gives only the total of all signals, as the model's own tight loops do.
    is_whole: bool,
    /// The cycle that the tracks' values are from.
    cycle: Option<u64>,
    value: Bits,
}

impl Meter {
    /// For the total of all signals.
    pub fn whole(model: &dyn Model) -> Self {
        Self::new(model, (0..model.signals().len()).map(|signal| (signal, 0)))
    }

    /// For some `signals`, each with a further column to count in, or 0. Column 0 is their total.
    pub fn new(model: &dyn Model, signals: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let track = |(signal, column)| Track { signal, column, previous: Bits::default() };
        let tracks: Vec<Track> = signals.into_iter().map(track).collect();
        let columns = 1 + tracks.iter().map(|track| track.column).max().unwrap_or(0);
        let is_whole = columns == 1 && tracks.len() == model.signals().len();
        Self { tracks, columns, is_whole, cycle: None, value: Bits::default() }
    }

    /// How many counts it gives for an edge.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Takes `edges` edges, or fewer if the job finishes, and adds the counts of each to `toggles`.
    pub fn run(&mut self, model: &mut dyn Model, mut edges: u64, toggles: &mut Vec<u32>) {
        while edges > 0 && !model.is_done() {
            let taken = if self.is_whole { model.run_toggling(edges, toggles) } else { 0 };
            if taken == 0 {
                self.step(model, toggles);
            }
            edges -= taken.max(1);
        }
    }

    fn step(&mut self, model: &mut dyn Model, toggles: &mut Vec<u32>) {
        if self.cycle != Some(model.cycles().total()) {
            self.tracks.iter_mut().for_each(|track| model.read(track.signal, &mut track.previous));
        }
        model.step();
        self.cycle = Some(model.cycles().total());
        let first = toggles.len();
        toggles.resize(first + self.columns, 0);
        let counts = &mut toggles[first..];
        for Track { signal, column, previous } in &mut self.tracks {
            model.read(*signal, &mut self.value);
            let count = previous.toggles(&self.value);
            if count > 0 {
                counts[0] += count;
                counts[*column] += if *column > 0 { count } else { 0 };
                std::mem::swap(previous, &mut self.value);
            }
        }
    }
}
