//! A log-on with SRP, as in its paper.

use cryptosim_tasks::workload::srp::{Cost, Report, Request, execute};

/// With the host's total.
fn exchange() -> (Report, Cost) {
    let report = execute(&Request::default(), &mut ()).unwrap();
    let host = report.totals.0.iter().find(|(side, _)| side == "host").unwrap().1.clone();
    (report, host)
}

#[test]
fn each_side_loads_the_modulus_once() {
    let (report, host) = exchange();
    let transfers = Vec::from_iter(report.steps.iter().map(|it| it.transfer_cycles));
    assert_eq!(transfers, [99, 66, 99, 66, 66, 66, 66]);
    assert!(host.short_cycles * 5 < host.cycles);
}

#[test]
fn the_papers_split_leaves_the_short_exponentiation_out_of_the_hosts_cycles() {
    let (Report { steps, paper_split, .. }, host) = exchange();
    assert_eq!(steps[5].name, paper_split.in_software);
    assert_eq!(paper_split.host.cycles, host.cycles - steps[5].cost.cycles);
}
