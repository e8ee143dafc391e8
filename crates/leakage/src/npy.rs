//! NumPy's array files, written as their values come.

use std::io::{self, BufWriter, Write};

use npyz::{AutoSerialize, NpyWriter, WriteOptions, WriterBuilder};

/// An array whose values are still to come, row by row.
pub struct Npy<T: AutoSerialize, W: Write>(NpyWriter<T, BufWriter<W>>);

impl<T: AutoSerialize, W: Write> Npy<T, W> {
    /// Writes the header for an array of this `shape`.
    pub fn new(out: W, shape: &[u64]) -> io::Result<Self> {
        let out = BufWriter::with_capacity(1 << 18, out);
        WriteOptions::new().default_dtype().shape(shape).writer(out).begin_nd().map(Self)
    }

    /// Writes the next `values`.
    pub fn extend(&mut self, values: impl IntoIterator<Item = T>) -> io::Result<()> {
        self.0.extend(values)
    }

    /// Completes the file, or says that values are missing.
    pub fn finish(self) -> io::Result<()> {
        self.0.finish()
    }
}
