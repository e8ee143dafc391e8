//! Tables as text: a shipped one for a user to start from, and what synthesis has measured.

use toml::Value;

use crate::row::{LimitedClock, Row};
use crate::spreadsheet::COLUMNS;
use crate::{Resource, Resources, Table};

pub(crate) type Cells = Vec<(&'static str, Value)>;

/// What holds for a whole table, and its rows.
pub(crate) struct Contents {
    pub(crate) head: Cells,
    pub(crate) rows: Vec<Cells>,
}

fn present(cells: impl IntoIterator<Item = (&'static str, Option<Value>)>) -> Cells {
    cells.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

fn number(value: f64) -> Value {
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}

fn list(numbers: impl Iterator<Item = f64>) -> Option<Value> {
    Some(numbers.map(number).collect::<Vec<_>>()).filter(|it| !it.is_empty()).map(Value::from)
}

pub(crate) fn cells(row: &Row) -> Cells {
    let domain = LimitedClock::ALL[1..].iter().find(|it| it.1 == row.domain);
    let place = [
        ("arch", row.arch.as_deref().map(Value::from)),
        ("name", Some(row.name.as_str().into())),
        ("s", row.s.map(Value::from)),
        ("bits", row.bits.map(Value::from)),
        ("units", row.units.map(Value::from)),
        ("options", (!row.options.is_empty()).then(|| row.options.as_str().into())),
        ("t_ck_ns", row.t_ck_ns.map(number)),
        ("area", row.area.filter(|_| row.area != row.luts).map(number)),
    ];
    let counts = Resource::ALL.map(|kind| (kind.key(), row.count(kind).map(number)));
    let rest = [
        ("each", row.each.then_some(true.into())),
        ("domain", domain.map(|it| it.0.into())),
        ("critical", row.critical.as_deref().map(Value::from)),
        ("seeds", list(row.seeds.iter().copied().map(f64::from))),
        ("periods_ns", list(row.periods_ns.iter().copied())),
    ];
    present(place.into_iter().chain(counts).chain(rest))
}

pub(crate) fn capacities(capacity: Resources) -> Cells {
    let count = |kind: Resource| kind.of(capacity).map(|count| number(count as f64));
    present(Resource::ALL.map(|kind| (kind.capacity_key(), count(kind))))
}

impl Contents {
    /// In TOML, under a `comment` whose lines start with `#`.
    pub(crate) fn toml(&self, comment: &str) -> String {
        let pairs = |cells: &Cells| {
            cells.iter().map(|(key, value)| format!("{key} = {value}")).collect::<Vec<_>>()
        };
        let blocks: String =
            self.rows.iter().map(|row| format!("    {{ {} }},\n", pairs(row).join(", "))).collect();
        format!("{comment}\nformat = 1\n{}\n\nblock = [\n{blocks}]", pairs(&self.head).join("\n"))
    }

    /// As rows of cells under a header.
    pub(crate) fn grid(self) -> Vec<Vec<String>> {
        fn plain(value: &Value) -> String {
            match value {
                Value::String(text) => text.clone(),
                Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
                other => other.to_string(),
            }
        }
        let Self { head, mut rows } = self;
        rows.iter_mut().take(1).for_each(|first| first.extend(head.clone()));
        let is_used = |column: &&str| rows.iter().flatten().any(|cell| cell.0 == *column);
        let columns: Vec<&str> = COLUMNS.into_iter().filter(is_used).collect();
        let line = |row: &Cells| {
            let cell = |column: &&str| row.iter().find(|it| it.0 == *column).map(|it| plain(&it.1));
            columns.iter().map(|column| cell(column).unwrap_or_default()).collect()
        };
        let header = columns.iter().map(|&column| column.to_owned()).collect();
        [header].into_iter().chain(rows.iter().map(line)).collect()
    }
}

impl Table {
    fn template(&self, parts: &[&str]) -> Contents {
        let is_system = parts.contains(&"accelerator");
        let mut head = present([
            ("device", Some("My device".into())),
            ("area_unit", Some(self.area_unit.as_str().into())),
            ("capacity", self.capacity.area.filter(|_| is_system).map(number)),
            ("dividers", list(self.dividers.iter().copied().filter(|_| is_system))),
        ]);
        if self.is_itemised {
            head.extend(capacities(self.capacity.resources));
        }
        let rows = self.rows.iter().filter(|row| row.is_of(parts)).map(cells).collect();
        Contents { head, rows }
    }

    /// The rows of these `parts` in TOML.
    pub fn to_toml(&self, parts: &[&str]) -> String {
        self.template(parts).toml(&format!(
            "# Put your figures in the place of those from {}\n\
             # One size of each block is enough. Rows for `engine`, if there are any, are its whole area.\n\
             # With each = true, the area counts once for each processor, multiplier or array.",
            self.source
        ))
    }

    /// The same as rows of cells under a header.
    pub fn to_cells(&self, parts: &[&str]) -> Vec<Vec<String>> {
        self.template(parts).grid()
    }
}
