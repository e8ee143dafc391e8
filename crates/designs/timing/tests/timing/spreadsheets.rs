//! Tables as spreadsheets save them, and those that look like one thing and mean another.

use std::path::Path;

use cryptosim_text::decode;
use cryptosim_timing::{Estimate, Names, Size, Table, TableError, Usage};

const CLEAN: &str =
    "name,s,t_ck_ns,area,area_unit\nadder,32,2.1,140,LUTs\nadder,128,3.9,1520,LUTs\n";
const BLOCKS: &str = "name,t_ck_ns,area (LUTs),notes\nadder,2.1,140,\nmemories,2.6,410,\n";

fn case(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/timing/cases").join(name))
        .unwrap()
}

fn estimate(table: impl AsRef<[u8]>, name: &str, word_bits: usize) -> Result<Estimate, TableError> {
    let table =
        Table::parse(&decode(table.as_ref()), name, Names { parts: &["serial"], options: &[] })?;
    Ok(table.estimate(
        &["serial"],
        &[],
        Size { bits: 1024, word_bits, units: 1, ..Size::default() },
    ))
}

/// The period and the area.
fn of(estimate: &Estimate) -> [f64; 2] {
    [estimate.clock().unwrap().1.value, estimate.area().unwrap().value]
}

#[track_caller]
fn csv(table: impl AsRef<[u8]>) -> Estimate {
    estimate(table, "mine.csv", 64).unwrap()
}

#[track_caller]
fn figures(table: impl AsRef<[u8]>) -> [f64; 2] {
    of(&csv(table))
}

#[track_caller]
fn toml_area(table: &str) -> f64 {
    estimate(table, "mine.toml", 64).unwrap().area().unwrap().value
}

#[track_caller]
fn refuses_as(name: &str, table: impl AsRef<[u8]>, message: &str) {
    let refusal = estimate(table, name, 64).err().map(|it| it.to_string());
    assert!(refusal.as_ref().is_some_and(|it| it.contains(message)), "{refusal:?}");
}

#[track_caller]
fn refuses(table: impl AsRef<[u8]>, message: &str) {
    refuses_as("mine.csv", table, message);
}

#[test]
fn csv_reads_the_same_however_a_spreadsheet_saved_it() {
    for text in [
        CLEAN.to_owned(),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', "\t").to_uppercase(),
        format!("\u{feff}Timing, March,,,\r\n,,,,\r\n{}", CLEAN.replace('\n', ",\r\n\r\n")),
        "sep=;\nName;S;T_CK (ps);Area (LUT)\n adder ;32,0;2100;140\n;;;\nadder;128;3900;1.520,00"
            .to_owned(),
        CLEAN.replace("3.9", "\"3,9\""),
        "Notes;name;s;bits;t_ck_ns;area (LUTs)\nask again;;;;;\nfirst try;adder;128;1.024;3,9;1520"
            .to_owned(),
    ] {
        assert_eq!(of(&estimate(&text, "mine.csv", 128).unwrap()), [3.9, 1520.0], "{text}");
    }
}

#[test]
fn a_misspelt_key_or_an_unknown_unit_is_refused_with_its_line() {
    for (text, message) in [
        (
            format!("Title\n{}", CLEAN.replace("area,", "aera,")),
            "line 2: the column \"aera\" is unknown",
        ),
        (CLEAN.replace("_ns", "_fortnights"), "line 1: \"t_ck_fortnights\" has no known unit"),
        (CLEAN.replace("LUTs", "acres"), "line 2: \"acres\" is no unit"),
        (
            CLEAN.replace("\nadder,128", "\n\n\nadder,128").replace("3.9", "3.9 GHz"),
            "line 5: \"3.9 GHz\" is not a number",
        ),
        (CLEAN.replace("1520", "\"1,520\""), "could be thousands or a fraction"),
        (CLEAN.replace("3.9", "3,9"), "line 3"),
        ("adder,32,2.1".to_owned(), "no header row"),
    ] {
        refuses(text, message);
    }
    let toml = "\narea_unit = 'acres'\n[[block]]\nname = 'a'\narea = 1";
    refuses_as("mine.toml", toml, "line 2: \"acres\" is no unit");
}

#[test]
fn a_legacy_code_page_keeps_names_apart_and_units_whole() {
    assert_eq!(figures(case("windows-1251.csv")), [3.9, 660.0]);
    assert_eq!(figures(case("windows-1252.csv")), [2.0, 140.0]);
    assert!(csv(case("windows-1252.csv")).device.unwrap().contains("Gerät"));
}

