use std::path::Path;

use serde_json::json;
use vxcook_model::{Diagnostic, Place};

use super::document::MAX_BYTES;
use super::*;

const LUA: &str = r#"-- a harbour
local piers = { 1, 0x10, -3, 2.5, 1e2, .5, 0x.8p1 };
--[==[ not ]] closed yet ]==]
return {
  piers = piers; name = 'Caf\195\169 ' .. "\x41\u{e9}\t\z
     !",
  verse = [[
two
lines]],
  [ "odd key" ] = true, gone = nil,
  dense = { [2] = "b", [1] = "a" }, sparse = { [0] = 7, 8 }, none = {},
}
"#;

const JSON: &str = r#"// a harbour
{ "piers": [1, 16, -3, 2.5, 100.0, 0.5, 1,], /* remark */
  "name": "Café A\u00e9\t!", "verse": "two\nlines", "odd key": true,
  "dense": ["a", "b"], "sparse": {"0": 7, "1": 8}, "none": {},
}"#;

fn read(text: impl AsRef<[u8]>) -> Result<Document, Diagnostic> {
    parse(Path::new("data"), text.as_ref())
}

fn fault(text: &str) -> (String, Option<Place>) {
    let error = read(text).unwrap_err();
    assert!(error.hint.is_some() && error.file.is_some());
    (error.message, error.place)
}

#[test]
fn both_syntaxes_give_the_same_data_however_saved() {
    let expected = json!({
        "piers": [1, 16, -3, 2.5, 100, 0.5, 1], "name": "Café Aé\t!", "verse": "two\nlines",
        "odd key": true, "dense": ["a", "b"], "sparse": {"0": 7, "1": 8}, "none": {},
    });
    for text in [LUA, JSON] {
        let marked = format!("\u{feff}{text}");
        let saved: [Vec<u8>; 6] = [
            text.into(),
            marked.clone().into(),
            text.replace('\n', "\r\n").into(),
            // A comment in Latin-1.
            [&text.as_bytes()[..3], b"caf\xe9 ", &text.as_bytes()[3..]].concat(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for bytes in saved {
            assert_eq!(read(bytes).unwrap().root.to_json(), expected);
        }
    }
    assert_eq!(read(r#""\ud83c\udf0a""#).unwrap().root.as_str(), Some("🌊"));
}

#[test]
fn errors_name_the_line_and_the_column_in_characters() {
    let at = |line, column| Some(Place::Text(line, column));
    assert_eq!(
        fault("{\r\n \"é\": 1 2 }"),
        ("expected `,` or `}`, found `2`".into(), at(2, 9))
    );
    assert_eq!(
        fault("return {\n  a = 'x\n}"),
        ("this string is never closed".into(), at(2, 7))
    );
    assert_eq!(
        fault("return { 1, ").0,
        "expected a value, but the file ends here"
    );
    assert_eq!(
        fault("return os.exit()").0,
        "`os` is not a value or a local constant"
    );
    assert_eq!(fault("[1e999]").0, "`1e999` is not a number");
    assert_eq!(fault(" \n").0, "the file is empty");
}

#[test]
fn the_last_of_a_repeated_key_counts_and_is_reported() {
    for text in [
        "return { a = 1, b = 2,\n a = 3 }",
        "{\"a\": 1, \"b\": 2,\n \"a\": 3}",
    ] {
        let document = read(text).unwrap();
        assert_eq!(document.root.to_json(), json!({"a": 3, "b": 2}));
        assert_eq!(document.warnings.len(), 1);
        assert_eq!(document.warnings[0].place, Some(Place::Text(2, 2)));
    }
}

#[test]
fn limits_hold_also_through_locals() {
    assert!(fault(&"[".repeat(100_000)).0.contains("nested"));
    assert!(
        fault(&format!("return {}", "{-(".repeat(100_000)))
            .0
            .contains("nested")
    );
    let grown = |step: &str| format!("local a = 'tide'\n{}return a", step.repeat(100));
    assert!(fault(&grown("local a = {a}\n")).0.contains("nested"));
    assert!(fault(&grown("local a = a .. a\n")).0.contains("values"));
    assert!(
        fault(&grown("local a = {a, a, a, a, a, a, a, a}\n"))
            .0
            .contains("values")
    );
    assert!(
        read(vec![b' '; MAX_BYTES + 1])
            .unwrap_err()
            .message
            .contains("larger")
    );
}

#[test]
fn a_list_and_numeric_keys_are_both_a_numbered_map() {
    for text in ["return { 5, 6 }", "[5, 6]", r#"{"1": 5, "0x2": 6}"#] {
        let mut reader = Reader::new("data");
        let root = reader.parse(text.as_bytes()).unwrap();
        let pairs = reader.numbered(&root, 0..=9_u8);
        let pairs: Vec<_> = pairs
            .iter()
            .map(|(key, item)| (*key, item.as_i64()))
            .collect();
        assert_eq!(pairs, [(1, Some(5)), (2, Some(6))]);
        assert_eq!(reader.finish(), []);
    }
}

#[test]
fn accessors_report_every_fault_in_file_order() {
    let mut reader = Reader::new("data");
    let root = reader
        .parse(br#"{"tiles": [1, 300, "x"], "sied": 1, "_note": 0}"#)
        .unwrap();
    reader.record(&root, &["tiles", "side"]);
    assert_eq!(reader.bytes(root.get("tiles").unwrap()), [1]);
    assert!(reader.required(&root, "side").is_none());
    let messages: Vec<_> = reader
        .finish()
        .into_iter()
        .map(|found| found.message)
        .collect();
    assert_eq!(
        messages,
        [
            "`side` is missing",
            "expected a whole number from 0 to 255, found 300",
            "expected a whole number from 0 to 255, found the string \"x\"",
            "unknown key `sied` is ignored",
        ]
    );
}

#[test]
fn mutated_files_are_read_or_refused_with_a_hint() {
    let mut random = fastrand::Rng::with_seed(7);
    let alphabet = "{}[]()\"'\\-=.,;:/*0xeup\n é\u{0}".as_bytes();
    let mut refused = 0;
    for round in 0..20_000 {
        let mut bytes = [LUA, JSON][round % 2].as_bytes().to_vec();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..bytes.len());
            let byte = alphabet[random.usize(..alphabet.len())];
            match random.u8(..8) {
                0 => bytes.truncate(at + 1),
                1..4 => bytes.insert(at, byte),
                _ => bytes[at] = byte,
            }
        }
        if let Err(error) = read(&bytes) {
            assert!(error.hint.is_some(), "{error:?}");
            refused += 1;
        }
    }
    assert!((1..20_000).contains(&refused));
}
