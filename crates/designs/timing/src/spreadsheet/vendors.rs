//! The headings that vendors' reports give our columns.

/// In lower case, in the singular, and with nothing between the words.
const HEADINGS: [(&str, &[&str]); 5] = [
    (
        "name",
        &["instance", "block", "entity", "component", "hierarchy", "blockname", "instancename"],
    ),
    ("luts", &["lut", "lut4", "lut6", "slicelut", "clblut", "totallut", "lookuptable"]),
    (
        "ffs",
        &[
            "ff",
            "dff",
            "flipflop",
            "reg",
            "register",
            "sliceregister",
            "clbregister",
            "totalregister",
            "dedicatedlogicregister",
            "trellisff",
        ],
    ),
    (
        "dsps",
        &["dsp", "dspblock", "dspslice", "dsp48", "dsp48e", "dsp48e1", "dsp48e2", "mult18x18d"],
    ),
    (
        "brams",
        &[
            "bram",
            "blockram",
            "blockramtile",
            "bramtile",
            "blockmemorie",
            "ramblock",
            "bram18k",
            "bram36k",
            "ramb18",
            "ramb36",
            "ebr",
            "dp16kd",
            "m9k",
            "m10k",
            "m20k",
        ],
    ),
];

/// Our column for a vendor's `heading`, which is in lower case.
pub(super) fn column(heading: &str) -> Option<&'static str> {
    let plain = heading.replace(|it: char| !it.is_alphanumeric() && it != '%', "");
    let plain = plain.strip_suffix('s').unwrap_or(&plain);
    HEADINGS.iter().find(|it| it.1.contains(&plain)).map(|it| it.0)
}
