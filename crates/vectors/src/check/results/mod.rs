//! A core's answers, from a file as simulators and editors write it.

mod records;

use cryptosim_reference::montgomery::ones;
use num_bigint::BigUint;

use self::records::{Record, Row};
use crate::error::require;
use crate::layout::{Column, Format, WordOrder};
use crate::manifest::Manifest;
use crate::words::Words;
use crate::{Error, Field, Parameters};

/// Far above the digits of the widest value in binary. It bounds the decimal conversion.
const LONGEST_NUMBER: usize = 1 << 17;

/// The base of the values in a results file. Cycles are always decimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Radix {
    Bin = 2,
    Dec = 10,
    Hex = 16,
}

/// How a results file is written. What is left open is taken from the file and the set's layout.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reading {
    /// The base of numbers that do not name their own.
    pub radix: Option<Radix>,
    /// The width of the words, if each value is several.
    pub split_bits: Option<usize>,
    /// The order of those words.
    pub word_order: Option<WordOrder>,
}

pub(super) struct Answer {
    pub(super) line: usize,
    /// Unknown digits read as zero.
    pub(super) value: BigUint,
    /// If any digit is x, z or the like: the digits as written, and the bits that are unknown.
    pub(super) unknown: Option<(String, BigUint)>,
    pub(super) cycles: Option<u64>,
}

/// What a results file holds.
pub(super) struct Results {
    pub(super) answers: Vec<Answer>,
    /// For each point, whether the core calls it infinity; empty if the file does not say.
    pub(super) infinities: Vec<bool>,
    /// The width of the words to count faults in.
    pub(super) word_bits: usize,
    /// Whether the file calls its values `raw`.
    pub(super) are_raw: bool,
}

pub(super) fn read(text: &str, manifest: &Manifest, reading: Reading) -> Result<Results, Error> {
    let parameters = &manifest.parameters;
    let layout = manifest
        .layouts
        .iter()
        .find(|layout| layout.split_bits.is_some() && layout.format != Format::C);
    let mut word_bits = reading
        .split_bits
        .or(layout.and_then(|layout| layout.split_bits))
        .unwrap_or(parameters.word_bits);
    require!((1..=16_384).contains(&word_bits), "choose --split from 1 to 16384");

    let each = per_vector(parameters);
    let names_of = |fields: &[Field]| -> Vec<String> {
        let columns = manifest.layouts.iter().flat_map(|layout| &layout.fields);
        let renamed =
            columns.filter(|it| fields.contains(&it.field)).map(|it| it.name.to_lowercase());
        fields.iter().map(Field::to_string).chain(renamed).collect()
    };
    let are_words = reading.split_bits.is_some();
    let (records, infinities, name) = if parameters.op.is_on_curve() {
        let names = [Field::ResultX, Field::ResultY].map(|field| names_of(&[field]));
        let records = points(text, &names, are_words, parameters.start)?;
        let flag_names = names_of(&[Field::ResultInfinity]);
        let infinities = infinities(text, &flag_names, records.len(), parameters.start)?;
        (records, infinities, None)
    } else {
        let row = if are_words { Row::Words } else { Row::Value };
        let (mut records, name) =
            records::parse(text, &names_of(&[Field::Result, Field::Raw]), row)?;
        put_in_order(&mut records, parameters.start)?;
        (records, Vec::new(), name)
    };
    let count = parameters.count.saturating_mul(each as u64);
    let is_one_a_line =
        || records.windows(2).all(|pair| pair[0].line != pair[1].line) && !text.contains("result_");
    let radix = reading.radix.unwrap_or_else(|| guess_radix(&records, word_bits, parameters.bits));
    let mut answers: Vec<Answer> =
        records.iter().map(|record| answer(record, radix)).collect::<Result<_, _>>()?;

    // Values come as words if they are said to, or are not one for each vector and all fit a word.
    let fits =
        |word_bits: usize| answers.iter().all(|answer| answer.value.bits() <= word_bits as u64);
    let is_whole = answers.len() as u64 == count;
    if let (None, false, Radix::Hex, Some(first)) =
        (reading.split_bits, is_whole, radix, records.first())
    {
        // Padded words show their own width, and their number confirms it.
        let padded = 4 * first.value.len();
        let words = (parameters.bits.div_ceil(padded) as u64).saturating_mul(count);
        if first.value.len() != word_bits.div_ceil(4)
            && words == answers.len() as u64
            && fits(padded)
        {
            word_bits = padded;
        }
    }
    if reading.split_bits.is_some() || !is_whole && fits(word_bits) {
        let layout = layout.filter(|layout| layout.split_bits == Some(word_bits));
        let order = reading
            .word_order
            .or(layout.map(|layout| layout.word_order))
            .unwrap_or(WordOrder::LswFirst);
        let laid_out =
            layout.and_then(|layout| layout.fields.iter().find(|column| is_answer(column)));
        answers = join_words(
            answers,
            (Words(word_bits), order),
            laid_out.map(|column| column.words),
            (parameters.bits, count),
        )?;
    }
    require!(
        each == 1 || answers.len() as u64 != parameters.count || !is_one_a_line(),
        "it has one value for each vector, and a point needs two; give x and then y"
    );
    if let Some(lone) = answers.chunks_exact(each).remainder().first() {
        return Err(Error::Invalid(format!("line {}: the last x has no y", lone.line)));
    }
    if let Some(untimed) = answers.iter().find(|answer| answer.cycles.is_none()) {
        let line = untimed.line;
        require!(
            answers.iter().all(|answer| answer.cycles.is_none()),
            "line {line} has no cycle count; give one with every result or with none"
        );
    }
    Ok(Results { answers, infinities, word_bits, are_raw: name.as_deref() == Some("raw") })
}

