//! Putting a register or a memory together from the variables that declare it.
//!
//! ```text
//! sum [7:0]                  whole, and read as a number whatever its range
//! sum [7:4]   sum [3:0]      slices
//! sum [7] ... sum [0]        bits
//! u[0] [7:0]  u[1] [7:0]     words, each of which may be in slices or bits too
//! ```

use std::collections::BTreeMap;

use cryptosim_kernel::Signal;
use cryptosim_text::{Refusal, refuse};

use super::scope::{Found, Piece};
use crate::read::{Span, Variable, WIDEST};

/// One variable within a vector.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub(super) net: usize,
    pub(super) offset: usize,
    pub(super) width: usize,
}

/// A register or a word of the waveform.
#[derive(Clone, Debug)]
pub struct Vector {
    /// As the file has it. For one in several parts, with the range that they span.
    pub name: String,
    /// Its bits up to the highest that is declared, gaps included.
    pub width: usize,
    /// Lowest first. They do not overlap, but there may be gaps.
    pub(super) parts: Vec<Part>,
    /// Whether it is one variable with all the bits, so that those above it are zero.
    pub(super) is_whole: bool,
}

impl Vector {
    pub(super) fn whole(variable: &Variable) -> Self {
        let Variable { name, width, net, .. } = variable;
        let parts = vec![Part { net: *net, offset: 0, width: *width }];
        Self { name: name.clone(), width: *width, parts, is_whole: true }
    }

    fn is_dense(&self) -> bool {
        self.parts.iter().map(|part| part.width).sum::<usize>() == self.width
    }
}

/// A vector, and its place in a memory.
pub(super) struct Element {
    /// Counted from 0; `None` if it is all of the register or memory.
    pub(super) word: Option<usize>,
    pub(super) vector: Vector,
}

/// A variable, and the bits that it declares if it says.
#[derive(Clone, Copy)]
struct Slice<'a> {
    span: Option<Span>,
    variable: &'a Variable,
}

/// The index that stands for place 0. That is 0, unless an index would then lie outside the
/// model's `count` places, as with a memory numbered from 1.
fn origin(low: i64, high: i64, count: Option<usize>) -> i64 {
    count.map_or(low, |count| low.min((high + 1 - count as i64).max(0)))
}

