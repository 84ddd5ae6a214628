//! The words that begin a statement, in either letter case.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keyword {
    Instruction,
    /// `db`, `dw` or `dl`, with its width in bytes.
    Data(u8),
    Space,
    Incbin,
    Include,
    Def,
    Redef,
    Purge,
    Shift,
    Break,
    Section,
    EndSection,
    PushSection,
    PopSection,
    RsReset,
    RsSet,
    Charmap,
    NewCharmap,
    SetCharmap,
    PushCharmap,
    PopCharmap,
    Options,
    PushOptions,
    PopOptions,
    Fail,
    /// It moves the next address by an amount that only the linker knows.
    Gap,
    /// It has no effect on the data.
    Ignored,
}

impl Keyword {
    pub fn of(word: &str) -> Option<Self> {
        let mut buffer = [0; 16];
        Some(match lowered(word, &mut buffer) {
            b"adc" | b"add" | b"and" | b"bit" | b"call" | b"ccf" | b"cp" | b"cpl" | b"daa"
            | b"dec" | b"di" | b"ei" | b"halt" | b"inc" | b"jp" | b"jr" | b"ld" | b"ldd"
            | b"ldh" | b"ldhl" | b"ldi" | b"ldio" | b"nop" | b"or" | b"pop" | b"push" | b"res"
            | b"ret" | b"reti" | b"rl" | b"rla" | b"rlc" | b"rlca" | b"rr" | b"rra" | b"rrc"
            | b"rrca" | b"rst" | b"sbc" | b"scf" | b"set" | b"sla" | b"sra" | b"srl" | b"stop"
            | b"sub" | b"swap" | b"xor" => Self::Instruction,
            b"db" => Self::Data(1),
            b"dw" => Self::Data(2),
            b"dl" => Self::Data(4),
            b"ds" => Self::Space,
            b"incbin" => Self::Incbin,
            b"include" => Self::Include,
            b"def" => Self::Def,
            b"redef" => Self::Redef,
            b"purge" => Self::Purge,
            b"shift" => Self::Shift,
            b"break" => Self::Break,
            b"section" => Self::Section,
            b"endsection" => Self::EndSection,
            b"pushs" => Self::PushSection,
            b"pops" => Self::PopSection,
            b"rsreset" => Self::RsReset,
            b"rsset" => Self::RsSet,
            b"charmap" => Self::Charmap,
            b"newcharmap" => Self::NewCharmap,
            b"setcharmap" => Self::SetCharmap,
            b"pushc" => Self::PushCharmap,
            b"popc" => Self::PopCharmap,
            b"opt" => Self::Options,
            b"pusho" => Self::PushOptions,
            b"popo" => Self::PopOptions,
            b"fail" => Self::Fail,
            b"align" | b"union" | b"nextu" | b"endu" | b"load" | b"endl" => Self::Gap,
            b"assert" | b"static_assert" | b"warn" | b"print" | b"println" | b"printt"
            | b"printv" | b"printi" | b"printf" | b"export" | b"global" | b"import" | b"xdef"
            | b"xref" => Self::Ignored,
            _ => return None,
        })
    }
}

/// A word in lower case, or nothing if it is too long to be a keyword.
pub(super) fn lowered<'a>(word: &str, buffer: &'a mut [u8; 16]) -> &'a [u8] {
    let Some(letters) = buffer.get_mut(..word.len()) else {
        return &[];
    };
    letters.copy_from_slice(word.as_bytes());
    letters.make_ascii_lowercase();
    letters
}
