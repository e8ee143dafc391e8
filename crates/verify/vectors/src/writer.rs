//! Streaming a set to disk.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use cryptosim_catalog::lanes::Check;
use cryptosim_ops::{Field, Step, Walk, describe};
use cryptosim_reference::montgomery::power_of_two;
use cryptosim_text::require;
use rayon::prelude::*;

use crate::layout::{Layout, Sheet, jsonl};
use crate::manifest::{self, Checked, Fingerprint, Manifest};
use crate::{Census, Error, Hex, Parameters, Set, Template, Vector};

/// Vectors that each thread works out between writes. It bounds the memory in use.
const BATCH_PER_THREAD: u64 = 128;

const STEP_FILES: [&str; 2] = ["steps.jsonl", "steps.txt"];

/// A set with layouts that have been fitted to it.
pub struct Writer {
    set: Set,
    layouts: Vec<Layout>,
    sheets: Vec<Sheet>,
    templates: Vec<Template>,
    check: Check,
}

impl Writer {
    /// Checks the layouts. Nothing is written yet.
    pub fn new(set: Set, mut layouts: Vec<Layout>) -> Result<Self, Error> {
        for layout in &mut layouts {
            layout.fit(&set)?;
        }
        let sheets = layouts.iter().flat_map(|layout| layout.sheets(&set.parameters)).collect();
        let check = Check::Sample(set.parameters.seed);
        Self { set, layouts, sheets, templates: Vec::new(), check }.with_distinct_names()
    }

    /// With `all`, num-bigint takes every answer that the lanes work out, and not a sample.
    pub fn checking_all(self, all: bool) -> Self {
        Self { check: Check::new(all, self.set.parameters.seed), ..self }
    }

    /// Adds a file for each of `templates`, which have been checked.
    pub fn with_templates(self, templates: Vec<Template>) -> Result<Self, Error> {
        Self { templates, ..self }.with_distinct_names()
    }

    fn with_distinct_names(self) -> Result<Self, Error> {
        let names = self.file_names();
        for (index, name) in names.iter().enumerate() {
            let repeats = names[..index].iter().any(|other| other.eq_ignore_ascii_case(name));
            require!(
                !repeats,
                Inapplicable,
                "format",
                "two files would be named {name}; drop a format, or rename a field or a template"
            );
        }
        Ok(self)
    }

    /// The files that [`Self::write`] makes, with the manifest last.
    pub fn file_names(&self) -> Vec<&str> {
        let templates = self.templates.iter().map(|template| template.name.as_str());
        self.streamed_names().chain(templates).chain([manifest::NAME]).collect()
    }

    /// The files that grow as each vector is worked out.
    fn streamed_names(&self) -> impl Iterator<Item = &str> {
        let sheets = self.sheets.iter().map(|sheet| sheet.name.as_str());
        let steps = self.set.parameters.steps.iter().flat_map(|_| STEP_FILES);
        [jsonl::NAME].into_iter().chain(sheets).chain(steps)
    }

