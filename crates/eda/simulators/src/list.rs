//! File lists, as simulators read them with `-f`.
//!
//! Only files, folders and macros are taken from one. No other word of it reaches a simulator.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use cryptosim_bench::is_identifier;
use cryptosim_text::{Refusal, decode, refuse};

use crate::sources::{Contents, Kind, MOST_FILES, check_definition};

/// Far above a list of the most files that a core may have.
const MOST_BYTES: u64 = 16 << 20;
const MOST_DEPTH: usize = 64;

/// They choose what we find out or settle ourselves.
const HARMLESS: [&str; 9] =
    ["-sv", "-sverilog", "-v2k", "+v2k", "-full64", "+libext+", "-timescale=", "-W", "-g20"];

/// Options of no use to us that take the next word.
const WITH_VALUE: [&str; 4] = ["-timescale", "--timescale", "-l", "-o"];

/// What is wrong at a word.
type Fault = String;

struct Reader<'a> {
    contents: &'a mut Contents,
    variable: &'a dyn Fn(&str) -> Option<String>,
    /// The lists that are being read, the outermost first.
    open: Vec<PathBuf>,
    /// Those that have been, each with the folder that its paths started from.
    done: BTreeSet<(PathBuf, PathBuf)>,
    /// The VHDL library that the next files go into.
    library: Option<String>,
}

impl Contents {
    /// Adds what the list at `path` names. Its paths start `from` that folder, or else from its own.
    pub fn read_list(&mut self, path: &Path, from: Option<&Path>) -> Result<(), Refusal> {
        self.read_list_with(path, from, &|name| std::env::var(name).ok())
    }

