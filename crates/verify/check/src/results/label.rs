//! What the name beside a value says about it.

use std::collections::HashMap;
use std::rc::Rc;

use cryptosim_ops::Field;

use super::error::Result;
use super::sought::Sought;
use crate::outputs::Output;

/// These call a value the bench's own answer, wherever they stand before its name.
const EXPECTED: &[&str] =
    &["expected", "expect", "expecting", "golden", "reference", "predicted", "wanted", "should"];

/// These do so only next to its name, since prose uses them for other things too.
const EXPECTED_NEARBY: &[&str] = &["exp", "ref", "model", "gold", "want", "sw", "software"];

/// Beside one of these, those words say nothing: an "RTL model" is the core.
const CORES: &[&str] = &["dut", "uut", "duv", "rtl", "hw"];

/// A value of this name could be the core's output, even if it is 0.
const OUTPUTS: &[&str] = &[
    "got", "actual", "found", "observed", "obtained", "received", "returned", "dut", "uut", "duv",
    "rtl", "hw", "output", "out", "dout", "answer", "res", "result",
];

/// These also name counters and control bits, so only a value of a result's size could be.
#[rustfmt::skip]
const PERHAPS_OUTPUTS: &[&str] = &[
    "core", "hardware", "fpga", "device", "design", "sim", "simulated", "computed", "calculated",
    "calc", "measured", "read", "readback", "rdata", "recv", "rx", "act", "obs", "seen", "saw",
    "gave", "but", "vs", "versus", "instead", "product", "response",
];

/// These say nothing of whose value it is.
const FILLERS: &[&str] =
    &["value", "val", "data", "hex", "o", "x", "y", "infinity", "inf", "hi", "lo", "high", "low"];

/// These name a place in the run.
const POSITIONS: &[&str] = &["t", "time", "at", "cycle", "seed", "vector", "test", "line", "i"];

/// Names are few; a file that has more than this is only read more slowly.
const MOST_REMEMBERED: usize = 4096;

/// How well a name matches the one that is sought. The least in a file is read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    /// The place of the name among the [`Candidate`]s.
    pub(super) candidate: usize,
    pub(super) wording: Wording,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Wording {
    /// `result`
    Plain,
    /// `dut.result`, `DUT result`
    Qualified,
    /// `expected result`, which is read only if the user names it and there is no other.
    Expected,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// The output in this slot.
    Answer(usize, Rank),
    Index,
    Cycles,
    /// The bench's own answer.
    Expected,
    /// Another field of the set, or a time.
    Explained,
    /// It could be the core's output.
    Output,
    /// It could be, if it has a result's size.
    PerhapsOutput,
    Unnamed,
    Other,
}

/// A name in a file.
pub(super) struct Label {
    /// The name as `--name` takes it.
    pub(super) name: String,
    pub(super) role: Role,
    /// The slot of the output that it would be.
    pub(super) slot: usize,
    /// Whether it has a plural, as `errors found` has.
    pub(super) is_plural: bool,
}

impl Label {
    /// A column's, if its heading is empty. It may number the rows, or hold the core's values.
    pub(super) fn without_heading() -> Self {
        let name = "(no heading)".to_owned();
        Self { name, role: Role::PerhapsOutput, slot: 0, is_plural: false }
    }

    pub(super) fn could_be_output(&self) -> bool {
        matches!(self.role, Role::Output | Role::Answer(..))
    }
}

/// What the core's values may be called.
pub(super) struct Candidate {
    /// The field that a file with this name holds.
    pub(super) field: Field,
    /// Each with its output's slot. The lead's comes first.
    pub(super) names: Vec<(usize, String)>,
}

/// Gives each name its role.
pub(super) struct Labels {
    /// The preferred name comes first.
    pub(super) candidates: Vec<Candidate>,
    /// Whether the user gave the name.
    pub(super) is_chosen: bool,
    /// The names of the set's other fields.
    explained: Vec<String>,
    /// By slot, the last word of each output's name.
    endings: Vec<String>,
    remembered: HashMap<String, Rc<Label>>,
}

impl Labels {
    pub(super) fn new(sought: &Sought<'_>) -> Result<Self> {
        let ending = |it: &Output| abbreviated(it.part.rsplit('_').next().unwrap_or(""));
        let others = sought.fields.iter().filter(|it| !matches!(it, Field::Result | Field::Raw));
        Ok(Self {
            candidates: sought.candidates()?,
            is_chosen: sought.reading.name.is_some(),
            explained: others.flat_map(|&field| sought.names(field)).collect(),
            endings: sought.outputs.iter().map(ending).collect(),
            remembered: HashMap::new(),
        })
    }

    /// The name that messages call the core's values by.
    pub(super) fn sought(&self) -> String {
        self.candidates[0].names[0].1.clone()
    }

    /// `phrase` is a name, perhaps after other words.
    pub(super) fn get(&mut self, phrase: &str) -> Rc<Label> {
        if let Some(label) = self.remembered.get(phrase) {
            return label.clone();
        }
        let label = Rc::new(self.classify(&normalised(phrase)));
        if self.remembered.len() < MOST_REMEMBERED && phrase.len() < 256 {
            self.remembered.insert(phrase.to_owned(), label.clone());
        }
        label
    }

