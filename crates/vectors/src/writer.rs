//! Streaming a set to disk.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use cryptosim_catalog::spec::Spec;
use cryptosim_reference::montgomery::power_of_two;
use rayon::prelude::*;

use crate::corners::{self, Origin};
use crate::error::require;
use crate::layout::{Layout, Sheet, jsonl};
use crate::manifest::{self, Counts, Coverage, Manifest, Tally};
use crate::set::Sequence;
use crate::steps::{self, Step};
use crate::vector::Vector;
use crate::{Error, Field, Hex, Op, Parameters, Steps};

/// Vectors that each thread works out between writes. It bounds the memory in use.
const BATCH_PER_THREAD: u64 = 128;

/// Indices stay exact in every JSON reader.
const MOST_VECTORS: u64 = 1 << 53;

const STEP_FILES: [&str; 2] = ["steps.jsonl", "steps.txt"];

/// A set whose parameters and layouts have been checked.
pub struct Writer {
    parameters: Parameters,
    layouts: Vec<Layout>,
    sheets: Vec<Sheet>,
    sequence: Sequence,
}

impl Writer {
    /// Checks everything and constructs the directed vectors. Nothing is written yet.
    pub fn new(parameters: Parameters, mut layouts: Vec<Layout>) -> Result<Self, Error> {
        let Parameters { op, start, count, steps, .. } = parameters;
        require!(count > 0, "a set needs a vector; give --count 1 or more");
        require!(
            start.saturating_add(count) <= MOST_VECTORS,
            "indices end at 2^53; lower --start or --count"
        );
        let has_products = matches!(op, Op::Modexp | Op::Montmul);
        require!(
            steps.is_none() || has_products,
            "--steps applies to --op modexp and montmul; leave it out"
        );
        if let Some(Spec::Systolic { radix, window, .. }) = parameters.design {
            require!(
                steps.is_none() || window == 1 && (radix == 2 || steps == Some(Steps::Product)),
                "--steps follows the binary method, and its iterations radix 2; use --window 1 with --steps product or --radix 2"
            );
        }
        require!(
            parameters.given.is_empty() || op == Op::Modexp,
            "only modexp takes given operands"
        );
        let sequence = Sequence::new(&parameters)?;
        for layout in &mut layouts {
            layout.fit(&sequence)?;
        }
        let sheets = layouts.iter().flat_map(|layout| layout.sheets(&parameters)).collect();
        let writer = Self { parameters, layouts, sheets, sequence };
        let names = writer.file_names();
        for (index, name) in names.iter().enumerate() {
            let repeats = names[..index].iter().any(|other| other.eq_ignore_ascii_case(name));
            require!(!repeats, "two files would be named {name}; drop a format or rename a field");
        }
        Ok(writer)
    }

    /// The files that [`Self::write`] makes, with the manifest last.
    pub fn file_names(&self) -> Vec<&str> {
        let sheets = self.sheets.iter().map(|sheet| sheet.name.as_str());
        let steps = self.parameters.steps.iter().flat_map(|_| STEP_FILES);
        [jsonl::NAME].into_iter().chain(sheets).chain(steps).chain([manifest::NAME]).collect()
    }

    /// Writes the set into `folder`, and tells `progress` how many vectors are done.
    pub fn write(&self, folder: &Path, mut progress: impl FnMut(u64)) -> Result<Manifest, Error> {
        let Parameters { start, count, .. } = self.parameters;
        let names = self.file_names();
        let create = |name: &&str| Output::create(folder, name);
        let mut outputs =
            names[..names.len() - 1].iter().map(create).collect::<io::Result<Vec<_>>>()?;
        let (entry_files, step_files) = outputs.split_at_mut(1 + self.sheets.len());
        for (sheet, output) in self.sheets.iter().zip(&mut entry_files[1..]) {
            output.write(&sheet.head())?;
        }

        let mut tags = BTreeMap::new();
        let batch = BATCH_PER_THREAD * rayon::current_num_threads() as u64;
        for first in (0..count).step_by(batch as usize) {
            let positions: Vec<u64> = (first..count.min(first + batch)).collect();
            let render = |&position: &u64| {
                let vector = self.sequence.get(start + position)?;
                let sheets = self.sheets.iter().map(|sheet| sheet.entry(&vector, position));
                let entries: Vec<String> =
                    [jsonl::line(&vector)].into_iter().chain(sheets).collect();
                Ok((vector, entries))
            };
            let rendered: Vec<_> =
                positions.par_iter().with_max_len(1).map(render).collect::<Result<_, Error>>()?;
            for (vector, entries) in &rendered {
                entry_files
                    .iter_mut()
                    .zip(entries)
                    .try_for_each(|(output, entry)| output.write(entry))?;
                if let (Some(detail), [json, text]) = (self.parameters.steps, &mut *step_files) {
                    self.write_steps(vector, detail, json, text)?;
                }
                vector.tags.iter().for_each(|&tag| *tags.entry(tag).or_insert(0) += 1);
            }
            progress(first + rendered.len() as u64);
        }

        for (sheet, output) in self.sheets.iter().zip(&mut entry_files[1..]) {
            sheet.tail().try_for_each(|piece| output.write(&piece))?;
        }
        let files = outputs.into_iter().map(Output::finish).collect::<io::Result<_>>()?;
        let manifest = self.manifest(&tags, files);
        let mut output = Output::create(folder, manifest::NAME)?;
        output
            .write(&(serde_json::to_string_pretty(&manifest).map_err(io::Error::other)? + "\n"))?;
        output.finish()?;
        Ok(manifest)
    }

