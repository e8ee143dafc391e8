//! Tables that look like one thing and mean another.

use std::path::Path;

use serde_json::Value;

use crate::shell::{Shell, assert_contains};

const RUN: &str = "run --arch serial --bits 1024 --modulus 3233 --exponent 3 --timing mine.csv";
const BLOCKS: &str = "name,t_ck_ns,area (LUTs),notes\nadder,2.1,140,\nmemories,2.6,410,\n";

fn case(name: &str) -> Vec<u8> {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/cryptosim/tests/cases/tables");
    std::fs::read(cases.join(name)).unwrap()
}

fn holding(table: impl AsRef<[u8]>) -> Shell {
    let shell = Shell::new();
    shell.write("mine.csv", table);
    shell
}

/// The period and the area.
#[track_caller]
fn figures(table: impl AsRef<[u8]>) -> [Value; 2] {
    let report = holding(table).json(RUN);
    [report["clock"]["period_ns"].clone(), report["area"]["value"].clone()]
}

#[test]
fn a_legacy_code_page_keeps_names_apart_and_units_whole() {
    assert_eq!(figures(case("windows-1251.csv")), [3.9, 660.0]);
    assert_eq!(figures(case("windows-1252.csv")), [2.0, 140.0]);
    assert_contains(&holding(case("windows-1252.csv")).text(RUN), "Gerät");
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
    holding(format!("{BLOCKS}Total,,600")).refuses(RUN, "line 4: \"Total\" reads as a summary");

    let shell = Shell::new();
    let blocks = "{name='a',area=1},{name='b',area=2},{name='Total',area=3}";
    shell.write("mine.toml", format!("area_unit='LUTs'\nblock=[{blocks}]"));
    assert_eq!(shell.json(&RUN.replace(".csv", ".toml"))["area"]["value"], 3.0);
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
        holding(case(name)).refuses(RUN, message);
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
        holding(format!("{BLOCKS}{rows}")).refuses(RUN, message);
    }
    holding("name,t_ck_ns,area (LUTs),s\na,2.1,1,520,\nb,2,3,").refuses(RUN, "line 2: \"1,520\"");
    holding("name;T_CK (ps)\na;2.100").refuses(RUN, "line 2: \"2.100\" could be thousands");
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
