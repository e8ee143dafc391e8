//! Lists typed with spaces.

use crate::shell::Shell;

/// The output of `command`, whose last flag takes `value` as one argument.
fn output(command: &str, value: &str) -> Result<String, String> {
    let output = Shell::new().command(command).arg(value).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn spaces_separate_as_commas_do() {
    const SWEEP: &str = "explore --json --arch serial --crt no";
    for (command, list) in [
        (format!("{SWEEP} --bits 512 --s 64 --cores"), "1 2 4"),
        (format!("{SWEEP} --bits 512 --s"), "32 64 128"),
        (format!("{SWEEP} --s 64 --bits"), "512 1024"),
        (format!("{SWEEP} --bits 512 --variant"), "saggese cilardo"),
        ("run --arch engine --mode fast --bits 512 --requests 2 --mix".into(), "17 3"),
        ("workload certificates --json --replicas 5 --requests 2 --faulty".into(), "1 2"),
    ] {
        let rows = |list: &str| {
            let report = output(&command, list).unwrap();
            report.lines().filter(|line| !line.contains("imulated")).collect::<String>()
        };
        assert_eq!(rows(list), rows(&list.replace(' ', ",")), "{command}");
    }
}

#[test]
fn a_study_takes_such_a_list_too() {
    let shell = Shell::new();
    shell.write(
        "study.toml",
        "arch = 'serial'\nbits = '1 024'\ns = 64\ncrt = 'no'\ncores = '1 2 4'",
    );
    let report = shell.json("explore study.toml");
    let rows = report["rows"].as_array().unwrap();
    assert_eq!(
        rows.iter().map(|row| row["cores"].as_u64().unwrap()).collect::<Vec<_>>(),
        [1, 2, 4]
    );
    assert!(rows.iter().all(|row| row["bits"] == 1024));
}

#[test]
fn several_numbers_are_not_run_together_where_one_is_wanted() {
    assert!(output("run --arch engine --cores", "1 2").unwrap_err().contains("several numbers"));
    assert!(output("explore --max-area", "5000 10000").unwrap_err().contains("not one positive"));
}
