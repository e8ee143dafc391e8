//! What each line of an operand file must give, and the cases that its lines come to.

use cryptosim_catalog::host::length;
use cryptosim_ops::scheme::{DIGEST, Hash, Padding};
use cryptosim_ops::{Field, Kind, Op, Structure, Value, Values, describe};
use cryptosim_reference::curve::Curve;
use cryptosim_reference::number::{NumberError, parse_in};
use cryptosim_text::FileError;
use cryptosim_text::numbers::grouped;
use cryptosim_text::spelling::Radix;
use cryptosim_vectors::Cases;
use num_bigint::BigUint;

use super::radix::{self, Evidence};

/// With the limit on a file's length, it keeps a manifest within what can be read again.
const MOST_CASES: usize = 1_000_000;

/// The names that a note lists as unread.
const MOST_IGNORED: usize = 8;

pub(in crate::vectors) struct Wanted {
    pub(in crate::vectors) op: Op,
    /// What flags give for every case. A file may repeat it.
    pub(in crate::vectors) pinned: Vec<Field>,
    /// That of bare digits, if the user names it.
    pub(in crate::vectors) radix: Option<Radix>,
    /// These three choose among the sections of a file of NIST's.
    pub(in crate::vectors) curve: Option<Curve>,
    pub(in crate::vectors) hash: Option<Hash>,
    pub(in crate::vectors) padding: Padding,
}

impl Wanted {
    /// All that a case can have, in the order of bare columns.
    pub(super) fn all(&self) -> impl Iterator<Item = Field> {
        let operation = describe(self.op);
        let modulus = (operation.structure != Structure::Plain).then_some(Field::Modulus);
        modulus.into_iter().chain(operation.operands())
    }

    /// What is not pinned. The flags of infinity are among them.
    pub(super) fn open(&self) -> impl Iterator<Item = Field> {
        self.all().filter(|field| !self.pinned.contains(field))
    }

    pub(super) fn required(&self) -> impl Iterator<Item = Field> {
        self.open().filter(|field| !field.is_flag())
    }

    /// Whether `field` is a byte string, which is hexadecimal whatever the radix of numbers is.
    pub(super) fn is_bytes(&self, field: Field) -> bool {
        describe(self.op).kind(field) == Kind::Bytes
    }

    pub(super) fn listed(&self) -> String {
        Field::list(&self.required().collect::<Vec<_>>())
    }

    /// The field that a column or a key called `name` gives.
    pub(super) fn field(&self, name: &str) -> Option<Field> {
        name.parse().ok().filter(|field| self.all().any(|it| it == *field))
    }

    /// Refuses `fields` that leave a required one out, or have one twice.
    pub(super) fn check(
        &self,
        fields: impl Iterator<Item = Field> + Clone,
        line: usize,
    ) -> Result<(), FileError> {
        let count = |field: Field| fields.clone().filter(|&it| it == field).count();
        let message = if let Some(twice) = self.all().find(|&field| count(field) > 1) {
            format!("{twice} is given twice")
        } else if let Some(missing) = self.required().find(|&field| count(field) == 0) {
            format!("there is no {missing}; {}", self.advice())
        } else {
            return Ok(());
        };
        Err(FileError::new(Some(line), message))
    }

    pub(super) fn advice(&self) -> String {
        let is_pinned = self.pinned.contains(&Field::Modulus);
        let pin = if is_pinned {
            ""
        } else {
            ", unless ‹modulus›, ‹key› or ‹curve› gives the modulus"
        };
        format!("a case of {} needs {}{pin}", self.op, self.listed())
    }
}

/// One value of a case, with the radix of its bare digits if anything settles that.
pub(super) type Cell<'a> = (Field, &'a str, Option<Radix>);

/// The cases so far.
pub(super) struct Collected<'a> {
    pub(super) wanted: &'a Wanted,
    pub(super) cases: Cases,
    pub(super) lines: Vec<usize>,
    pub(super) modulus_bits: Option<usize>,
    pub(super) digest_bytes: Option<usize>,
    /// Columns, keys and titles that gave nothing.
    pub(super) ignored: Vec<String>,
    pub(super) evidence: Evidence,
}

impl<'a> Collected<'a> {
    pub(super) fn new(wanted: &'a Wanted) -> Self {
        let (cases, lines, modulus_bits, digest_bytes, ignored, evidence) = Default::default();
        Self { wanted, cases, lines, modulus_bits, digest_bytes, ignored, evidence }
    }

    pub(super) fn ignore(&mut self, what: String) {
        if self.ignored.len() < MOST_IGNORED && !self.ignored.contains(&what) {
            self.ignored.push(what);
        }
    }

    /// Adds the case that has these `cells`.
    pub(super) fn add(&mut self, line: usize, cells: &[Cell<'_>]) -> Result<(), FileError> {
        let refuse = |message| FileError::new(Some(line), message);
        if self.lines.len() == MOST_CASES {
            let most = grouped(MOST_CASES as u64);
            return Err(refuse(format!("the limit is {most} cases; split the file")));
        }
        let flags = self.wanted.open().filter(|field| field.is_flag());
        let mut case: Values = flags.map(|flag| (flag, BigUint::ZERO)).collect();
        for &(field, text, radix) in cells {
            if self.wanted.is_bytes(field) {
                let digits = crate::input::plain_digits(text);
                let cure =
                    || refuse(format!("{field}: write two hexadecimal digits for each byte"));
                case.set(field, Value::from_hex(Kind::Bytes, &digits).ok_or_else(cure)?);
                continue;
            }
            if radix.is_none() && radix::is_bare(text) {
                self.evidence.weigh(line, field, text);
            }
            let unreadable = |cause| match cause {
                NumberError::BareHex | NumberError::ZeroB if radix.is_none() => {
                    refuse(format!("{field}: {cause}, or add ‹operands_radix› hex"))
                }
                _ => refuse(format!("{field}: {cause}")),
            };
            let value = match text.to_ascii_lowercase().as_str() {
                "" | "false" if field.is_flag() => BigUint::ZERO,
                "true" if field.is_flag() => 1u32.into(),
                _ => parse_in(text, radix.unwrap_or(Radix::Dec)).map_err(unreadable)?,
            };
            case.insert(field, value);
        }
        self.modulus_bits = self.modulus_bits.max(case.get(&Field::Modulus).map(length));
        self.digest_bytes = self.digest_bytes.max(case.byte_count(DIGEST));
        if !self.cases.push(&case) {
            return Err(refuse(format!("it has other fields than line {}", self.lines[0])));
        }
        self.lines.push(line);
        Ok(())
    }
}
