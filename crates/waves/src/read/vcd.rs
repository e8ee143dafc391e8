//! Value change dumps, IEEE 1364.
//!
//! wellen reads them too, but a byte at a time, and it passes over time that runs backwards.

use std::collections::HashMap;
use std::io::Read;

use super::tokens::Tokens;
use super::{Dump, Error, Listener, Variable};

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
}

pub(super) fn open(input: Box<dyn Read + Send>) -> Result<Dump, Error> {
    let mut body = Body {
        tokens: Tokens::new(input),
        short: vec![0; SHORT_CODES],
        long: HashMap::new(),
        nets: 0,
        widest: 0,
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
                let name =
                    scopes.iter().map(|scope| format!("{scope}.")).chain([name.concat()]).collect();
                let variable = Variable::new(name, width, net)?;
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
    Ok(Dump { variables, tick_fs, is_ours, body: super::Body::Vcd(body) })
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
        Error(format!("{cause}, near byte {}", self.tokens.offset()))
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
        let mut now = 0;
        while let Some(first) = self.tokens.begin(self.widest + LONGEST_WORD)? {
            let (value, code) = match first {
                b'#' => {
                    let time = self.time(now)?;
                    if time > now && listener.time(time).is_break() {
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
                    (value.start + 1..value.end, self.tokens.word())
                }
                _ => {
                    let word = self.tokens.word();
                    (word.start..word.start + 1, word.start + 1..word.end)
                }
            };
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

    fn time(&mut self, now: u64) -> Result<u64, Error> {
        let word = self.tokens.word();
        let digits = str::from_utf8(&self.tokens.bytes(word)[1..]).ok();
        let time = digits.and_then(|digits| digits.parse().ok()).filter(|&time| time >= now);
        time.ok_or_else(|| self.malformed("a time is not a number, or runs backwards"))
    }
}
