//! Tables that look like one thing and mean another.

use serde_json::{Value, json};

use crate::shell::{Shell, assert_contains, case_file};

const RUN: &str = "run --arch serial --bits 1024 --modulus 3233 --exponent 3 --timing mine.csv";
const BLOCKS: &str = "name,t_ck_ns,area (LUTs),notes\nadder,2.1,140,\nmemories,2.6,410,\n";

fn case(name: &str) -> Vec<u8> {
    case_file(&format!("tables/{name}"))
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
        holding(format!("{blocks}{name},,20800,41600")).refuses(RUN, "name it Available");
    }
    let (_, notes) = holding(format!("{blocks}Available,,1500,41600")).expect(0, RUN);
    assert_contains(&notes, "1,600 LUTs, where the chip has 1,500");
    holding("name,luts,capacity_luts\na,5,10\nAvailable,20,").refuses(RUN, "gives another");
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
    holding(report(990)).refuses(RUN, "line 4: \"rsa\" may include the rows below");
    assert_eq!(figures("name,t_ck_ns,luts\nrsa,4,30\nrsa/a,,10\nrsa/b,,20"), [4.0, 30.0]);
    assert_eq!(figures("name,t_ck_ns,luts\nrsa,4,30\n a,,10\nb,,20"), [4.0, 60.0]);
    holding("name,luts,ffs\nrsa,30,7\na,10,3\nb,20,4").refuses(RUN, "name it Total");
}

#[test]
fn vendors_headings_and_frequencies_are_read() {
    let vivado = "Module,Freq [GHz],Slice LUTs,Slice Registers,DSP48E1,Block RAM Tile\n\
                  core,0.25,1620,1700,4,3";
    for (table, period) in
        [(case("vendor_headings.csv"), 3.1), (case("fmax.csv"), 4.0), (vivado.into(), 4.0)]
    {
        let report = holding(table).json(RUN);
        assert_eq!(report["clock"]["period_ns"], period);
        assert_eq!(report["resources"], json!({"luts": 1620, "ffs": 1700, "dsps": 4, "brams": 3}));
    }
    assert_eq!(figures("name;fmax_mhz;Slices\na;312,500;12"), [3.2, 12.0]);
    holding("name;Fmax (MHz)\na;1.250").refuses(RUN, "could be thousands");
    holding("name,Fmax\na,250").refuses(RUN, "has no known unit");
}

#[test]
fn toml_has_the_same_doubts_and_takes_one_value_for_a_list() {
    let (shell, run) = (Shell::new(), RUN.replace(".csv", ".toml"));
    shell.write("mine.toml", case("fraction_luts.toml"));
    shell.refuses(&run, "line 4: \"1.620\" could be thousands or a fraction");
    shell.write("mine.toml", "capacity_ffs = 41.000\n[block]\nname = 'a'\nffs = 1");
    shell.refuses(&run, "line 1: \"41.000\" could be thousands");
    let area = "dividers = 2\n[block]\nname = 'a'\narea = 1.620\nseeds = 1";
    shell.write("mine.toml", format!("area_unit = 'slices'\n{area}"));
    shell.refuses(&run, "line 5: \"1.620\"");
    shell.write("mine.toml", format!("area_unit = 'mm2'\n{area}"));
    assert_eq!(shell.json(&run)["area"]["value"], 1.62);
}

#[test]
fn a_row_has_only_its_designs_options() {
    let table = "arch,name,options,t_ck_ns\nserial,a,depth=3,2";
    holding(table).refuses(RUN, "has depth, which its design lacks; that is an option of dsp");
}

#[test]
fn control_characters_are_spelled_out_in_reports_and_messages() {
    let (shell, run) = (Shell::new(), RUN.replace(".csv", ".toml"));
    shell.write("mine.toml", "[[block]]\nname = \"a\\u001b[31m\\u009b\"\nt_ck_ns = 3.1");
    assert_contains(&shell.text(&run), r"a\u001b[31m\u009b");
    assert_contains(&shell.text(&format!("{run} --json")), r"a\u001b[31m\u009b");
    assert_eq!(shell.json(&run)["clock"]["limited_by"], "a\x1b[31m\u{9b}");
    shell.refuses("run --arch serial --timing \x1b[2J", r"\u001b[2J");
    let (_, refusal) = shell.expect(2, "run --arch \x1b[2J\u{9b}");
    assert!(refusal.contains("invalid value") && !refusal.contains(['\x1b', '\u{9b}']));
}