    fn read_list_with(
        &mut self,
        path: &Path,
        from: Option<&Path>,
        variable: &dyn Fn(&str) -> Option<String>,
    ) -> Result<(), Refusal> {
        let mut reader = Reader {
            contents: self,
            variable,
            open: Vec::new(),
            done: BTreeSet::new(),
            library: None,
        };
        let own = folder_of(path);
        reader
            .read(path, from.unwrap_or(own), from.unwrap_or(own))
            .map_err(|fault| refuse!(Unusable, "core", "{fault}"))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// Each word with its line, without comments and quotes. A backslash keeps a quote, and else parts folders.
fn words(text: &str) -> Vec<(usize, String)> {
    let (mut words, mut word, mut is_quoted, mut line) = (Vec::new(), String::new(), false, 1);
    let mut rest = text;
    while let Some(letter) = rest.chars().next() {
        let is_between = word.is_empty() && !is_quoted;
        let mut length = letter.len_utf8();
        match letter {
            '/' | '#' if is_between && (letter == '#' || rest.starts_with("//")) => {
                length = rest.find('\n').unwrap_or(rest.len())
            }
            '/' if is_between && rest.starts_with("/*") => {
                length = rest.find("*/").map_or(rest.len(), |at| at + 2)
            }
            '"' => is_quoted = !is_quoted,
            '\\' if rest[1..].starts_with('"') => (word, length) = (word + "\"", 2),
            '\\' if rest[1..].starts_with(['\r', '\n']) => {}
            '\\' => word.push('/'),
            _ if letter == '\n' || letter.is_whitespace() && !is_quoted => {
                words.extend((!word.is_empty()).then(|| (line, std::mem::take(&mut word))));
                is_quoted = false;
            }
            _ => word.push(letter),
        }
        line += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    words.extend((!word.is_empty()).then_some((line, word)));
    words
}

impl Reader<'_> {
    /// Paths start from `base`, and those of a list within it that `-f` names from `root`.
    fn read(&mut self, path: &Path, base: &Path, root: &Path) -> Result<(), Fault> {
        let unreadable = |cause| format!("cannot read the list {}: {cause}", path.display());
        let (whole, mut bytes) = (path.canonicalize().map_err(unreadable)?, Vec::new());
        if self.open.contains(&whole) {
            return Err(format!("the list {} names itself", path.display()));
        } else if self.open.len() == MOST_DEPTH {
            return Err(format!("lists may be nested at most {MOST_DEPTH} deep"));
        } else if !self.done.insert((whole.clone(), base.canonicalize().unwrap_or_default())) {
            return Ok(());
        }
        File::open(path)
            .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
            .map_err(unreadable)?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(format!(
                "the list {} is longer than the limit of {} MiB",
                path.display(),
                MOST_BYTES >> 20
            ));
        }
        self.contents.lists.push(path.to_owned());
        self.open.push(whole);
        let mut words = words(&cryptosim_text::tidy(&decode(&bytes))).into_iter();
        while let Some((line, word)) = words.next() {
            let place = format!("{}:{line}", path.display());
            let mut value =
                || words.next().map(|it| it.1).ok_or_else(|| format!("{word} needs a value"));
            self.take(&word, &mut value, [base, root], &place)
                .map_err(|fault| format!("{place}: {fault}"))?;
        }
        self.open.pop();
        Ok(())
    }

    fn take(
        &mut self,
        word: &str,
        value: &mut dyn FnMut() -> Result<String, Fault>,
        [base, root]: [&Path; 2],
        place: &str,
    ) -> Result<(), Fault> {
        let several = |option: &str| {
            word.strip_prefix(option).map(|it| it.split('+').filter(|it| !it.is_empty()))
        };
        match word {
            "-f" => {
                let path = base.join(self.expanded(&value()?)?);
                self.read(&path, root, root)
            }
            "-F" => {
                let path = base.join(self.expanded(&value()?)?);
                self.read(&path, folder_of(&path), root)
            }
            "-y" | "-I" | "-incdir" => self.add_folder(base, &value()?, place),
            "-v" => self.add_file(base, &value()?, place),
            "-D" | "-define" => self.define(&value()?),
            "-top" | "--top" | "--top-module" => value().map(|top| self.contents.top = Some(top)),
            "-work" => value().map(|name| {
                self.library = Some(name).filter(|it| !it.eq_ignore_ascii_case("work"))
            }),
            _ if let Some(mut folders) = several("+incdir+") => {
                folders.try_for_each(|it| self.add_folder(base, it, place))
            }
            _ if let Some(mut macros) = several("+define+") => {
                macros.try_for_each(|it| self.define(it))
            }
            _ if let Some(folder) = word.strip_prefix("-I") => self.add_folder(base, folder, place),
            _ if let Some(definition) = word.strip_prefix("-D") => self.define(definition),
            _ if WITH_VALUE.contains(&word) => value().map(drop),
            _ if HARMLESS.iter().any(|it| word.starts_with(it)) => Ok(()),
            _ if word.starts_with(['-', '+']) => {
                self.pass_over(place, word, "it is no option that cryptosim knows")
            }
            _ => self.add_file(base, word, place),
        }
    }

    fn pass_over(&mut self, place: &str, word: &str, reason: &str) -> Result<(), Fault> {
        self.contents.notes.push(format!("{place}: {word} is passed over, as {reason}"));
        Ok(())
    }

    /// `text` with each `${NAME}`, `$(NAME)` and `$NAME` replaced by that variable of the environment.
    fn expanded(&self, text: &str) -> Result<String, Fault> {
        let mut pieces = text.split('$');
        let mut whole = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let end =
                piece.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(piece.len());
            let enclosed = piece.strip_prefix(['{', '(']).and_then(|it| it.split_once(['}', ')']));
            let (name, rest) = enclosed.unwrap_or(piece.split_at(end));
            let value = Some(name).filter(|it| is_identifier(it)).and_then(self.variable);
            whole.extend([
                &value.ok_or_else(|| format!("the variable {name:?} is not set; export it"))?,
                rest,
            ]);
        }
        Ok(whole)
    }

    fn define(&mut self, text: &str) -> Result<(), Fault> {
        let definition = self.expanded(text)?;
        check_definition(&definition).map_err(|it| it.to_string())?;
        self.contents.defines.push(definition);
        Ok(())
    }

