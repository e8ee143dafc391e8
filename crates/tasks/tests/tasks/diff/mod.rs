//! Comparing waveforms that are declared oddly, cut short or damaged.

mod forms;

use std::fs;
use std::path::PathBuf;

use cryptosim_tasks::Result;
use cryptosim_tasks::diff::{Finding, Request, cycles, execute};
use cryptosim_tasks::run::WatchRequest;
use rayon::prelude::*;
use tempfile::TempDir;

use crate::requests::{design, stored, toy_job, written};
use crate::run::{exponentiation, on};

const TOY: &str = "serial s=8";

/// With the toy job, up to the `last_cycle`.
fn compared(against: PathBuf, last_cycle: Option<u64>) -> Result<cycles::Report> {
    let cycles = last_cycle.map(|last| 0..=last);
    let request =
        Request { against, cycles, design: design(TOY), job: toy_job(), ..Request::default() };
    let Finding::Cycles(report) = execute(&request, &mut ())?.finding else { panic!() };
    Ok(*report)
}

/// Our own waveform of that job.
fn own(name: &str, watch: WatchRequest) -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    let mut request = on(TOY);
    request.job = toy_job();
    request.watch = WatchRequest { wave: Some(folder.path().join(name)), ..watch };
    exponentiation(&request);
    fs::read(folder.path().join(name)).unwrap()
}

#[test]
fn a_right_run_is_not_blamed_wherever_it_is_cut() {
    let (folder, text) = (TempDir::new().unwrap(), own("own.vcd", WatchRequest::default()));
    assert!(compared(written(&folder, "own.vcd", &text), None).unwrap().first_mismatch.is_none());
    (6000..6300).into_par_iter().for_each(|length| {
        let file = written(&folder, &format!("{length}.vcd"), &text[..length]);
        assert!(compared(file, None).is_err_and(|it| !it.is_failed_comparison()), "{length}");
    });
}

#[test]
fn a_damaged_fst_never_aborts() {
    let folder = TempDir::new().unwrap();
    let signals = vec!["p.sum".to_owned(), "p.u".to_owned()];
    let own = own("own.fst", WatchRequest { cycles: Some(0..=1), signals, ..Default::default() });
    let case = |name| fs::read(stored("cases/waves").join(name)).unwrap();
    for (file, bytes) in
        [own, case("nvc-unsigned.fst"), case("ghdl-integer.fst")].iter().enumerate()
    {
        (0..bytes.len()).into_par_iter().for_each(|at| {
            let (name, mut flipped) = (format!("{file}-{at}.fst"), bytes.clone());
            flipped[at] ^= 1 << ((at + file) % 8);
            // A flipped bit may give any verdict, but no panic.
            drop(compared(written(&folder, &name, flipped), Some(1)));
            if at % 7 == 0 {
                assert!(
                    compared(written(&folder, &name, &bytes[..at]), Some(1)).is_err(),
                    "{name} cut"
                );
            }
        });
    }
}
