//! The forms that a results file takes, and how to tell them apart.

mod bare;
mod json;
mod log;
mod table;

use std::fs::File;
use std::io::Seek;

use self::table::Header;
use super::collector::{Collector, Preference};
use super::error::Result;
use super::lines::{Comments, Lines, trim};
use super::row::{Cell, Indices, Naming};

/// How Questa and Riviera start lines of their own.
const TRANSCRIPT_MARKS: [&str; 5] = ["# vsim", "# Loading ", "# ** ", "# run", "# KERNEL:"];

/// A form in which the values have a name. Any other file is bare numbers.
enum Form {
    /// `result = VALUE` among other lines.
    Log(Preference),
    /// Columns under a header.
    Table(Header),
    /// An object a line.
    JsonLines,
}

/// Reads the whole file into `collector`. Also gives what messages call its values.
pub(super) fn read(
    mut file: &File,
    collector: &mut Collector<'_>,
) -> Result<(Indices, &'static str)> {
    let mut text = || file.rewind().and_then(|()| cryptosim_text::reader(file));
    let sought = collector.sought;
    if !sought.is_bare() && json::is_document(text()?)? {
        return json::read_document(text()?, collector).map(|()| (Indices::Binding, "values"));
    }
    let comments =
        |is_transcript| Comments::new(is_transcript, [sought.outputs[0].bits, sought.word_bits()]);
    let mut look =
        |is_transcript| Survey::new(Lines::new(text()?, comments(is_transcript)), collector);
    let (mut survey, mut is_transcript) = (look(false)?, false);
    if survey.form.is_none() && !survey.has_bare_values && survey.has_hashes {
        let transcript = look(true)?;
        // Bare numbers after # are comments, unless a simulator is seen to write so.
        if transcript.form.is_some() || survey.has_transcript_marks {
            (survey, is_transcript) = (transcript, true);
        }
    }
    let lines = Lines::new(text()?, comments(is_transcript));
    let what = if matches!(survey.form, Some(Form::Table(_))) { "columns" } else { "values" };
    match survey.form {
        None => bare::read(lines, collector)?,
        Some(Form::Log(choice)) => return Ok((log::read(lines, choice, collector)?, what)),
        Some(Form::JsonLines) => json::read_lines(lines, collector)?,
        Some(Form::Table(header)) => table::read(lines, &header, collector)?,
    }
    Ok((Indices::Binding, what))
}

/// A first look at a file, which ends as soon as its form is certain.
#[derive(Default)]
struct Survey {
    /// `None` if nothing has the sought name.
    form: Option<Form>,
    has_bare_values: bool,
    has_hashes: bool,
    has_transcript_marks: bool,
}

impl Survey {
    fn new(mut lines: Lines<'_>, collector: &mut Collector<'_>) -> Result<Self> {
        let (mut survey, is_bare) = (Self::default(), collector.sought.is_bare());
        let mut best: Option<Preference> = None;
        // A line of prose can look like a header; the row below tells.
        let (mut first_header, mut last_header) = (None::<Header>, None::<Header>);
        while let Some(whole) = lines.next()? {
            survey.has_hashes |= whole.starts_with('#');
            survey.has_transcript_marks |= TRANSCRIPT_MARKS.iter().any(|it| whole.starts_with(it));
            let untrimmed = lines.comments.unmarked(&whole);
            let unmarked = trim(untrimmed);
            let is_open = lines.comments.is_open();
            if best.is_none() && !is_bare && !is_open {
                if json::names_answer(unmarked, collector) {
                    return Ok(Self { form: Some(Form::JsonLines), ..survey });
                }
                if let Some(header) = last_header.take_if(|it| it.heads(untrimmed)) {
                    return Ok(Self { form: Some(Form::Table(header)), ..survey });
                }
            }
            let line = lines.comments.split(&whole, lines.number);
            survey.has_bare_values |= line.is_bare;
            let is_comment =
                line.text.is_empty() && !unmarked.starts_with("#,") && !unmarked.starts_with("#;");
            if is_bare || is_comment || line.is_bare && !collector.labels.is_chosen {
                continue;
            }
            let text = log::prose(&line, collector);
            let row = collector.prose(&text, line.number);
            let is_value = |cell: &&Cell<'_>| match cell.naming {
                Naming::Assigned => cell.digits().is_some(),
                Naming::Adjacent => {
                    collector.skipped.is_sized(cell)
                        || collector.labels.is_chosen && cell.digits().is_some()
                }
            };
            let choices =
                row.cells.iter().filter(is_value).filter_map(|cell| {
                    Some(Preference { naming: cell.naming, rank: cell.rank()? })
                });
            best = choices.chain(best).min();
            if best.is_some_and(Preference::is_unbeatable) {
                break;
            }
            if best.is_none() && line.text.contains(char::is_alphanumeric)
                || is_comment != line.text.is_empty()
            {
                let text = if is_open { &line.text } else { untrimmed };
                last_header = Header::parse(text, line.number, collector);
                if first_header.is_none() {
                    first_header = last_header.clone().filter(Header::is_delimited);
                }
            }
        }
        Ok(Self { form: best.map(Form::Log).or(first_header.map(Form::Table)), ..survey })
    }
}
