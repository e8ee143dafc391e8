//! Builds a small word-serial processor, loads a job, steps it and reads its registers.
//!
//! Run it with `cargo run --example step_and_probe`.
#![allow(clippy::print_stdout)]

use cryptosim::{Design, Error, Job, Variant};

fn main() -> Result<(), Error> {
    let design = Design::serial(12, 8, Variant::Saggese)?;
    let job = Job::new(3233u32.into(), 17u32.into(), 65u32.into())?;
    let mut simulation = design.load(&job)?;

    // `product_valid` rises when both units have written a whole product back to U. It is read on
    // every cycle, so it is probed by its index.
    let valid = simulation.signals().iter().position(|signal| signal.path == "product_valid");
    while !simulation.is_done() {
        simulation.step();
        if valid.and_then(|index| simulation.probe(index)) == Some(&[1]) {
            let (z, p) = (simulation.read("z.u")?, simulation.read("p.u")?);
            println!("cycle {:3}: Z = {z:4}, P = {p:4}", simulation.cycle());
        }
    }

    let outcome = simulation.finish()?;
    println!("65^17 mod 3233 = {} in {} cycles", outcome.result, outcome.cycles);
    if let Some((block, period)) = design.timing().clock() {
        println!("{block}: {:.2} ns a cycle ({})", period.value, period.basis);
    }
    Ok(())
}