    fn write_steps(
        &self,
        vector: &Vector,
        detail: Steps,
        json: &mut Output,
        text: &mut Output,
    ) -> io::Result<()> {
        let index = &vector.values[&Field::Index];
        steps::walk(
            &self.sequence.target,
            vector,
            detail,
            &mut |Step { product, unit, iteration, value }| {
                let [null, minus_one] = ["null", "-1"]
                    .map(|none| iteration.map_or(none.to_owned(), |count| count.to_string()));
                let value = format!("{value:x}");
                json.write(&format!(
                "{{\"index\":{index},\"product\":{product},\"unit\":\"{unit}\",\"iteration\":{null},\"value\":\"{value}\"}}\n"
            ))?;
                text.write(&format!("{index} {product} {unit} {minus_one} {value}\n"))
            },
        )
    }

    fn manifest(&self, tags: &BTreeMap<&str, u64>, files: Vec<manifest::File>) -> Manifest {
        let count = |origin: Origin| tags.get(origin.tag()).copied().unwrap_or(0);
        let mut coverage = Coverage::default();
        for corner in corners::of(self.parameters.op) {
            let name = corner.name.to_owned();
            if let Some(&vectors) = tags.get(corner.name) {
                coverage.reached.insert(name, vectors);
            } else if self.sequence.constructed.contains(corner.name) {
                coverage.left_out.push(name);
            } else if let Some(reason) = corner.impossible(&self.sequence.target) {
                coverage.impossible.insert(name, reason.to_owned());
            } else {
                coverage.not_found.push(name);
            }
        }
        Manifest {
            format_version: manifest::FORMAT,
            generator: manifest::GENERATOR,
            tool_version: env!("CARGO_PKG_VERSION").to_owned(),
            parameters: self.parameters.clone(),
            r: Hex(power_of_two(self.parameters.r_bits)),
            cycle_convention: self.parameters.design.map(|_| cycle_convention(self.parameters.op)),
            layouts: self.layouts.clone(),
            counts: Counts {
                directed: count(Origin::Directed),
                random: count(Origin::Random),
                directed_available: self.sequence.directed_count(),
            },
            corners: coverage,
            files,
        }
    }
}

fn cycle_convention(op: Op) -> String {
    let run = "rising edges after the one that samples start, up to and including the one that raises done, \
               with exponent_bits bits of exponent; the host's writes before start are not counted";
    match op {
        Op::Montmul => {
            "rising edges from one finished product of an exponentiation to the next".to_owned()
        }
        Op::RsaCrt => format!(
            "for either half on its own half-size processor: {run}, nor is its recombination"
        ),
        Op::ScalarMult | Op::PointAdd | Op::PointDouble => {
            "rising edges after the one that samples start, up to and including the one that raises done, \
             less any precompute_cycles; the host's writes and reads are not counted".to_owned()
        }
        _ => run.to_owned(),
    }
}

/// A file that is hashed as it is written.
struct Output {
    name: String,
    file: BufWriter<fs::File>,
    tally: Tally,
}

impl Output {
    fn create(folder: &Path, name: &str) -> io::Result<Self> {
        let file = BufWriter::with_capacity(1 << 16, fs::File::create(folder.join(name))?);
        Ok(Self { name: name.to_owned(), file, tally: Tally::default() })
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        self.tally.add(text.as_bytes());
        self.file.write_all(text.as_bytes())
    }

    fn finish(self) -> io::Result<manifest::File> {
        self.file.into_inner()?.sync_all()?;
        Ok(self.tally.finish(&self.name))
    }
}