    fn classify(&self, phrase: &str) -> Label {
        let terms: Vec<&str> = phrase.split(' ').collect();
        let (&last, before) = terms.split_last().unwrap_or((&"", &[]));
        let parts: Vec<&str> = last.split(['_', '.']).collect();
        let is_output = |term: &&str| is_named_output(term) || PERHAPS_OUTPUTS.contains(term);
        let is_nearby =
            |list: &[&str]| parts.iter().chain(before.last()).any(|it| list.contains(it));

        // In "expected but got", the later word counts.
        let since_output = before.rsplit(is_output).next().unwrap_or(&[]);
        let is_expected = parts.iter().chain(since_output).any(|term| EXPECTED.contains(term))
            && parts.last().is_none_or(|part| *part != "got")
            && !(parts.len() == 1 && last != "result" && is_output(&last) && before.len() > 1)
            // `dut.exp` is the core's exponent.
            || is_nearby(EXPECTED_NEARBY) && (!is_nearby(CORES) || last.ends_with(".exp"));
        let own = last.rsplit('.').next().unwrap_or(last);
        let mut words = phrase.rsplit([' ', '_', '.']);
        let noun = words.find(|word| !FILLERS.contains(word));
        let is_total = before.last().is_some_and(|term| {
            ["total", "max", "min", "average", "mean", "most", "least"].contains(term)
        });

        let role = match self.answer(phrase, is_expected) {
            Some(role) => role,
            None if is_expected => Role::Expected,
            None if phrase.is_empty() => Role::Unnamed,
            None if own == "index" => Role::Index,
            None if own == "cycles" && !is_total => Role::Cycles,
            None if self.explained.iter().any(|name| name == own) || POSITIONS.contains(&own) => {
                Role::Explained
            }
            None if noun.is_some_and(is_named_output) => Role::Output,
            None if noun.is_none() || parts.iter().chain(before.last()).any(is_output) => {
                Role::PerhapsOutput
            }
            None => Role::Other,
        };
        let ending = abbreviated(parts.last().unwrap_or(&""));
        let slot = self.endings.iter().position(|it| *it == ending).unwrap_or(0);
        let name = match before.last() {
            Some(word) if is_output(word) || is_expected => format!("{word} {last}"),
            _ => last.to_owned(),
        };
        let is_plural =
            terms.iter().any(|term| term.len() > 4 && term.ends_with('s') && !term.ends_with("ss"));
        Label { name, role, slot, is_plural }
    }

    fn answer(&self, phrase: &str, is_expected: bool) -> Option<Role> {
        let flat = phrase.replace([' ', '.'], "_");
        let numbered = self.candidates.iter().enumerate();
        let mut names =
            numbered.flat_map(|(place, it)| it.names.iter().map(move |name| (place, name)));
        names.find_map(|(candidate, (slot, name))| {
            let before = &phrase[..flat.strip_suffix(&name.replace([' ', '.'], "_"))?.len()];
            let qualifier = before.trim_end().rsplit(' ').next().unwrap_or("");
            let is_qualified = before.ends_with('.')
                || OUTPUTS.contains(&qualifier)
                || PERHAPS_OUTPUTS.contains(&qualifier);
            let wording = match is_expected {
                _ if name.is_empty() || !(before.is_empty() || before.ends_with([' ', '.'])) => {
                    return None;
                }
                true if !self.is_chosen => return None,
                true => Wording::Expected,
                false if is_qualified => Wording::Qualified,
                false => Wording::Plain,
            };
            Some(Role::Answer(*slot, Rank { candidate, wording }))
        })
    }
}

/// Whether `word` is in `list`, in any letter case.
pub(super) fn is_in(list: &[&str], word: &str) -> bool {
    list.iter().any(|it| it.eq_ignore_ascii_case(word))
}

/// `name` as benches shorten it.
pub(super) fn abbreviated(name: &str) -> String {
    name.replace("infinity", "inf")
}

/// Several cores, or the words of one value, are numbered: `dut0`, `got1`.
fn is_named_output(word: &str) -> bool {
    OUTPUTS.contains(&word.trim_end_matches(|c: char| c.is_ascii_digit()))
}

/// Whether `word` calls the values below it the bench's own.
pub(super) fn says_expected(word: &str) -> bool {
    normalised(word)
        .split([' ', '_', '.'])
        .any(|part| EXPECTED.contains(&part) || EXPECTED_NEARBY.contains(&part))
}

/// Lower case, with one space between words, `.` in a hierarchy and `_` in a compound. A unit or a
/// range in brackets is dropped.
pub(super) fn normalised(phrase: &str) -> String {
    let (mut plain, mut previous) = (String::new(), ' ');
    let unit = phrase.rfind(['(', '[']).filter(|&at| {
        let inside = phrase[at + 1..].trim_end().trim_end_matches([')', ']']).to_lowercase();
        at > 0 && (inside == "hex" || inside.starts_with(|c: char| c.is_ascii_digit()))
    });
    let mut letters = phrase[..unit.unwrap_or(phrase.len())].chars();
    while let Some(c) = letters.next() {
        // In DUTResult a word starts at the last capital. In DUTs none does.
        let ends_capitals = previous.is_uppercase()
            && letters.clone().take(2).filter(|next| next.is_lowercase()).count() == 2;
        if c.is_uppercase() && (previous.is_lowercase() || ends_capitals) {
            plain.push('_');
        }
        match c {
            '.' | '/' => plain.push('.'),
            '_' | '-' => plain.push('_'),
            _ if c.is_alphanumeric() => plain.extend(c.to_lowercase()),
            _ => plain.push(' '),
        }
        previous = c;
    }
    // Here "exp" does not stand for "expected".
    let plain = plain.replace("mod_exp", "modexp").replace("mod exp", "modexp");
    let terms = plain.split(' ').map(|term| term.trim_matches(['.', '_']));
    let mut terms: Vec<&str> = terms.filter(|it| !it.is_empty()).collect();
    // A heading may put the qualifier last, as in "result (expected)".
    if phrase.trim_end().ends_with([')', ']']) && unit.is_none() && terms.len() > 1 {
        terms.rotate_right(1);
    }
    terms.join(" ")
}
