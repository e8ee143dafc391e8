//! A table written out, for a user to start from.

use toml::Value;

use crate::Table;
use crate::spreadsheet::COLUMNS;
use crate::table::{Domain, Row};

type Cells = Vec<(&'static str, Value)>;

fn present<const N: usize>(cells: [(&'static str, Option<Value>); N]) -> Cells {
    cells.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

fn number(value: f64) -> Value {
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}

fn cells(row: &Row) -> Cells {
    let domain = Domain::ALL[1..].iter().find(|it| it.1 == row.domain);
    present([
        ("arch", row.arch.as_deref().map(Value::from)),
        ("name", Some(row.name.as_str().into())),
        ("s", row.s.map(Value::from)),
        ("bits", row.bits.map(Value::from)),
        ("t_ck_ns", row.t_ck_ns.map(number)),
        ("area", row.area.map(number)),
        ("each", row.each.then_some(true.into())),
        ("domain", domain.map(|it| it.0.into())),
    ])
}

impl Table {
    fn contents(&self, parts: &[&str]) -> (Cells, Vec<Cells>) {
        let is_system = parts.contains(&"accelerator");
        let head = present([
            ("device", Some("My device".into())),
            ("area_unit", Some(self.area_unit.as_str().into())),
            ("capacity", self.capacity.filter(|_| is_system).map(number)),
            (
                "dividers",
                is_system
                    .then(|| self.dividers.iter().copied().map(number).collect::<Vec<_>>().into()),
            ),
        ]);
        (head, self.rows.iter().filter(|row| row.is_of(parts)).map(cells).collect())
    }

    /// The rows of these `parts` in TOML.
    pub fn to_toml(&self, parts: &[&str]) -> String {
        let (head, rows) = self.contents(parts);
        let pairs = |cells: &Cells| {
            cells.iter().map(|(key, value)| format!("{key} = {value}")).collect::<Vec<_>>()
        };
        let blocks: String =
            rows.iter().map(|row| format!("    {{ {} }},\n", pairs(row).join(", "))).collect();
        format!(
            "# Put your figures in the place of those from {}\n\
             # One size of each block is enough. Rows for `engine`, if there are any, are its whole area.\n\
             # With each = true, the area counts once for each processor, multiplier or array.\n\
             format = 1\n{}\n\nblock = [\n{blocks}]",
            self.source,
            pairs(&head).join("\n")
        )
    }

    /// The same as rows of cells under a header.
    pub fn to_cells(&self, parts: &[&str]) -> Vec<Vec<String>> {
        fn plain(value: &Value) -> String {
            match value {
                Value::String(text) => text.clone(),
                Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
                other => other.to_string(),
            }
        }
        let (head, mut rows) = self.contents(parts);
        rows.iter_mut().take(1).for_each(|first| first.extend(head.clone()));
        let columns = COLUMNS[4..]
            .iter()
            .chain(&COLUMNS[..4])
            .filter(|&column| rows.iter().flatten().any(|cell| cell.0 == *column));
        let line = |row: &Cells| {
            columns
                .clone()
                .map(|column| {
                    row.iter().find(|it| it.0 == *column).map_or(String::new(), |it| plain(&it.1))
                })
                .collect()
        };
        [columns.clone().map(|&it| it.to_owned()).collect()]
            .into_iter()
            .chain(rows.iter().map(line))
            .collect()
    }
}
