//! The rows of a CSV file, each with its place and its spelling.

pub(super) struct Record<'a> {
    pub(super) line: usize,
    pub(super) cells: Vec<String>,
    /// The white space before each cell's text, by which reports show a hierarchy.
    pub(super) indents: Vec<usize>,
    /// As it stands in the file, quotes and all.
    pub(super) text: &'a str,
}

/// With `quoting` off, every line is a record.
pub(super) fn records(
    text: &str,
    delimiter: u8,
    quoting: bool,
) -> impl Iterator<Item = Record<'_>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .quoting(quoting)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    std::iter::from_fn(move || {
        let start = reader.position().clone();
        // Text in memory, in rows of any length, gives no errors.
        reader.read_record(&mut record).ok().filter(|&is_read| is_read)?;
        let spanned = &text[start.byte() as usize..reader.position().byte() as usize];
        let own = spanned.trim_start_matches('\n');
        Some(Record {
            line: start.line() as usize + spanned.len() - own.len(),
            cells: record.iter().map(|cell| cell.trim().trim_matches('"').to_owned()).collect(),
            indents: record.iter().map(|cell| cell.len() - cell.trim_start().len()).collect(),
            text: own.trim_end(),
        })
    })
}