    /// Writes the set into `folder`, and tells `progress` how many vectors are done.
    pub fn write(&self, folder: &Path, mut progress: impl FnMut(u64)) -> Result<Manifest, Error> {
        let Parameters { op, count, .. } = self.set.parameters;
        let create = |name| Output::create(folder, name);
        let mut outputs = self.streamed_names().map(create).collect::<io::Result<Vec<_>>>()?;
        let (entry_files, step_files) = outputs.split_at_mut(1 + self.sheets.len());
        for (sheet, output) in self.sheets.iter().zip(&mut entry_files[1..]) {
            output.put(&sheet.head())?;
        }

        let mut census = Census::default();
        let batch = BATCH_PER_THREAD * rayon::current_num_threads() as u64;
        for first in (0..count).step_by(batch as usize) {
            let vectors = self.set.get_all(first..count.min(first + batch), self.check)?;
            let render = |(offset, vector): (usize, &Vector)| {
                self.layouts.iter().try_for_each(|layout| layout.check_constants(vector))?;
                let sheets = self.sheets.iter().map(|it| it.entry(vector, first + offset as u64));
                Ok([jsonl::line(describe(op), vector)].into_iter().chain(sheets).collect())
            };
            let rendered: Vec<Vec<String>> =
                vectors.par_iter().enumerate().map(render).collect::<Result<_, Error>>()?;
            for (vector, entries) in vectors.iter().zip(&rendered) {
                for (output, entry) in entry_files.iter_mut().zip(entries) {
                    output.put(entry)?;
                }
                if let [json, text] = &mut *step_files {
                    self.write_steps(vector, json, text)?;
                }
                census.add(vector);
            }
            progress(first + rendered.len() as u64);
        }

        for (sheet, output) in self.sheets.iter().zip(&mut entry_files[1..]) {
            sheet.tail().try_for_each(|piece| output.put(&piece))?;
        }
        let mut files = outputs.into_iter().map(Output::finish).collect::<io::Result<Vec<_>>>()?;
        for template in &self.templates {
            let mut output = Output::create(folder, &template.name)?;
            template.render(&self.set, &folder.join(jsonl::NAME), &mut output)?;
            files.push(output.finish()?);
        }
        let manifest = self.manifest(&census, files);
        let mut output = Output::create(folder, manifest::NAME)?;
        output.put(&(serde_json::to_string_pretty(&manifest).map_err(io::Error::other)? + "\n"))?;
        output.finish()?;
        Ok(manifest)
    }

    fn write_steps(&self, vector: &Vector, json: &mut Output, text: &mut Output) -> io::Result<()> {
        let Parameters { op, steps, .. } = self.set.parameters;
        let Some((detail, rule)) = steps.zip(describe(op).steps) else { return Ok(()) };
        let index = &vector.values[&Field::Index];
        let mut emit = |Step { product, unit, iteration, value }: Step<'_>| {
            let [null, minus_one] = ["null", "-1"]
                .map(|none| iteration.map_or(none.to_owned(), |count| count.to_string()));
            let value = format!("{value:x}");
            json.put(&format!(
                "{{\"index\":{index},\"product\":{product},\"unit\":\"{unit}\",\"iteration\":{null},\"value\":\"{value}\"}}\n"
            ))?;
            text.put(&format!("{index} {product} {unit} {minus_one} {value}\n"))
        };
        let n = &vector.values[&Field::Modulus];
        rule(&mut Walk::new(&self.set.target, n, detail, &mut emit), &vector.values)
    }

    fn manifest(&self, census: &Census, files: Vec<manifest::File>) -> Manifest {
        let Parameters { op, design, .. } = self.set.parameters;
        let on_design = design.and(describe(op).on_design.as_ref());
        Manifest {
            format_version: manifest::FORMAT,
            generator: self.set.generator,
            tool_version: env!("CARGO_PKG_VERSION").to_owned(),
            parameters: self.set.parameters.clone(),
            r: Hex(power_of_two(self.set.parameters.r_bits)),
            cycle_convention: on_design.map(|it| it.cycle_convention.concat()),
            layouts: self.layouts.clone(),
            templates: self.templates.clone(),
            counts: census.counts(&self.set),
            checked: describe(op).powers.map(|_| Checked::new(self.check)),
            by_num_bigint: census.by_num_bigint,
            corners: census.corners(&self.set),
            algorithms: census.algorithms(&self.set),
            special_reduction: self.set.special_reduction().map(str::to_owned),
            files,
        }
    }
}

/// A file that is hashed as it is written.
struct Output {
    name: String,
    file: BufWriter<fs::File>,
    fingerprint: Fingerprint,
}

impl Output {
    fn create(folder: &Path, name: &str) -> io::Result<Self> {
        let file = BufWriter::with_capacity(1 << 16, fs::File::create(folder.join(name))?);
        Ok(Self { name: name.to_owned(), file, fingerprint: Fingerprint::default() })
    }

    fn put(&mut self, text: &str) -> io::Result<()> {
        self.write_all(text.as_bytes())
    }

    fn finish(self) -> io::Result<manifest::File> {
        self.file.into_inner()?.sync_all()?;
        Ok(self.fingerprint.finish(&self.name))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.fingerprint.add(bytes);
        self.file.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