/// The flag beside each two `coordinates`, if the file calls any by one of `names`.
fn infinities(
    text: &str,
    names: &[String],
    coordinates: usize,
    start: u64,
) -> Result<Vec<bool>, Error> {
    let Ok((mut flags, Some(_))) = records::parse(text, names, Row::Point) else {
        return Ok(Vec::new());
    };
    put_in_order(&mut flags, start)?;
    require!(
        flags.is_empty() || 2 * flags.len() == coordinates,
        "give a result_infinity with every point or with none"
    );
    flags.iter().map(|flag| Ok(answer(flag, Radix::Hex)?.value.bits() > 0)).collect()
}

/// The numbers in one answer.
pub(super) fn per_vector(parameters: &Parameters) -> usize {
    1 + usize::from(parameters.op.is_on_curve())
}

fn is_answer(column: &Column) -> bool {
    matches!(column.field, Field::Result | Field::Raw | Field::ResultX)
}

/// The x and then the y of each point.
fn points(
    text: &str,
    names: &[Vec<String>; 2],
    are_words: bool,
    start: u64,
) -> Result<Vec<Record>, Error> {
    let row = if are_words { Row::Words } else { Row::Point };
    let (mut xs, name) = records::parse(text, &names[0], row)?;
    if name.is_none() {
        return Ok(xs);
    }
    let (mut ys, name) = records::parse(text, &names[1], row).unwrap_or_default();
    require!(name.is_some() && xs.len() == ys.len(), "give a result_y with every result_x");
    put_in_order(&mut xs, start)?;
    put_in_order(&mut ys, start)?;
    Ok(xs.into_iter().zip(ys).flat_map(<[Record; 2]>::from).collect())
}

/// Results that carry indices may come in any order. They count from the set's start, or from 0.
fn put_in_order(records: &mut [Record], start: u64) -> Result<(), Error> {
    records.sort_by_key(|record| record.index);
    let Some(first) = records.last().and_then(|last| last.index).map(|_| records[0].index) else {
        return Ok(());
    };
    for (record, due) in records.iter().zip(if first == Some(0) { 0 } else { start }..) {
        require!(
            record.index == Some(due),
            "line {}: index {due} is due here; give each vector's index once",
            record.line
        );
    }
    Ok(())
}

