//! DSPs and block memories, counted from a design's pieces, against what Yosys 0.23 made of its twin.

use cryptosim_catalog::ecc::Curve;
use cryptosim_catalog::pka::{Purpose, Scheme};
use cryptosim_catalog::{Arch, Choice};
use cryptosim_timing::{Device, Resource};

/// DSPs and block memories, for `settings` such as `depth=3 window=4`.
fn counted(device: &Device, arch: &str, bits: usize, settings: &str) -> [usize; 2] {
    let pairs = settings.split_whitespace().map(|pair| pair.split_once('=').unwrap());
    let choice = Choice::parse(arch.parse::<Arch>().unwrap(), pairs).unwrap().choice;
    // The table's signature engines verify on NIST's curves.
    let verifier = Scheme::new(Purpose::Verify, Curve::named(&format!("P-{bits}")), None).unwrap();
    let engine = choice.build_pka(verifier, None).map(|design| design.program.blocks());
    let pieces = engine.or_else(|_| choice.blocks(bits)).unwrap().pieces;
    [Resource::Dsps, Resource::Brams].map(|kind| {
        pieces.iter().map(|it| device.family.count(it, kind)).sum::<f64>().ceil() as usize
    })
}

#[test]
fn every_design_of_the_shipped_tables_has_the_cells_that_its_pieces_give() {
    for name in ["ecp5-85k", "ice40-up5k", "artix7-100t", "zynqup-zu3eg"] {
        assert_counts_its_table(Device::named(name).unwrap());
    }
}

fn assert_counts_its_table(device: &Device) {
    let table: toml::Table = device.family.table.parse().unwrap();
    let rows = table["block"].as_array().unwrap().iter();
    let totals = Vec::from_iter(rows.filter(|row| row["name"].as_str() == Some("Total")));
    assert!(totals.len() >= 20);
    for row in totals.into_iter().filter(|row| !row["arch"].as_str().unwrap().ends_with("block")) {
        let number = |key: &str| Some(row.get(key)?.as_integer()? as usize);
        let arch = row["arch"].as_str().unwrap();
        let mut settings = row.get("options").and_then(|it| it.as_str()).unwrap_or("").to_owned();
        for (key, name) in
            [("s", "s"), ("units", if arch == "ecc" { "multipliers" } else { "dsps" })]
        {
            settings.extend(number(key).map(|value| format!(" {name}={value}")));
        }
        let found = counted(device, arch, number("bits").unwrap(), &settings);
        assert_eq!(found.map(Some), ["dsps", "brams"].map(number), "{row}");
    }
}

/// None of these is in the table. The manual has more, which were also placed and routed.
#[test]
fn so_have_designs_on_both_sides_of_each_change_of_mapping() {
    for (arch, bits, settings, synthesised) in [
        // A word's last slice of one bit, or of two.
        ("dsp", 256, "dsps=1 s=38 window=2", [9, 9]),
        ("dsp", 256, "dsps=1 s=55 window=2", [9, 10]),
        ("dsp", 256, "dsps=1 s=56 window=2", [16, 10]),
        // A line and a slot of Y outgrow their blocks.
        ("dsp", 4300, "dsps=1 window=2", [1, 6]),
        ("dsp", 4367, "dsps=1 window=2", [1, 9]),
        // The lines leave block RAM.
        ("dsp", 256, "dsps=4 depth=1 window=5", [4, 11]),
        ("dsp", 256, "dsps=5 depth=1 window=5", [5, 3]),
        // A multiplier's memory outgrows two blocks.
        ("ecc", 448, "multipliers=1", [1, 2]),
        ("ecc", 521, "multipliers=1 algorithm=ladder", [1, 2]),
        ("ecc", 608, "multipliers=1 algorithm=ladder", [1, 4]),
    ] {
        assert_eq!(
            counted(Device::usual(), arch, bits, settings),
            synthesised,
            "{arch} {bits} {settings}"
        );
    }
}
