use std::ffi::OsString;
use std::io;
use std::path::Path;

use vxcook_model::Place;

use super::*;
use crate::{DirEntry, File};

/// `main.asm`, and `other.asm` for it to include.
struct Sources<'a>(&'a str, &'a str);

impl Files for Sources<'_> {
    fn read(&self, path: &Path) -> io::Result<File> {
        match path.to_str() {
            Some("main.asm") => Ok(File::new(self.0.as_bytes())),
            Some("other.asm") => Ok(File::new(self.1.as_bytes())),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn list(&self, _: &Path) -> io::Result<Vec<DirEntry>> {
        Ok(Vec::new())
    }

    fn var(&self, _: &str) -> Option<OsString> {
        None
    }
}

const SECTION: &str = "SECTION \"Test\", ROM0\n";
const OTHER: &str = "db 42\n";

fn program(text: &str) -> Result<Program, Diagnostic> {
    let build = Build {
        defines: vec![("_RED".into(), "1".into())],
        precision: None,
        files: vec!["main.asm".into()],
    };
    assemble(
        &Sources(&[SECTION, text].concat(), OTHER),
        Path::new(""),
        &build,
    )
}

/// What a linker would make of a program that has only numbers and strings.
fn bytes(text: &str) -> Vec<u8> {
    let program = program(text).unwrap();
    assert_eq!(program.faults().next(), None, "{text}");
    let mut bytes = Vec::new();
    for item in program.items() {
        match &item.kind {
            Kind::Datum(Datum {
                width,
                value: Value::Number(number),
                ..
            }) => bytes.extend(&number.to_le_bytes()[..usize::from(*width)]),
            Kind::Text(text, charmap) => bytes.extend(
                program.charmaps[*charmap as usize]
                    .codes(text)
                    .map(|code| code as u8),
            ),
            Kind::Label(_) | Kind::Gap => {}
            other => panic!("{other:?} in {text}"),
        }
    }
    bytes
}

/// Today's syntax, with the bytes that `rgbasm` makes of it.
const TODAY: &[(&str, &[u8])] = &[
    (
        "db 10, $1F, %101, &17, 0x10, 0b11, 0o7, 1_0, -1",
        &[10, 31, 5, 15, 16, 3, 7, 10, 255],
    ),
    (
        "dw `01230123, $1234\ndl 1.5, 0.25q4",
        &[0x55, 0x33, 0x34, 0x12, 0, 0x80, 1, 0, 4, 0, 0, 0],
    ),
    (
        "db 1 + 2 * 3, 1 + 2 << 3, 4 + 1 & 6, 1 | 2 << 2, (1 << 3) | 4, 7 % 10, 7 & 1",
        &[7, 17, 4, 9, 12, 7, 1],
    ),
    (
        "db -7 / 2, -7 % 2, 7 % -2, 2 ** 3 ** 2 >> 8, -2 ** 2, -8 >> 1, -8 >>> 28",
        &[252, 1, 255, 2, 252, 252, 15],
    ),
    (
        "db !0, !5, ~0, 1 < 2 == 1, 1 || 0 && 0, 3 != 3, 2 >= 2",
        &[1, 0, 255, 1, 1, 0, 1],
    ),
    (
        "db HIGH($1234), LOW($1234), BITWIDTH(5), TZCOUNT(8), DEF(_RED), DEF(_BLUE), ISCONST(1)",
        &[0x12, 0x34, 3, 3, 1, 0, 1],
    ),
    (
        "db MUL(1.5, 4.0) >> 16, DIV(9.0, 2.0) >> 15, ROUND(2.5) >> 16, SIN(0.25) >> 16, POW(2.0, 3.0) >> 16",
        &[6, 9, 3, 1, 8],
    ),
    (
        "db STRLEN(\"né\"), STRFIND(\"abcb\", \"b\"), STRRFIND(\"abcb\", \"b\"), STRCMP(\"a\", \"b\"), \"a\" === \"a\"",
        &[2, 1, 3, 255, 1],
    ),
    (
        "db STRUPR(\"a\") ++ STRSLICE(\"bcd\", 1, -1), STRRPL(\"xyx\", \"x\", \"z\"), STRFMT(\"%02x%s%%\", 10, \"!\")",
        b"Aczyz0a!%",
    ),
    (
        "db \"a;b\", \"\\\"\\{\", #\"\\{\", \"\"\"x\n\"y\"\"\" ; \"",
        b"a;b\"{\\{x\n\"y",
    ),
    (
        "charmap \"a\", 1\ncharmap \"ab\", 2\ncharmap \"<X>\", 3, 4\ndb \"aab<X>\", 'a' + 1, CHARLEN(\"ab<X>\")",
        &[1, 2, 3, 4, 2, 2],
    ),
    (
        "charmap \"a\", 1\npushc\nnewcharmap other, main\ncharmap \"a\", 2\ndb \"a\"\npopc\ndb \"a\"",
        &[2, 1],
    ),
    (
        "DEF a1 EQU 2\nDEF v = a1\nDEF v *= 3\nREDEF a1 EQU 1\nDEF s EQUS \"v + a1\"\ndb s * 2",
        &[8],
    ),
    (
        "DEF n = 11\nDEF x{d:n} EQU 7\ndb x11, \"{n} {d:n} {#04x:n} {+d:n}\"",
        b"\x07$B 11 $00b +11",
    ),
    ("rsset 2\nDEF p RB 3\nDEF q RW\ndb p, q, _RS", &[2, 5, 7]),
    ("DEF gone EQU 1\nPURGE gone\ndb DEF(gone)", &[0]),
    (
        "db 1, \\ ; more\n\t2, /* no\n */ 3,\ndb 4 :: db 5",
        &[1, 2, 3, 4, 5],
    ),
    (
        "IF 0\n IF nonsense(\n ENDC\nELIF DEF(_RED)\n db 1\nELIF also nonsense\nELSE\n db 2\nENDC",
        &[1],
    ),
    (
        "REPT 2\n FOR i, 5, 0, -2\n  db i\n ENDR\nENDR\nFOR j, 9\n IF j == 2\n  BREAK\n ENDC\nENDR\ndb i, j",
        &[5, 3, 1, 5, 3, 1, 255, 2],
    ),
    (
        "MACRO m\n db _NARG, \\1 * 2, \\<-1>\n SHIFT\n db \\#, \\<_NARG>\nENDM\n m 1 + 1, STRFIND(\"a,b\", \"b\"), 9",
        &[3, 3, 9, 2, 9, 9],
    ),
    (
        "MACRO say\n db \"\\1\", \\2\nENDM\n say a\\,b, \"c,d\"",
        b"a,bc,d",
    ),
    (
        "MACRO down\n IF \\1\n  db \\1\n  down (\\1) - 1\n ENDC\nENDM\n down 3",
        &[3, 2, 1],
    ),
    (
        "MACRO counted\n db n\\@ | $80, n\\@\n DEF n\\@ = \\1\nENDM\n counted 1\n counted 2",
        &[0x81, 1, 0x82, 2],
    ),
    (
        "Table:\n.first db 0, 0\n.end:\ndb .end - .first, Table.end - Table, Later - Table\nLater: ds 3, 7, 8",
        &[0, 0, 2, 2, 5, 7, 8, 7],
    ),
    (
        "Start:\ndb 1\nIF @ - Start == 1\n db 2\nENDC\nDEF both EQUS \"db 3\\n db\"\n both 4",
        &[1, 2, 3, 4],
    ),
    (
        "pusho b.X, g.oOX\ndb %..X.X, LOW(`.oOX)\npopo\ndb %11",
        &[5, 5, 3],
    ),
    (
        "Top:\n.sub\ndb \"{.} {..} {__SCOPE__}\", STRLEN(#.)\ndb .. - @",
        b"Top Top.sub ..\x03\xf1",
    ),
    (
        "db 1\nINCLUDE \"other.asm\"\nASSERT 1, \"{d:_RS}\"\nDB 2",
        &[1, 42, 2],
    ),
];

#[test]
fn todays_syntax_gives_rgbasms_bytes() {
    for (text, expected) in TODAY {
        assert_eq!(bytes(text), *expected, "{text}");
        assert_eq!(bytes(&text.replace('\n', "\r\n")), *expected, "{text}");
    }
}

#[test]
#[ignore = "needs RGBDS 1.0"]
fn those_are_rgbasms_bytes() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("other.asm"), OTHER).unwrap();
    for (text, expected) in TODAY {
        std::fs::write(
            folder.path().join("main.asm"),
            [SECTION, text, "\n"].concat(),
        )
        .unwrap();
        for command in [
            "rgbasm -D _RED -o main.o main.asm",
            "rgblink -x -o main.gb main.o",
        ] {
            let (program, arguments) = command.split_once(' ').unwrap();
            let mut command = std::process::Command::new(program);
            let status = command
                .args(arguments.split(' '))
                .current_dir(&folder)
                .status();
            assert!(status.unwrap().success(), "{text}");
        }
        assert_eq!(
            std::fs::read(folder.path().join("main.gb")).unwrap(),
            *expected,
            "{text}"
        );
    }
}

