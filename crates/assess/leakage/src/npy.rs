//! NumPy's array files, written as their values come.

use std::io::{self, BufWriter, Write};

use npyz::{AutoSerialize, TypeWrite, WriteOptions, WriterBuilder};

/// An array whose values are still to come, row by row.
pub struct Npy<T: AutoSerialize, W: Write> {
    out: BufWriter<W>,
    encoder: T::TypeWriter,
    /// The values that the shape asks for, less those written.
    missing: i64,
}

impl<T: AutoSerialize, W: Write> Npy<T, W> {
    /// Writes the header for an array of this `shape`.
    pub fn new(out: W, shape: &[u64]) -> io::Result<Self> {
        let mut out = BufWriter::with_capacity(1 << 18, out);
        // That writer takes longer over a value than a model over an edge, so it writes none.
        WriteOptions::<T>::new().default_dtype().shape(shape).writer(&mut out).begin_nd()?;
        let encoder = T::writer(&T::default_dtype()).map_err(io::Error::other)?;
        Ok(Self { out, encoder, missing: shape.iter().product::<u64>() as i64 })
    }

    /// Writes the next `values`.
    pub fn extend(&mut self, mut values: impl ExactSizeIterator<Item = T>) -> io::Result<()> {
        self.missing -= values.len() as i64;
        values.try_for_each(|value| self.encoder.write_one(&mut self.out, &value))
    }

    /// Completes the file, or says that the values do not fill its shape.
    pub fn finish(mut self) -> io::Result<()> {
        match self.missing {
            0 => self.out.flush(),
            _ => Err(io::Error::other("the values do not fit the array's shape")),
        }
    }
}