#[test]
fn a_total_is_no_block() {
    assert_eq!(figures(case("total-row.csv")), [2.6, 550.0]);
    for (rows, expected) in [
        ("TOTAL:,2.6,550", [2.6, 550.0]),
        ("Grand total,4.7,550", [2.6, 550.0]),
        ("Total (LUTs),3,550", [3.0, 550.0]),
        ("Summe,,550", [2.6, 550.0]),
        ("Итого,,550", [2.6, 550.0]),
        (",,550", [2.6, 550.0]),
        ("Subtotal,,550\ncontrol,1,50\nSubtotal,,50\nTotal,,600", [2.6, 600.0]),
        ("sum,1.5,90", [2.6, 640.0]),
        ("sum,1.5,550", [2.6, 1100.0]),
        ("registers,,550", [2.6, 1100.0]),
    ] {
        assert_eq!(figures(format!("{BLOCKS}{rows}")), expected, "{rows}");
    }
    assert_eq!(figures("name,t_ck_ns,area (LUTs)\nadder,2.1,\ntotal,,550"), [2.1, 550.0]);
    assert_eq!(figures("s,name,t_ck_ns,area (LUTs)\n64,a,2,1\n,b,2,4\nTotal,,,5"), [2.0, 5.0]);
    refuses(format!("{BLOCKS}Total,,600"), "line 4: \"Total\" reads as a summary");

    let blocks = "{name='a',area=1},{name='b',area=2},{name='Total',area=3}";
    assert_eq!(toml_area(&format!("area_unit='LUTs'\nblock=[{blocks}]")), 3.0);
}

#[test]
fn a_row_with_two_readings_is_refused_with_its_line() {
    for (name, message) in [
        ("hash-name.csv", "line 2: \"#1 multiplier\" could start a comment or a block"),
        ("open-quote.csv", "line 2: a quote opens here"),
        ("bare-thousands.csv", "line 2: \"1,520\" could be one number or two cells"),
        ("bare-decimal-comma.csv", "line 2: \"2,1\" could be one number or two cells"),
        ("thousands-in-ps.csv", "line 2: \"2,100\" could be thousands or a fraction"),
    ] {
        refuses(case(name), message);
    }
    for (rows, message) in [
        ("a,1,1,\"5 inch\nb,9,9,7 inch\"", "line 4: a quote"),
        ("\"a,1,1,\n\"b\",9,9,", "line 4: a quote"),
        ("# old,\"rows\nb,9,9,", "line 4: a quote"),
        ("\"#a\",9,9,", "line 4: \"#a\" could start"),
        ("a,1,12,520.5", "line 4: \"12,520.5\" could be one"),
        ("a,\"1,250\",1,", "line 4: \"1,250\" could be thousands"),
        ("a,1,14 52,", "line 4: \"14 52\" is not a number"),
    ] {
        refuses(format!("{BLOCKS}{rows}"), message);
    }
    refuses("name,t_ck_ns,area (LUTs),s\na,2.1,1,520,\nb,2,3,", "line 2: \"1,520\"");
    refuses("name;T_CK (ps)\na;2.100", "line 2: \"2.100\" could be thousands");
}

#[test]
fn their_harmless_likenesses_still_read() {
    for rows in [
        "# multiplier,9,1000,",
        "#multiplier,9,1000,",
        "# 2 more to come",
        "a,1,0,2024",
        "a,1,0,\"two\nlines, 3, of notes\"",
        "a,1,0,5\" board",
        "a,1,0,,,",
    ] {
        assert_eq!(figures(format!("{BLOCKS}{rows}\n")), [2.6, 550.0], "{rows}");
    }
    assert_eq!(figures("name,t_ck_ns,area (LUTs),notes\na, 2, 140, 3"), [2.0, 140.0]);
    assert_eq!(figures("name;t_ck_ns;area (LUTs)\na;2,125;1 520"), [2.125, 1520.0]);
    assert_eq!(figures("name,T_CK (ps),area (LUTs)\na,500.000,1"), [0.5, 1.0]);
}

#[test]
fn one_name_in_two_spellings_is_one_block() {
    for other in ["MÉMOIRE", "me\u{301}moire", "mémoire.", "ｍémoire"] {
        let table = format!("name,s,t_ck_ns,area (LUTs)\nmémoire,32,2,100\n{other},128,5,400");
        assert_eq!(figures(table), [3.0, 200.0], "{other}");
    }
}