    /// Simulators bear a folder that is not there, so projects list such.
    fn add_folder(&mut self, base: &Path, text: &str, place: &str) -> Result<(), Fault> {
        let folder = base.join(self.expanded(text)?);
        if !folder.is_dir() {
            return self.pass_over(
                place,
                text,
                &format!("there is no folder {}", folder.display()),
            );
        }
        self.contents.includes.push(folder);
        Ok(())
    }

    fn add_file(&mut self, base: &Path, text: &str, place: &str) -> Result<(), Fault> {
        let file = base.join(self.expanded(text)?);
        if !file.is_file() {
            return Err(format!("there is no file {}", file.display()));
        } else if self.contents.listed.len() + self.contents.libraries.len() == MOST_FILES {
            return Err(format!("a core may have at most {MOST_FILES} files"));
        }
        match (Kind::of(&file), &self.library) {
            (None, _) => return self.pass_over(place, text, "it is neither Verilog nor VHDL"),
            (Some(Kind::VHDL), Some(library)) => {
                self.contents.libraries.push((library.clone(), file))
            }
            (Some(_), _) => self.contents.listed.push(file),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The contents of `top.f`, beside `sub/inner.f` and a few sources, with the folder's own path left out.
    fn read(top: &str, inner: &str) -> Result<String, String> {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        std::fs::create_dir(root.join("sub")).unwrap();
        let files =
            ["a.v", "z_pkg.sv", "defs.svh", "sub/b.v", "sub/c d.v", "e.vhd"].map(|it| (it, ""));
        for (name, text) in files.into_iter().chain([("top.f", top), ("sub/inner.f", inner)]) {
            std::fs::write(root.join(name), text).unwrap();
        }
        let (mut contents, variable) =
            (Contents::default(), |name: &str| (name == "SUB").then(|| "sub".to_owned()));
        let outcome = contents.read_list_with(&root.join("top.f"), None, &variable);
        let Contents { listed, includes, defines, libraries, notes, .. } = contents;
        let plain =
            |text: String| text.replace(&format!("{}/", root.display()), "").replace('"', "");
        outcome
            .map(|()| {
                plain(format!("{listed:?} {includes:?} {defines:?} {libraries:?} {}", notes.len()))
            })
            .map_err(|it| plain(it.to_string()))
    }

    #[test]
    fn files_come_in_their_own_order_through_nested_lists() {
        let top = "\u{feff}// sources\r\na.v defs.svh # two\r\n/* z.v\n*/ -F ${SUB}/inner.f\n-sv +incdir+$SUB+gone+ +define+A+B=8'h1 z_pkg.sv";
        let due = "[a.v, defs.svh, sub/b.v, sub/c d.v, z_pkg.sv] [sub] [A, B=8'h1] [] 1";
        assert_eq!(read(top, "b.v \\\n \"c d.v\"").unwrap(), due);
        let due = "[sub/b.v] [sub] [] [(lib, e.vhd)] 1";
        assert_eq!(
            read("-f $(SUB)/inner.f --exe -work lib e.vhd", "-y sub -v sub\\b.v").unwrap(),
            due
        );
    }

    #[test]
    fn a_refusal_has_the_file_and_the_line() {
        for (top, inner, due) in [
            ("a.v\n\nb.v", "", "top.f:3: there is no file b.v"),
            ("\n${ROOT}/a.v", "", "top.f:2: the variable ROOT is not set; export it"),
            (
                "-F sub/inner.f",
                "b.v\n-f ../top.f",
                "top.f:1: sub/inner.f:2: the list sub/../top.f names itself",
            ),
            ("-f", "", "top.f:1: -f needs a value"),
            ("+define+A=`rm`", "", "top.f:1: cannot define"),
        ] {
            let refusal = read(top, inner).unwrap_err();
            assert!(refusal.starts_with(due), "{refusal}");
        }
    }
}
