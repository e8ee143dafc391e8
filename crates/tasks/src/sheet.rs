//! One table as Markdown or CSV. Its cells may hold names from users' files.

/// Rows of text under a header.
#[derive(serde::Serialize)]
pub struct Sheet {
    /// `<` or `>` for each column.
    pub alignments: String,
    /// The first is the header.
    pub rows: Vec<Vec<String>>,
}

impl Sheet {
    /// Each column's name follows its alignment.
    pub fn new(columns: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let header = columns.iter().map(|column| column[1..].to_owned()).collect();
        Self {
            alignments: columns.iter().map(|column| &column[..1]).collect(),
            rows: [header].into_iter().chain(rows).collect(),
        }
    }

    /// For a spreadsheet, in which no cell can run as a formula.
    pub fn csv(&self) -> String {
        csv(&self.rows, b',')
    }

    /// As a pipe table, in which no cell can start a link or a tag.
    pub fn markdown(&self) -> String {
        let cell = |text: &String| {
            let plain = escaped(text).replace('\n', " ");
            ['\\', '|', '[']
                .iter()
                .fold(plain, |text, mark| text.replace(*mark, &format!("\\{mark}")))
        };
        let rule =
            self.alignments.chars().map(|it| if it == '>' { "---:" } else { "---" }.to_owned());
        let mut rows: Vec<Vec<String>> =
            self.rows.iter().map(|row| row.iter().map(cell).collect()).collect();
        rows.insert(1, rule.collect());
        rows.iter().map(|row| format!("| {} |", row.join(" | "))).collect::<Vec<_>>().join("\n")
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// A cell that a spreadsheet would run as a formula gets an apostrophe before it.
pub(crate) fn csv(rows: &[Vec<String>], delimiter: u8) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    for row in rows {
        writer
            .write_record(row.iter().map(|cell| {
                let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@'])
                    && cell.parse::<f64>().is_err();
                if is_formula { format!("'{cell}") } else { cell.clone() }
            }))
            .expect("the rows are of one length");
    }
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8_lossy(&bytes).trim_end_matches('\n').to_owned()
}