#[test]
fn a_row_about_the_chip_is_no_block() {
    assert_eq!(figures(case("available_row.csv")), [3.1, 1600.0]);
    let blocks = "Name,T_CK (ns),LUTs,FFs\nu_mul,3.1,1000,200\nu_ctl,2.0,600,100\n";
    for rows in [
        "Total,,1600,300\nAvailable,,20800,41600\nUtilization,,7.69%,0.72%",
        "Used,,1600,300\nDevice capacity,,20800,41600\nUtil%,,7.692,<1",
        "Total available (Artix 7),,20800,41600\nFree,,19200,41300",
        "Remaining,,19200,41300\nAvailable on xc7a35t,,20800,41600",
        "Max,3.1,1000,200\nMin,2.0,600,100",
    ] {
        assert_eq!(figures(format!("{blocks}{rows}")), [3.1, 1600.0], "{rows}");
    }
    for name in ["Remaining", "device interface", "max", "free list", "limit"] {
        assert_eq!(figures(format!("{blocks}{name},,50,5")), [3.1, 1650.0], "{name}");
    }
    for name in ["Device", "xc7a35tcpg236-1", "Budget"] {
        refuses(format!("{blocks}{name},,20800,41600"), "name it Available");
    }
    let usage = Usage::of(&csv(format!("{blocks}Available,,1500,41600")));
    assert_eq!(
        usage.shortages().next().unwrap().to_string(),
        "1,600 LUTs, where the chip has 1,500"
    );
    refuses("name,luts,capacity_luts\na,5,10\nAvailable,20,", "gives another");
}

#[test]
fn a_module_and_its_parts_count_once() {
    let report = |top| {
        format!(
            "+---+---+\n| Instance | Module | Delay (ns) | Total LUTs |\n+---+---+\n\
             | rsa | (top) | 4 | {top} |\n|   (rsa) | (top) | | 100 |\n|   u_mul | mul | 3 | 900 |\n\
             |     u_a | add | | 400 |\n|     u_b | add | | 500 |\n+---+---+\n"
        )
    };
    assert_eq!(figures(report(1000)), [4.0, 1000.0]);
    refuses(report(990), "line 4: \"rsa\" may include the rows below");
    assert_eq!(figures("name,t_ck_ns,luts\nrsa,4,30\nrsa/a,,10\nrsa/b,,20"), [4.0, 30.0]);
    assert_eq!(figures("name,t_ck_ns,luts\nrsa,4,30\n a,,10\nb,,20"), [4.0, 60.0]);
    refuses("name,luts,ffs\nrsa,30,7\na,10,3\nb,20,4", "name it Total");
}

#[test]
fn vendors_headings_and_frequencies_are_read() {
    let vivado = "Module,Freq [GHz],Slice LUTs,Slice Registers,DSP48E1,Block RAM Tile\n\
                  core,0.25,1620,1700,4,3";
    for (table, period) in
        [(case("vendor_headings.csv"), 3.1), (case("fmax.csv"), 4.0), (vivado.into(), 4.0)]
    {
        let counts = Usage::of(&csv(&table)).resources;
        assert_eq!(figures(table)[0], period);
        assert_eq!(
            [counts.luts, counts.ffs, counts.dsps, counts.brams],
            [1620, 1700, 4, 3].map(Some)
        );
    }
    assert_eq!(figures("name;fmax_mhz;Slices\na;312,500;12"), [3.2, 12.0]);
    refuses("name;Fmax (MHz)\na;1.250", "could be thousands");
    refuses("name,Fmax\na,250", "has no known unit");
}

#[test]
fn toml_has_the_same_doubts_and_takes_one_value_for_a_list() {
    let refuses = |table: &[u8], message| refuses_as("mine.toml", table, message);
    refuses(&case("fraction_luts.toml"), "line 4: \"1.620\" could be thousands or a fraction");
    refuses(
        b"capacity_ffs = 41.000\n[block]\nname = 'a'\nffs = 1",
        "line 1: \"41.000\" could be thousands",
    );
    let area = "dividers = 2\n[block]\nname = 'a'\narea = 1.620\nseeds = 1";
    refuses(format!("area_unit = 'slices'\n{area}").as_bytes(), "line 5: \"1.620\"");
    assert_eq!(toml_area(&format!("area_unit = 'mm2'\n{area}")), 1.62);
}
