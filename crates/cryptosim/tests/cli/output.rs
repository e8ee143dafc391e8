//! Sets on disk: the same bytes every time, and whole or not at all.

use std::fs;
use std::path::Path;

use crate::shell::{Shell, assert_contains};

const SMALL: &str = "vectors --op montmul --bits 64 --out out";

/// Never edit these manifests: users hold others like them. Add new ones beside them.
#[test]
fn every_pinned_manifest_regenerates_its_files_on_any_thread_count() {
    let pinned = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/cryptosim/tests/manifests");
    let manifests: Vec<_> =
        fs::read_dir(pinned).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(manifests.len() >= 8);
    for (manifest, threads) in
        manifests.iter().flat_map(|manifest| [(manifest, "1"), (manifest, "5")])
    {
        let shell = Shell::new();
        let mut command = shell.command("vectors --out out --from");
        let output = command.arg(manifest).env("RAYON_NUM_THREADS", threads).output().unwrap();
        assert!(
            output.status.success(),
            "{manifest:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
}

#[test]
fn a_manifest_gives_the_same_folder_unless_it_was_edited() {
    let shell = Shell::new();
    shell.text(&format!(
        "{SMALL} --format csv,readmemh --files in-out --seed 7 --exclude operand-zero"
    ));
    let manifest = shell.read("out/manifest.json");
    shell.write("saved.json", format!("\u{feff}{}", manifest.replace('\n', "\r\n")));
    shell.text("vectors --from saved.json --out again");
    assert_eq!(shell.list("again"), shell.list("out"));
    for name in shell.list("out") {
        assert_eq!(shell.read(&format!("again/{name}")), shell.read(&format!("out/{name}")));
    }

    shell.write("edited.json", manifest.replace("\"seed\": 7", "\"seed\": 8"));
    assert_contains(
        &shell.expect(1, "vectors --from edited.json --out edited").1,
        "differ from the manifest's hashes",
    );
    assert!(!shell.path("edited").exists());
    shell.write("newer.json", manifest.replace("\"generator\": 3", "\"generator\": 99"));
    shell.refuses("vectors --from newer.json --out newer", "upgrade cryptosim");
    shell.refuses("vectors --from saved.json --seed 3 --out other", "cannot be used with");
}

#[test]
fn shards_join_up_to_the_whole_set() {
    let shell = Shell::new();
    let part = |start, count| {
        shell.vectors(&format!(
            "--op modexp --bits 48 --format lines --start {start} --count {count}"
        ));
        ["jsonl", "txt"].map(|extension| shell.read(&format!("vectors/vectors.{extension}")))
    };
    let shards = [part(0, 70), part(70, 300), part(370, 330)];
    assert_eq!(
        [0, 1].map(|file| shards.iter().map(|shard| shard[file].as_str()).collect::<String>()),
        part(0, 700)
    );
}

#[test]
fn force_replaces_only_what_cryptosim_wrote() {
    let shell = Shell::new();
    shell.text(&format!("{SMALL} --format c,csv,vhdl"));
    shell.write("out/notes.txt", "mine");
    shell.write("out/vectors.csv", "edited, so mine too");
    let before = shell.read("out/vectors.jsonl");
    shell.refuses(&format!("{SMALL} --seed 2"), "not empty");

    shell.write("out/vectors.txt", "mine");
    shell.refuses(&format!("{SMALL} --seed 2 --force --format lines"), "vectors.txt is in the way");
    assert_eq!(shell.read("out/vectors.jsonl"), before);

    shell.text(&format!("{SMALL} --seed 2 --force --format c"));
    assert_ne!(shell.read("out/vectors.jsonl"), before);
    assert_eq!(
        shell.list("out"),
        ["manifest.json", "notes.txt", "vectors.csv", "vectors.h", "vectors.jsonl", "vectors.txt"]
    );
}

#[test]
fn a_manifest_cannot_make_force_reach_outside_its_folder() {
    let shell = Shell::new();
    shell.text(&format!("{SMALL} --format c"));
    fs::rename(shell.path("out/vectors.h"), shell.path("vectors.h")).unwrap();
    shell.write(
        "out/manifest.json",
        shell.read("out/manifest.json").replace("vectors.h", "../vectors.h"),
    );
    shell.text(&format!("{SMALL} --force"));
    assert!(shell.path("vectors.h").exists());
}

#[test]
fn the_folder_may_be_new_empty_or_the_present_one_but_not_a_file() {
    let shell = Shell::new();
    shell.text("vectors --op modadd --bits 8 --out .");
    shell.text("vectors --op modadd --bits 8 --out a/b/c/");
    assert_eq!(shell.list("."), ["a", "manifest.json", "vectors.jsonl"]);
    assert_eq!(shell.list("a/b/c"), ["manifest.json", "vectors.jsonl"]);
    shell.refuses("vectors --op modadd --out manifest.json", "not a folder");
    shell.refuses("vectors --op modadd --out manifest.json/inside", "cannot write");
}

#[cfg(unix)]
#[test]
fn running_out_of_space_leaves_things_as_they_were() {
    let shell = Shell::new();
    shell.text(SMALL);
    let before = shell.read("out/vectors.jsonl");
    for folder in ["out --force", "new/deeper"] {
        let limited =
            format!("ulimit -f 40; exec \"$0\" vectors --op modadd --bits 256 --out {folder}");
        let output =
            shell.tool("sh -c").args([&limited, env!("CARGO_BIN_EXE_cryptosim")]).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert_contains(&String::from_utf8_lossy(&output.stderr), "free some space");
    }
    assert_eq!((shell.list("."), shell.list("out").len()), (vec!["out".to_owned()], 2));
    assert_eq!(shell.read("out/vectors.jsonl"), before);
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_nothing() {
    let shell = Shell::new();
    // SIGINT and SIGTERM.
    for signal in [2, 15] {
        shell.interrupt(signal, "vectors --op modexp --count 100000000 --out out");
        assert_eq!(shell.list("."), [""; 0]);
    }
}
