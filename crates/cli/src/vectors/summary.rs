//! What a new set holds, for people.

use std::collections::BTreeMap;
use std::path::Path;

use cryptosim_tasks::vectors::Report;
use cryptosim_vectors::layout::Layout;
use cryptosim_vectors::manifest::{Counts, Manifest};
use cryptosim_vectors::{AlgorithmCoverage, Coverage, Parameters};

use crate::layout::{checks, grouped, table, wrapped};

pub(super) fn render(Report { manifest, is_given }: &Report, folder: &Path) -> String {
    let Parameters { op, bits, r_bits, word_bits, seed, count, design, stepped, .. } =
        manifest.parameters;
    let Counts { directed, random, patterned, .. } = manifest.counts;
    let of_random = match patterned {
        0 => String::new(),
        _ => format!(", {} of those with patterned words", grouped(patterned)),
    };
    let plural = if count == 1 { "" } else { "s" };
    let mut heading = format!(
        "{} {op} vector{plural} in {}: {} directed, {} random{of_random}\nK = {bits}, R = 2^{r_bits}, {word_bits}-bit words, generator {}, seed {seed}",
        grouped(count),
        folder.display(),
        grouped(directed),
        grouped(random),
        manifest.generator as u32,
    );
    if let Some(curve) = &manifest.parameters.curve {
        heading += &format!(", on {}", curve.name);
    }
    if let Some(design) = design {
        let mode = if stepped { "step" } else { "fast" };
        heading += &format!(
            "; raw results and cycles of the {} design in {mode} mode",
            design.arch().name()
        );
    }
    if manifest.checked.is_some() {
        heading += &format!("\nAnswers: {}", checks(manifest.by_num_bigint, count));
    }
    let files: Vec<_> = manifest
        .files
        .iter()
        .map(|file| vec![file.name.clone(), format!("{} bytes", grouped(file.bytes))])
        .collect();
    let layouts: String =
        manifest.layouts.iter().map(|layout| format!("\n{}", describe(layout))).collect();
    let parts = [
        Some(heading),
        Some(coverage(manifest, *is_given)).filter(|text| !text.is_empty()),
        algorithms(manifest),
        Some(table("<>", &files)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n") + &layouts
}

fn algorithms(manifest: &Manifest) -> Option<String> {
    manifest.algorithms.first()?;
    let mut rows =
        vec![["Rare events in", "reached", "impossible", "not found"].map(String::from).to_vec()];
    let mut reasons = BTreeMap::<&str, u64>::new();
    for AlgorithmCoverage { algorithm, reached, impossible, not_found } in &manifest.algorithms {
        let counts = [*reached, impossible.values().sum(), *not_found].map(grouped);
        rows.push([format!("  {algorithm}")].into_iter().chain(counts).collect());
        impossible
            .iter()
            .for_each(|(reason, events)| *reasons.entry(reason).or_default() += events);
    }
    let special =
        manifest.special_reduction.iter().map(|name| format!("The modulus is a {name} prime."));
    let reasons = reasons
        .into_iter()
        .map(|(reason, events)| format!("{} impossible, as {reason}", grouped(events)));
    Some(special.chain([table("<>>>", &rows)]).chain(reasons).collect::<Vec<_>>().join("\n"))
}

fn coverage(manifest: &Manifest, is_given: bool) -> String {
    let Coverage { reached, impossible, left_out, not_found } = &manifest.corners;
    let total = reached.len() + impossible.len() + left_out.len() + not_found.len();
    let in_table_order = manifest.generator.tags(manifest.parameters.op).into_iter();
    let counted = in_table_order.filter_map(|name| Some(format!("{name} {}", reached.get(name)?)));
    let mut groups = vec![(
        format!("Corners reached, {} of {total}, with their vectors", reached.len()),
        counted.collect(),
    )];
    let mut by_reason: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (name, reason) in impossible {
        by_reason.entry(reason).or_default().push(name.clone());
    }
    groups.extend(
        by_reason.into_iter().map(|(reason, names)| (format!("Impossible, as {reason}"), names)),
    );
    groups.push(("Left out by the count, the start or the tags".to_owned(), left_out.clone()));
    let lacking = if is_given { "Not among these operands" } else { "Not found at these sizes" };
    groups.push((lacking.to_owned(), not_found.clone()));
    let shown = groups.into_iter().filter(|(_, names)| !names.is_empty());
    shown
        .map(|(title, names)| format!("{title}:\n{}", wrapped(&names)))
        .collect::<Vec<_>>()
        .join("\n")
}

fn describe(layout: &Layout) -> String {
    let sizes = layout.fields.iter().filter(|column| column.bits > 0).map(|column| {
        format!(
            "{} {}",
            column.name,
            if layout.split_bits.is_some() { column.words } else { column.bits }
        )
    });
    let unit = layout.split_bits.map_or("bits".to_owned(), |bits| format!("{bits}-bit words"));
    format!("{}, in {unit}: {}", layout.format, sizes.collect::<Vec<_>>().join(", "))
}
