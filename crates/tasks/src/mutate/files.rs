//! The files that `mutate` writes.

use cryptosim_faults::Mutant;
use cryptosim_gates::Netlist;
use cryptosim_trial::Trial;
use cryptosim_vectors::Vector;

use super::report::by_line;
use crate::test::open_operands;

pub(crate) const COVERAGE_HEAD: &str = "TN:cryptosim_mutants";
pub(crate) const CATCHERS_HEAD: &str = "# These vectors catch mutants that the test does not.";

/// LCOV. A line is hit only if all its `mutants` are caught. Each of the `survivors` is also a branch that is not
/// taken, so that it still shows when the files of several shards are added up.
pub(super) fn coverage(netlist: &Netlist, mutants: &[Mutant], survivors: &[Mutant]) -> String {
    let (lines, surviving) =
        (Vec::from_iter(by_line(netlist, mutants)), by_line(netlist, survivors));
    let mut records = Vec::new();
    for file in lines.chunk_by(|a, b| a.0.file == b.0.file) {
        let (mut hits, mut branches, mut covered, mut taken) = (Vec::new(), Vec::new(), 0, 0);
        for (place, all) in file {
            let (line, left) = (place.line, surviving.get(place).map_or(&[][..], |it| it));
            hits.push(format!("DA:{line},{}", if left.is_empty() { all.len() } else { 0 }));
            branches.push(format!("BRDA:{line},0,0,{}", all.len() - left.len()));
            branches.extend(left.iter().map(|number| format!("BRDA:{line},0,{},0", number + 1)));
            covered += usize::from(left.is_empty());
            taken += usize::from(left.len() < all.len());
        }
        records.push(format!(
            "{COVERAGE_HEAD}\nSF:{}\n{}\nBRF:{}\nBRH:{taken}\n{}\nLF:{}\nLH:{covered}\nend_of_record\n",
            file[0].0.file,
            branches.join("\n"),
            branches.len(),
            hits.join("\n"),
            hits.len()
        ));
    }
    records.concat()
}

/// An operands file of `vectors`.
pub(super) fn catchers(trial: &Trial<'_>, vectors: &[Vector]) -> String {
    let header =
        open_operands(trial, trial.idle()).into_iter().map(|it| it.0.to_string()).collect();
    let rows =
        vectors.iter().map(|it| open_operands(trial, it).into_iter().map(|it| it.1).collect());
    format!(
        "{CATCHERS_HEAD}\n{}\n",
        crate::sheet::csv(&Vec::from_iter([header].into_iter().chain(rows)), b',')
    )
}
