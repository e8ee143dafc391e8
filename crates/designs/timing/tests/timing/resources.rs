//! Tables that count a chip's resources.

use cryptosim_timing::{Basis, Estimate, Names, OptionName, Size, Table, Usage};

const NAMES: Names<'_> = Names {
    parts: &["dsp"],
    options: &[
        OptionName { name: "depth", words: &[], parts: &["dsp"] },
        OptionName { name: "variant", words: &["plain", "other"], parts: &["dsp"] },
    ],
};

/// One block on a cross of sizes: a series along K, and others through K = 1024.
const CROSS: &str = "\
Name;Bits;S;Units;Options;Each;T_CK (ns);LUTs;DSPs;Capacity DSPs
element;1024;16;2;depth=3;yes;10;200;2;28
element;4096;16;2;depth=3;yes;12;500;2;
element;1024;32;2;depth=3;yes;15;400;8;
element;1024;16;2;Depth = 1;yes;20;100;2;
element;1024;16;8;depth=3;yes;10;800;8;
";

fn at(text: &str, [bits, word_bits, units, depth]: [usize; 4]) -> Estimate {
    let options = &[("depth", depth.to_string()), ("variant", "plain".to_owned())];
    let table = Table::parse(text, "mine", NAMES).unwrap();
    table.estimate(&["dsp"], &[], Size { bits, word_bits, units, options, ..Size::default() })
}

/// The period, the LUTs, the DSPs and the basis.
fn figures(estimate: &Estimate) -> (f64, u64, u64, Basis) {
    let (resources, (_, clock)) = (Usage::of(estimate).resources, estimate.clock().unwrap());
    assert_eq!(estimate.area().unwrap().value, resources.luts.unwrap() as f64);
    (clock.value, resources.luts.unwrap(), resources.dsps.unwrap(), clock.basis)
}

#[test]
fn each_size_changes_the_nearest_row_as_its_series_does() {
    for (size, expected) in [
        ([1024, 16, 2, 1], (20.0, 100, 2, Basis::User)),
        // Half way in doublings, and a third of the way in bits.
        ([2048, 16, 2, 3], (11.0, 300, 2, Basis::Interpolated)),
        ([4096, 32, 4, 1], (36.0, 1000, 16, Basis::Interpolated)),
        // A word that may not fit one multiplier is given four.
        ([1024, 20, 2, 3], (11.61, 250, 8, Basis::Interpolated)),
        ([8192, 16, 2, 3], (13.0, 900, 2, Basis::Extrapolated)),
        ([512, 16, 2, 3], (10.0, 150, 2, Basis::Extrapolated)),
    ] {
        assert_eq!(figures(&at(CROSS, size)), expected, "{size:?}");
    }
}

#[test]
fn a_single_row_grows_with_the_key_and_says_nothing_of_other_options() {
    let row = "name,bits,options,t_ck_ns,luts,dsps\ncore,1024,depth=3 variant=plain,5,100,4";
    assert_eq!(figures(&at(row, [4096, 17, 1, 3])), (5.0, 400, 4, Basis::Extrapolated));
    assert_eq!(at(row, [1024, 17, 1, 2]).blocks, []);
    let ring = "name,s,units,t_ck_ns,luts,dsps\ncore,17,4,5,100,4";
    assert_eq!(figures(&at(ring, [1024, 17, 128, 3])), (5.0, 3200, 128, Basis::Extrapolated));
    assert_eq!(at(ring, [1024, 64, 4, 3]).blocks, []);
    assert_eq!(at(&row.replace("plain", "other"), [1024, 17, 1, 3]).blocks, []);
}

#[test]
fn an_ecp5s_memory_of_luts_grows_by_banks_of_sixteen_words() {
    let text =
        "name,bits,s,luts,tools,device\nmemory,512,64,100,any,Lattice ECP5\nmemory,1024,64,200,,";
    let luts = |text: &str, bits| {
        let size = Size { bits, word_bits: 64, stored_spare_bits: Some(3), ..Size::default() };
        let area =
            Table::parse(text, "mine", NAMES).unwrap().estimate(&[], &[], size).area().unwrap();
        (area.value, area.basis)
    };
    assert_eq!(luts(text, 1021), (100.0, Basis::Interpolated));
    assert_eq!(luts(text, 1022), (200.0, Basis::Interpolated));
    assert_eq!(luts(text, 1024), (200.0, Basis::Synthesised));
    assert_eq!(luts(&text.replace("any", ""), 768), (150.0, Basis::Interpolated));
}

#[test]
fn copies_are_held_to_the_chip() {
    let usage = Usage::of(&at(CROSS, [1024, 16, 2, 3]));
    assert_eq!(usage.clone().times(14).shortages().count(), 0);
    let shortages: Vec<_> = usage.times(15).shortages().map(ToString::to_string).collect();
    assert_eq!(shortages, ["30 DSPs, where the chip has 28"]);
}

#[test]
fn a_total_is_not_counted_twice_and_a_doubtful_row_is_refused() {
    let blocks = "name,t_ck_ns,luts,dsps\nadder,2,100,0\nmultiplier,3,50,4\n";
    let whole = at(&format!("{blocks}Total,3.5,150,4"), [64, 8, 1, 3]);
    assert_eq!(figures(&whole), (3.5, 150, 4, Basis::User));
    for (text, brams) in [
        ("name,luts,brams\nadder,1,\nmemory,2,\nTotal,3,7", 7),
        ("name,brams\nadder,1\nmemory,2\nTotal,3", 3),
        ("name,brams\nadder,0.5\nmemory,1.5", 2),
    ] {
        assert_eq!(Usage::of(&at(text, [64, 8, 1, 3])).resources.brams, Some(brams), "{text}");
    }
    for (text, message) in [
        (format!("{blocks}Total,3,150,40"), "reads as a summary"),
        (blocks.replace("luts", "LUTs (k)"), "has a unit"),
        (CROSS.replace("depth=3", "variant=plian"), "variant=plain|other"),
        (CROSS.replace("depth=3", "depth=3 depth=2"), "each once"),
        (format!("{blocks}Total,3,170,4"), "line 4: \"Total\" reads as a summary"),
        (format!("{blocks}memory,1,\"1,520\",0"), "could be thousands"),
        (format!("{blocks}memory,1,5,-1"), "from 0 to 1e15"),
        (CROSS.replace("depth=3", "dept=3"), "needs options such as depth=3"),
        (CROSS.replace("depth=3", "depth=nan"), "needs options such as depth=3"),
        (CROSS.replace("Depth = 1", "depth=3"), "given twice"),
        (CROSS.replace(";8;depth", ";;depth"), "units in some rows only"),
    ] {
        let refusal = Table::parse(&text, "mine", NAMES).unwrap_err().to_string();
        assert!(refusal.contains(message), "{refusal}");
    }
}