#[test]
fn the_syntax_of_old_versions_is_read_too() {
    let cases: [(&str, &[u8]); 5] = [
        (
            "pair: MACRO\n\tdb \\1, \\2\n\tENDM\nA_1 EQU 1\nb_2 SET 2\nb_2 = b_2 + 1\n\tpair A_1, b_2",
            &[1, 3],
        ),
        ("say EQUS \"db 0,\"\n\tsay \"a\"", b"\0a"),
        (
            "count EQUS \"count_1\"\n\tdb count\ncount = 0\ncount = count + 2\n\tPURGE count",
            &[2],
        ),
        ("Bare\n\tdb 1\nAlsoBare db AlsoBare - Bare", &[1, 1]),
        (
            "\tdb STRSUB(\"abc\", 2, 1), STRIN(\"abc\", \"c\"), \"a\" + 1",
            b"b\x03b",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(bytes(text), expected, "{text}");
    }
}

#[test]
fn a_number_remembers_its_constant_and_an_address_its_label() {
    let text = "DEF FLAG EQU $40\nDEF TOWN EQU 3\nDEF here = TOWN\nRow:\ndb here, FLAG | LATER, TOWN + 1\n\
        PUSHS\nSECTION \"Aside\", ROM0\ndb 9\nPOPS\ndw Target\nDEF LATER EQU 2\nTarget: INCBIN \"a.bin\", 4, 2";
    let program = program(text).unwrap();
    let mut row = program.table(&["Row"]).unwrap();
    let named = [(); 3].map(|()| row.named_byte("").unwrap());
    assert_eq!(named, [(3, Some("TOWN")), (0x42, Some("LATER")), (4, None)]);
    let Some(Kind::Binary(binary)) = row.pointer("").unwrap().1.item() else {
        panic!()
    };
    assert_eq!(
        (binary.path.to_str(), binary.part(b"abcdefgh", 1)),
        (Some("a.bin"), &b"ef"[..])
    );
}

#[test]
fn a_bad_line_is_one_fault_for_whoever_reads_it() {
    let pair = "MACRO pair\n db \\1\n db \\2\n db \\2\nENDM\nDEF WIDTH EQU 2\nTable:\n";
    let cases = [
        (" piar 1, 2", "unknown macro `piar`", "did you mean `pair`?"),
        (" pair 1", "`pair` has too few arguments", "argument 2"),
        (" db 1 2", "expected a comma or an operator, found `2`", ""),
        (" db 1 / 0", "divides by zero", ""),
        (" db \"open", "never closed", ""),
        (
            "DEF w EQU WIDHT * 2\n db w, w",
            "unknown name `WIDHT`",
            "did you mean `WIDTH`?",
        ),
        ("IF WIDHT\n db 1\nENDC", "unknown name `WIDHT`", ""),
        (
            "INCLUDE \"../secret.asm\"",
            "not a path inside the tree",
            "",
        ),
        ("INCLUDE \"lost.asm\"", "cannot read lost.asm", ""),
        ("FAIL \"no\"", "refuses this line: no", ""),
        ("ENDC", "this has no `IF`", ""),
    ];
    for (line, message, hint) in cases {
        let program = program(&format!("{pair}{line}\nSound: db 7")).unwrap();
        let mut table = program.table(&["Table"]).unwrap();
        let error = std::iter::repeat_with(|| table.byte(""))
            .find_map(Result::err)
            .unwrap();
        assert_eq!(program.faults().collect::<Vec<_>>(), [&error], "{line}");
        assert!(
            error.message.contains(message) && error.hint.as_ref().unwrap().contains(hint),
            "{error:?}"
        );
        assert_eq!(error.place, Some(Place::Text(9, 1)), "{line}");
        assert_eq!(program.table(&["Sound"]).unwrap().byte(""), Ok(7));
    }
}

#[test]
fn what_spoils_the_rest_or_has_no_end_is_refused() {
    let doubled = format!(
        "DEF s EQUS \"x\"\n{}",
        "REDEF s EQUS \"{s}{s}\"\n".repeat(20)
    );
    let cases = [
        ("MACRO open\n db 1", "never closed"),
        ("IF 0\n db 1", "never closed"),
        ("REPT 2\n db 1", "never closed"),
        ("/* db 1", "never closed"),
        ("<<<<<<< HEAD", "merge conflict"),
        ("MACRO again\n again\nENDM\n again", "nests more than 64"),
        ("DEF s EQUS \"s\"\n db s", "nests more than 64"),
        ("DEF s EQUS \"s\"\n s", "nests more than 64"),
        ("INCLUDE \"main.asm\"", "nests more than 64"),
        (&format!("db {}1", "(".repeat(5000)), "nests more than 64"),
        (&format!("db {}1", "-".repeat(5000)), "nests more than 64"),
        (&doubled, "over 64 KiB"),
        ("REPT $7fffffff\nENDR", "more than 128 MiB"),
        ("REPT $7fffffff\n ds 256\nENDR", "more than 2000000 data"),
    ];
    for (text, message) in cases {
        let error = program(text).unwrap_err();
        assert!(error.message.contains(message), "{text:.40}: {error:?}");
        assert_eq!(error.file.as_deref(), Some(Path::new("main.asm")));
    }
}

#[test]
fn damaged_assembly_never_panics() {
    let mut random = fastrand::Rng::with_seed(5);
    let junk: Vec<&str> = "\\ { } \" ' ( ) , é \n :: # . @ -2147483648 \\< \\# \"\"\" % $ ` 0"
        .split(' ')
        .collect();
    let mut faulty = 0;
    for _ in 0..4000 {
        let mut letters: Vec<String> = TODAY[random.usize(..TODAY.len())]
            .0
            .chars()
            .map(String::from)
            .collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..letters.len());
            letters[at] = junk[random.usize(..junk.len())].into();
        }
        let text = letters.concat();
        // A loop of two thousand million turns is refused too, but slowly.
        if !(text.contains("2147483648") && text.contains("ENDR")) {
            faulty +=
                usize::from(!program(&text).is_ok_and(|program| program.faults().next().is_none()));
        }
    }
    assert!((2000..4000).contains(&faulty), "{faulty}");
}