/// What `found` holds of `signal`; or of a number of unknown length, without one. Bits that are
/// declared twice give two elements, so that both are compared.
pub(super) fn elements(
    found: &Found<'_>,
    signal: Option<&Signal>,
) -> Result<Vec<Element>, Refusal> {
    let word_bits = signal.and_then(|it| it.depth.map(|_| it.width));
    let is_flat = |piece: &Piece<'_>| piece.variable.width == 1 && piece.indices.len() == 1;
    let is_all_bits = found.pieces.iter().all(is_flat);
    let (mut flat, mut words) = (Vec::new(), BTreeMap::<i64, Vec<Slice<'_>>>::new());
    for &Piece { ref indices, variable } in &found.pieces {
        let is_bit = variable.width == 1 && variable.span.is_none();
        let is_zero = variable.span == Some(Span { left: 0, right: 0 });
        let bit = |index| Slice { span: Some(Span { left: index, right: index }), variable };
        let declared = Slice { span: variable.span, variable };
        match indices[..] {
            [] => flat.push(declared),
            [index] if word_bits != Some(1) && (is_bit || is_all_bits && is_zero) => {
                flat.push(bit(index));
            }
            [word] => words.entry(word).or_default().push(declared),
            [word, index] if is_bit => words.entry(word).or_default().push(bit(index)),
            _ => {}
        }
    }
    let whole = vectors(flat, signal.map(Signal::bits), found.is_ascending)?;
    let mut elements: Vec<_> =
        whole.into_iter().map(|vector| Element { word: None, vector }).collect();
    let (low, high) = (words.keys().next().copied(), words.keys().next_back().copied());
    let mut joined = Vec::new();
    for (word, slices) in words {
        let vectors = vectors(slices, word_bits, found.is_ascending)?;
        joined.extend(vectors.into_iter().map(|vector| (word, vector)));
    }
    let widest = joined.iter().map(|(_, vector)| vector.width).max().unwrap_or(1);
    let depth = signal.map(|it| it.depth.unwrap_or(it.width.div_ceil(widest)));
    let first = origin(low.unwrap_or(0), high.unwrap_or(0), depth);
    let place = |(word, vector)| Element { word: Some((word - first) as usize), vector };
    elements.extend(joined.into_iter().map(place));
    Ok(elements)
}

/// The vectors among the `slices` of one register or word, which has `bits` in the model.
fn vectors(
    slices: Vec<Slice<'_>>,
    bits: Option<usize>,
    is_ascending: bool,
) -> Result<Vec<Vector>, Refusal> {
    let spans = || slices.iter().filter_map(|slice| slice.span);
    let low = spans().map(Span::low).min().unwrap_or(0);
    let high = spans().map(Span::high).max().unwrap_or(0);
    let is_ascending = is_ascending || spans().any(Span::is_ascending);
    // Alone, `[7:4]` of 8 bits is their top half, and `[8:1]` is all of them.
    let is_top = low > 1 && bits == Some(high as usize + 1);
    let is_whole = |span: Span| {
        let is_one_of_many = span.width() == 1 && bits > Some(1);
        (span.low(), span.high()) == (low, high) && !is_top && !is_one_of_many
    };
    let first = origin(low, high, bits);
    let (mut vectors, mut parts) = (Vec::new(), Vec::new());
    for &Slice { span, variable } in &slices {
        let is_declared_whole = variable.span.is_some() && slices.len() == 1 && high == 0;
        let Some(span) = span.filter(|&span| !is_whole(span) && !is_declared_whole) else {
            vectors.push(Vector::whole(variable));
            continue;
        };
        let offset = if is_ascending { high - span.high() } else { span.low() - first } as usize;
        if offset + variable.width > WIDEST {
            return Err(refuse!(
                OutOfRange,
                "against",
                "{} is beyond the limit of {WIDEST} bits",
                variable.name
            ));
        }
        parts.push((Part { net: variable.net, offset, width: variable.width }, variable));
    }
    parts.sort_by_key(|(part, _)| part.offset);
    let range = if is_ascending { format!("[{low}:{high}]") } else { format!("[{high}:{low}]") };
    let mut layers = Vec::<Vector>::new();
    for (part, variable) in parts {
        let layer = layers.iter().position(|it| it.width <= part.offset).unwrap_or(layers.len());
        if layer == layers.len() {
            let stem = variable.name.rfind(['[', '(']).map_or("", |open| &variable.name[..open]);
            let name =
                if stem.is_empty() { variable.name.clone() } else { format!("{stem}{range}") };
            layers.push(Vector { name, width: 0, parts: Vec::new(), is_whole: false });
        }
        layers[layer].width = part.offset + part.width;
        layers[layer].parts.push(part);
    }
    vectors.extend(layers);
    Ok(vectors)
}

/// All of `found` as one number, word 0 lowest, unless some of it is lacking.
pub(super) fn number(found: &Found<'_>) -> Result<Option<Vector>, Refusal> {
    let mut elements = elements(found, None)?;
    elements.dedup_by_key(|element| element.word);
    let Some(Element { word, vector }) = elements.first() else { return Ok(None) };
    let mut number = vector.clone();
    if word.is_some() {
        for Element { word, vector: next } in &elements[1..] {
            let offset = word.unwrap_or(0).saturating_mul(vector.width);
            if offset != number.width {
                return Ok(None);
            }
            let shifted = |part: &Part| Part { offset: offset + part.offset, ..*part };
            number.parts.extend(next.parts.iter().map(shifted));
            number.width += next.width;
        }
    }
    Ok(number.is_dense().then_some(number))
}