fn join_words(
    mut words: Vec<Answer>,
    (word, order): (Words, WordOrder),
    laid_out: Option<usize>,
    (bits, count): (usize, u64),
) -> Result<Vec<Answer>, Error> {
    if let Some(wide) = words.iter().find(|answer| answer.value.bits() > word.0 as u64) {
        return Err(Error::Invalid(format!(
            "line {}: the word is wider than {} bits; check --split",
            wide.line, word.0
        )));
    }
    // A dump of a larger memory ends in words that were never written.
    let written =
        words.iter().rposition(|answer| answer.unknown.is_none()).map_or(0, |last| last + 1);
    let least = bits.div_ceil(word.0);
    let candidates = [laid_out.unwrap_or(least).max(1), least, least + 1];
    let total = |each: usize| (each as u64).saturating_mul(count);
    let exact = [written, words.len()]
        .into_iter()
        .find_map(|length| candidates.into_iter().find(|&each| total(each) == length as u64));
    let each = exact.unwrap_or(candidates[0]);
    words.truncate(written.max(usize::try_from(total(each)).unwrap_or(usize::MAX)));
    // A last value that is cut short counts as missing, and words beyond the set as one too many.
    let has_surplus = words.len() as u64 > total(each);
    Ok(words
        .chunks(each)
        .filter(|chunk| has_surplus || chunk.len() == each)
        .map(|chunk| join(chunk, word, order))
        .collect())
}

/// Binary is told by its length: a word's or a value's bits, with no other digits.
fn guess_radix(records: &[Record], word_bits: usize, bits: usize) -> Radix {
    let is_binary = |record: &Record| {
        let length = record.value.len();
        (length == word_bits || length >= bits)
            && record.value.chars().all(|digit| "01xzu".contains(digit))
    };
    if records.iter().all(is_binary) { Radix::Bin } else { Radix::Hex }
}

fn answer(record: &Record, radix: Radix) -> Result<Answer, Error> {
    let Record { line, value: text, cycles, .. } = record;
    let named = [("'h", 16), ("'b", 2), ("'d", 10)].into_iter().find_map(|(mark, radix)| {
        let (width, digits) = text.split_once(mark)?;
        width.chars().all(|digit| digit.is_ascii_digit()).then_some((digits, radix))
    });
    let prefixed =
        || text.strip_prefix("0x").filter(|_| radix != Radix::Bin).map(|digits| (digits, 16));
    let (digits, radix) = named.or_else(prefixed).unwrap_or((text, radix as u32));
    let is_unknown = |digit: char| "xzu?".contains(digit);
    let is_number = (1..=LONGEST_NUMBER).contains(&digits.len())
        && digits.chars().all(|digit| digit.is_digit(radix) || is_unknown(digit));
    let shown: String = text.chars().take(40).collect();
    require!(
        is_number,
        "line {line}: {shown:?} is not a base-{radix} number; remove the line, or start it with # or //"
    );

    let parse = |digit: &dyn Fn(char) -> char| {
        BigUint::parse_bytes(digits.chars().map(digit).collect::<String>().as_bytes(), radix)
            .unwrap_or_default()
    };
    let value = parse(&|digit| if is_unknown(digit) { '0' } else { digit });
    let unknown = digits
        .contains(is_unknown)
        .then(|| (digits.to_owned(), parse(&|digit| if is_unknown(digit) { '1' } else { '0' })));
    Ok(Answer { line: *line, value, unknown, cycles: *cycles })
}

fn join(words: &[Answer], word: Words, order: WordOrder) -> Answer {
    let mut highest_first: Vec<&Answer> = words.iter().collect();
    if order == WordOrder::LswFirst {
        highest_first.reverse();
    }
    let unknown = words.iter().any(|answer| answer.unknown.is_some()).then(|| {
        let digits = word.0.div_ceil(4);
        let text = highest_first.iter().map(|answer| match answer.unknown {
            Some(_) => "x".repeat(digits),
            None => format!("{:0digits$x}", answer.value),
        });
        let masks = highest_first
            .iter()
            .map(|answer| if answer.unknown.is_some() { ones(word.0) } else { BigUint::ZERO });
        (text.collect(), word.join(masks))
    });
    Answer {
        line: words[0].line,
        value: word.join(highest_first.iter().map(|answer| answer.value.clone())),
        unknown,
        cycles: words.iter().find_map(|answer| answer.cycles),
    }
}
