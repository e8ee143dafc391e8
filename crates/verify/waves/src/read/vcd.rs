//! Value change dumps, IEEE 1364.
//!
//! wellen reads them too, but a byte at a time, and it passes over time that runs backwards.

use std::collections::HashMap;
use std::io::Read;

use super::header::{Header, Variable};
use super::listener::Listener;
use super::tokens::Tokens;
use crate::Error;

/// Longer than any name, identifier or string value.
const LONGEST_WORD: usize = 1 << 14;

/// Identifiers of up to three printable characters index a table.
const SHORT_CODES: usize = 95 * 95 * 95;

pub(super) struct Body {
    tokens: Tokens,
    /// For each identifier, its net plus one.
    short: Vec<u32>,
    long: HashMap<Vec<u8>, u32>,
    nets: u32,
    widest: usize,
    longest_code: usize,
}

/// Migen writes times such as `#2.5`. The fraction only orders them.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Time {
    ticks: u64,
    fraction: f64,
}

impl Time {
    #[inline]
    fn parse(text: &str) -> Option<Self> {
        if let Ok(ticks) = text.parse() {
            return Some(Self { ticks, fraction: 0.0 });
        }
        let (ticks, fraction) = text.split_at(text.find('.')?);
        let fraction = fraction.parse().ok().filter(|it| (0.0..1.0).contains(it))?;
        Some(Self { ticks: ticks.parse().ok()?, fraction })
    }
}

pub(super) fn open(input: Box<dyn Read + Send>) -> Result<(Header, Body), Error> {
    let mut body = Body {
        tokens: Tokens::new(input),
        short: vec![0; SHORT_CODES],
        long: HashMap::new(),
        nets: 0,
        widest: 0,
        longest_code: 0,
    };
    let (mut scopes, mut variables, mut tick_fs, mut is_ours) =
        (Vec::new(), Vec::new(), None, false);
    loop {
        let keyword = body.next_word()?;
        if !keyword.starts_with('$') {
            return Err(
                body.malformed("it is neither a VCD nor an FST file, or its header is damaged")
            );
        }
        // Migen goes on to its values without `$enddefinitions`.
        if keyword == "$dumpvars" {
            break;
        }
        let words = body.until_end()?;
        match (keyword.as_str(), &words[..]) {
            ("$enddefinitions", _) => break,
            ("$scope", _) => scopes.push(words.get(1..).unwrap_or_default().concat()),
            ("$upscope", _) => drop(scopes.pop()),
            ("$version", [writer, ..]) => is_ours = writer == "cryptosim",
            ("$timescale", _) => {
                tick_fs = Some(
                    femtoseconds(&words.concat())
                        .ok_or_else(|| body.malformed("the timescale is not valid"))?,
                )
            }
            ("$var", [kind, width, code, name @ ..]) if !name.is_empty() => {
                let width = width.parse().map_err(|_| body.malformed("a width is not a number"))?;
                let net = body.declare(code.as_bytes());
                let variable = Variable::new(&scopes, &name.concat(), width, net)?;
                body.widest = body.widest.max(width);
                if width > 0
                    && !kind.contains("real")
                    && !["event", "string"].contains(&kind.as_str())
                {
                    variables.push(variable);
                }
            }
            ("$var", _) => return Err(body.malformed("a $var lacks its width, identifier or name")),
            _ => {}
        }
    }
    Ok((Header { variables, low_bits: Vec::new(), tick_fs, is_ours }, body))
}

fn femtoseconds(timescale: &str) -> Option<u128> {
    let (factor, unit) = timescale.split_at(timescale.find(char::is_alphabetic)?);
    let thousands =
        ["fs", "ps", "ns", "us", "ms", "s"].iter().position(|it| it.eq_ignore_ascii_case(unit))?;
    Some(u128::from(factor.parse::<u16>().ok()?) * 1000u128.pow(thousands as u32))
}

