//! Users' technology tables, in TOML and CSV.

use serde_json::Value;

use crate::shell::Shell;

const CLEAN: &str =
    "name,s,t_ck_ns,area,area_unit\nadder,32,2.1,140,LUTs\nadder,128,3.9,1520,LUTs\n";

fn figures(shell: &Shell, flags: &str) -> [Value; 2] {
    let report = shell.json(&format!("run --mode fast {flags}"));
    [report["clock"]["period_ns"].clone(), report["area"]["value"].clone()]
}

#[test]
fn every_template_gives_its_papers_figures_in_both_formats() {
    let shell = Shell::new();
    for (arch, job) in [
        ("serial", ""),
        ("carry-save", ""),
        ("systolic", "--radix 16 --window 2 --arrays 2"),
        ("accelerator", ""),
        ("engine", "--requests 1"),
        ("ecc", "--memory central"),
    ] {
        for format in ["toml", "csv"] {
            shell.write("mine", shell.text(&format!("template --arch {arch} --format {format}")));
            let flags = format!("--arch {arch} {job}");
            assert_eq!(
                figures(&shell, &format!("{flags} --timing mine")),
                figures(&shell, &flags),
                "{arch} {format}"
            );
        }
    }
}

#[test]
fn csv_reads_the_same_however_a_spreadsheet_saved_it() {
    let shell = Shell::new();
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
        shell.write("mine.csv", &text);
        assert_eq!(
            figures(&shell, "--arch serial --s 128 --op encrypt --timing mine.csv"),
            [3.9, 1520.0],
            "{text}"
        );
    }
}

#[test]
fn a_misspelt_key_or_an_unknown_unit_is_refused_with_its_line() {
    let shell = Shell::new();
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
        shell.write("mine.csv", text);
        shell.refuses("run --arch serial --timing mine.csv", message);
    }
    shell.write("mine.toml", "\narea_unit = 'acres'\n[[block]]\nname = 'a'\narea = 1");
    shell.refuses("run --arch serial --timing mine.toml", "line 2: \"acres\" is no unit");
}
