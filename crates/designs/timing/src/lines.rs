//! The fit of a table that gives areas alone, as the papers' tables do: along S, and then along K.

use crate::estimate::{Quantity, distinct};
use crate::row::Row;
use crate::{Basis, Size};

/// The figure at `size`, from the `rows` of one block in a table of that `basis`.
pub(crate) fn fit(
    rows: &[&Row],
    quantity: Quantity,
    size: Size<'_>,
    basis: Basis,
) -> Option<Point> {
    let (bits, word_bits) = (size.bits as f64, size.word_bits as f64);
    let along_s = |table_bits: Option<u32>| -> Vec<Point> {
        let point = |row: &&Row| {
            let copies = if row.each && quantity != Quantity::Period { size.units } else { 1 };
            Some(Point {
                size: row.s.map_or(word_bits, f64::from),
                value: quantity.of(row)? * copies as f64,
                basis: if row.calibrated { Basis::Calibrated } else { basis },
            })
        };
        rows.iter().filter(|row| row.bits == table_bits).filter_map(point).collect()
    };
    let along_k = distinct(rows.iter().map(|row| row.bits)).into_iter().map(|table_bits| {
        let size = table_bits.map_or(bits, f64::from);
        Some(Point { size, ..on_line(&mut along_s(table_bits), word_bits)? })
    });
    let mut along_k: Vec<Point> = along_k.collect::<Option<_>>()?;
    let mut fitted = on_line(&mut along_k, bits)?;
    if let (Quantity::Area, [only]) = (quantity, &along_k[..]) {
        // What is left of the area at S = 0 is storage, and only storage grows with K.
        let storage = on_line(&mut along_s(rows[0].bits), 0.0)?.value.min(only.value);
        fitted.value += storage * (bits / only.size - 1.0);
    }
    Some(fitted)
}

#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub(crate) size: f64,
    pub(crate) value: f64,
    pub(crate) basis: Basis,
}

/// The value at `size` on the line through the two nearest points.
///
/// The nearest value stands in where there is one point only, or the line is not above zero.
pub(crate) fn on_line(points: &mut [Point], size: f64) -> Option<Point> {
    points.sort_by(|a, b| a.size.total_cmp(&b.size));
    let nearest =
        *points.iter().min_by(|a, b| (a.size - size).abs().total_cmp(&(b.size - size).abs()))?;
    if nearest.size == size {
        return Some(nearest);
    }
    let held = Point { size, value: nearest.value, basis: Basis::Extrapolated };
    if points.len() == 1 {
        return Some(held);
    }
    let above = points.partition_point(|point| point.size < size).clamp(1, points.len() - 1);
    let (low, high) = (points[above - 1], points[above]);
    let value = low.value + (high.value - low.value) * (size - low.size) / (high.size - low.size);
    Some(if low.size < size && size < high.size {
        Point { size, value, basis: Basis::Interpolated.max(low.basis).max(high.basis) }
    } else if value > 0.0 {
        Point { value, ..held }
    } else {
        held
    })
}