#[inline]
fn short_code(code: &[u8]) -> Option<usize> {
    let digit =
        |sum, byte: &u8| byte.is_ascii_graphic().then(|| 95 * sum + usize::from(byte - b' '));
    (code.len() <= 3).then(|| code.iter().try_fold(0, digit)).flatten()
}

impl Body {
    #[cold]
    fn malformed(&self, cause: &str) -> Error {
        Error::malformed(format!("{cause}, near byte {}", self.tokens.offset()))
    }

    fn next_word(&mut self) -> Result<String, Error> {
        self.tokens
            .begin(LONGEST_WORD)?
            .ok_or_else(|| self.malformed("it ends within its header or a comment"))?;
        let word = self.tokens.word();
        Ok(String::from_utf8_lossy(self.tokens.bytes(word)).into_owned())
    }

    /// The first few words before the next `$end`.
    fn until_end(&mut self) -> Result<Vec<String>, Error> {
        let mut words = Vec::new();
        loop {
            match self.next_word()? {
                end if end == "$end" => return Ok(words),
                word => words.extend((words.len() < 16).then_some(word)),
            }
        }
    }

    fn declare(&mut self, code: &[u8]) -> usize {
        self.longest_code = self.longest_code.max(code.len());
        let entry = match short_code(code) {
            Some(index) => &mut self.short[index],
            None => self.long.entry(code.to_vec()).or_default(),
        };
        if *entry == 0 {
            self.nets += 1;
            *entry = self.nets;
        }
        *entry as usize - 1
    }

    #[inline]
    fn net(&self, code: &[u8]) -> Option<usize> {
        let entry = short_code(code)
            .map_or_else(|| self.long.get(code).copied(), |it| Some(self.short[it]));
        (entry? as usize).checked_sub(1)
    }

    pub(super) fn stream(
        mut self,
        slots: &[Option<usize>],
        listener: &mut impl Listener,
    ) -> Result<(), Error> {
        let mut now = Time::default();
        while let Some(first) = self.tokens.begin(self.widest + LONGEST_WORD)? {
            let (value, code) = match first {
                b'#' => {
                    let time = self.time(now)?;
                    if time > now && listener.time(time.ticks).is_break() {
                        break;
                    }
                    now = time;
                    continue;
                }
                b'$' => {
                    if !["$end", "$dumpvars", "$dumpall", "$dumpon", "$dumpoff"]
                        .contains(&self.next_word()?.as_str())
                    {
                        self.until_end()?;
                    }
                    continue;
                }
                b'b' | b'B' | b'r' | b'R' | b's' | b'S' => {
                    let value = self.tokens.long_word();
                    // PyMTL writes `b0b01`.
                    let has_prefix = self.tokens.bytes(value.clone()).starts_with(b"b0b");
                    (value.start + if has_prefix { 3 } else { 1 }..value.end, self.tokens.word())
                }
                _ => {
                    let word = self.tokens.word();
                    let is_spaced = word.len() == 1;
                    let code =
                        if is_spaced { self.tokens.word() } else { word.start + 1..word.end };
                    (word.start..word.start + 1, code)
                }
            };
            if self.tokens.is_at_end() && code.len() < self.longest_code {
                listener.cut();
            }
            let net = self.net(self.tokens.bytes(code));
            let net = net.ok_or_else(|| {
                self.malformed("a value is cut short or has no declared identifier")
            })?;
            if let Some(&Some(slot)) = slots.get(net)
                && !listener.change(slot, self.tokens.bytes(value))
            {
                return Err(self.malformed("a value is not of its variable's bits"));
            }
        }
        Ok(())
    }

    fn time(&mut self, now: Time) -> Result<Time, Error> {
        let word = self.tokens.word();
        let digits = str::from_utf8(&self.tokens.bytes(word)[1..]).ok();
        let time = digits.and_then(Time::parse).filter(|&time| time >= now);
        time.ok_or_else(|| self.malformed("a time is not a number, or runs backwards"))
    }
}
