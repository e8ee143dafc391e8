//! The type of a port, and where each of its parts lies once it is flattened into one vector.

/// A flattened port may have this many bits.
const MOST_BITS: usize = 1 << 20;

/// A type, as far as a bench must know it. A `mark` is the full name of a VHDL type.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Bits that a bench connects as they are. In VHDL, one without a mark is a `std_logic`.
    Vector {
        /// Their number.
        bits: usize,
        /// Whether they are declared signed.
        is_signed: bool,
        /// Their type.
        mark: Option<String>,
    },
    /// A VHDL enumeration, such as `boolean`. It is flattened to the position of its value.
    Enumeration {
        /// Of its values.
        count: usize,
        /// Its type.
        mark: String,
    },
    /// A VHDL integer.
    Integer {
        /// If it is negative, the value is flattened to two's complement.
        least: i32,
        /// Its upper bound.
        most: i32,
    },
    /// A struct or a record.
    Struct {
        /// From the most significant.
        members: Vec<(String, Shape)>,
        /// Whether it is a vector as well.
        is_packed: bool,
    },
    /// An array that is no vector.
    Array {
        /// From the least significant element.
        indices: Vec<i64>,
        /// That of an element.
        of: Box<Shape>,
    },
    /// Something that has no bits, such as a real number. It is left open.
    Opaque,
}

/// A port's whole, or a member or an element within it.
#[derive(Clone)]
pub(crate) struct Part<'a> {
    /// What follows the port's name, such as `.header.length` or `[3]`.
    pub(crate) path: String,
    pub(crate) low: usize,
    pub(crate) shape: &'a Shape,
}

fn length(value: u64) -> usize {
    (u64::BITS - value.leading_zeros()) as usize
}

impl Shape {
    /// A vector of Verilog's.
    pub fn vector(bits: usize, is_signed: bool) -> Self {
        Self::Vector { bits, is_signed, mark: None }
    }

    /// An array of `of` from the index `first`, which is the least significant, to `last`.
    pub fn array(first: i64, last: i64, of: Self) -> Self {
        let count = first.abs_diff(last) as usize + 1;
        if count.saturating_mul(of.bits().max(1)) > MOST_BITS {
            return Self::Opaque;
        }
        let indices = (0..count as i64).map(|step| first + step * (last - first).signum());
        Self::Array { indices: indices.collect(), of: of.into() }
    }

    /// Its width once it is flattened.
    pub fn bits(&self) -> usize {
        match *self {
            Self::Vector { bits, .. } => bits,
            Self::Enumeration { count, .. } => length(count as u64 - 1).max(1),
            Self::Integer { least: 0.., most } => length(most as u64).max(1),
            Self::Integer { least, most } => length((!least).max(most) as u64) + 1,
            Self::Struct { ref members, .. } => members.iter().map(|it| it.1.bits()).sum(),
            Self::Array { ref indices, ref of } => indices.len() * of.bits(),
            Self::Opaque => 0,
        }
    }

    pub(crate) fn is_signed(&self) -> bool {
        matches!(self, Self::Vector { is_signed: true, .. } | Self::Integer { least: ..0, .. })
    }

    /// Whether a bench can connect it in one piece.
    pub(crate) fn is_whole(&self) -> bool {
        !matches!(self, Self::Struct { is_packed: false, .. } | Self::Array { .. })
    }

    /// The parts at which a descent ends, which is where `is_end` holds or nothing lies below.
    pub(crate) fn parts(&self, is_end: &dyn Fn(&Part<'_>) -> bool) -> Vec<Part<'_>> {
        Part { path: String::new(), low: 0, shape: self }.ends(is_end)
    }
}

impl<'a> Part<'a> {
    /// Its members or elements, from the least significant.
    pub(crate) fn children(&self) -> Vec<Self> {
        let steps: Vec<(String, &Shape)> = match self.shape {
            Shape::Struct { members, .. } => {
                members.iter().rev().map(|(name, shape)| (format!(".{name}"), shape)).collect()
            }
            Shape::Array { indices, of } => {
                indices.iter().map(|it| (format!("[{it}]"), &**of)).collect()
            }
            _ => Vec::new(),
        };
        let mut low = self.low;
        let place = |(step, shape): (String, &'a Shape)| {
            low += shape.bits();
            Self { path: format!("{}{step}", self.path), low: low - shape.bits(), shape }
        };
        steps.into_iter().map(place).collect()
    }

    fn ends(self, is_end: &dyn Fn(&Part<'_>) -> bool) -> Vec<Self> {
        match if is_end(&self) { Vec::new() } else { self.children() } {
            children if children.is_empty() => vec![self],
            children => children.into_iter().rev().flat_map(|it| it.ends(is_end)).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_integer_takes_the_bits_of_its_range() {
        let bits = |(least, most)| Shape::Integer { least, most }.bits();
        let ranges = [(0, 0), (1, 3328), (-8, 7), (-8, 8), (-9, -1), (i32::MIN, i32::MAX)];
        assert_eq!(ranges.map(bits), [1, 12, 4, 5, 5, 32]);
    }
}
