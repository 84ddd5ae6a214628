//! `voxelmon.ini`: what the PSP program plays, and how. It lies beside the EBOOT.
//!
//! It is also how a watcher reaches a running game. A pak that is being played cannot be replaced
//! on every system, so each cook gets a new file, and this small one says which.

use alloc::format;
use alloc::string::String;
use core::fmt;

/// The settings of one launch. They display as their own file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Launch {
    /// The pak's file.
    pub pak: String,
    /// The map to start on, instead of the pak's own start.
    pub start: Option<String>,
    /// Whether to keep reading this file, and follow it.
    pub watch: bool,
    /// Lines to show over the game, such as a cook's errors.
    pub message: Option<String>,
    /// A tape to play instead of the pad.
    pub tape: Option<String>,
    /// Whether to write down what happens, and save frames.
    pub report: bool,
}

impl Default for Launch {
    fn default() -> Self {
        Self {
            pak: Self::DEFAULT_PAK.into(),
            start: None,
            watch: false,
            message: None,
            tape: None,
            report: false,
        }
    }
}

impl Launch {
    /// The file's name.
    pub const FILE_NAME: &str = "voxelmon.ini";
    /// The largest file that is read.
    pub const MAX_BYTES: usize = 16 << 10;
    /// The pak that is played unless the file names another.
    pub const DEFAULT_PAK: &str = "voxelmon.vxpak";

    /// Reads `key = value` lines. The error names the file, the line and the remedy.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let mut launch = Self::default();
        for (number, line) in (1..).zip(decode(bytes).trim_start_matches('\u{feff}').lines()) {
            let line = line.trim();
            if !line.is_empty() && !line.starts_with(['#', ';']) {
                launch
                    .set(line)
                    .map_err(|why| format!("{}, line {number}: {why}", Self::FILE_NAME))?;
            }
        }
        Ok(launch)
    }

    fn set(&mut self, line: &str) -> Result<(), String> {
        let (key, value) = line.split_once('=').ok_or("write it as key = value")?;
        let (key, value) = (key.trim().to_lowercase(), value.trim());
        let name = || Some(String::from(value.trim_matches('"'))).filter(|it| !it.is_empty());
        let switch = || match &*value.to_lowercase() {
            "on" | "true" | "yes" | "1" => Ok(true),
            "off" | "false" | "no" | "0" => Ok(false),
            _ => Err(format!("set {key} to on or off")),
        };
        match &*key {
            "pak" => self.pak = name().ok_or("give the pak's file name")?,
            "start" => self.start = name(),
            "tape" => self.tape = name(),
            "watch" => self.watch = switch()?,
            "report" => self.report = switch()?,
            "message" => match &mut self.message {
                Some(message) => message.extend(["\n", value]),
                None => self.message = Some(value.into()),
            },
            _ => {
                return Err(format!(
                    "there is no setting {key}; use pak, start, watch, message, tape or report"
                ));
            }
        }
        Ok(())
    }
}

impl fmt::Display for Launch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let settings = [
            ("pak", Some(self.pak.as_str())),
            ("start", self.start.as_deref()),
            ("tape", self.tape.as_deref()),
            ("watch", self.watch.then_some("on")),
            ("report", self.report.then_some("on")),
            ("message", self.message.as_deref()),
        ];
        for (key, value) in settings {
            // Every line repeats its key, so no value can pass for another setting.
            for line in value.into_iter().flat_map(str::lines) {
                writeln!(f, "{key} = {line}")?;
            }
        }
        Ok(())
    }
}

/// Text in any encoding that Notepad saves.
fn decode(bytes: &[u8]) -> String {
    let unit = match bytes {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return String::from_utf8_lossy(bytes).into_owned(),
    };
    char::decode_utf16(bytes.as_chunks().0.iter().map(|&pair| unit(pair)))
        .map(|char| char.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;
    use alloc::vec::Vec;

    use super::*;

    #[test]
    fn reads_what_it_writes() {
        let launch = Launch {
            pak: "live.vxpak".into(),
            start: Some("TOWN".into()),
            watch: true,
            message: Some("error: no\npak = other".into()),
            tape: Some("a.tape".into()),
            report: true,
        };
        assert_eq!(Launch::parse(launch.to_string().as_bytes()), Ok(launch));
        assert_eq!(Launch::parse(b""), Ok(Launch::default()));
    }

    #[test]
    fn reads_what_notepad_saves() {
        let text = "\u{feff}; mine\r\n Start=\"TOWN\" \r\n\r\nWATCH = On";
        let wide: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let expected = Launch::parse(b"start = TOWN\nwatch = on\n").unwrap();
        assert_eq!(Launch::parse(text.as_bytes()).as_ref(), Ok(&expected));
        assert_eq!(Launch::parse(&wide), Ok(expected));
    }

    #[test]
    fn names_a_bad_line() {
        for (text, why) in [
            ("\nstrat = TOWN", "line 2: there is no setting strat"),
            ("watch = maybe", "line 1: set watch to on or off"),
            ("pak =", "line 1: give the pak's file name"),
            ("TOWN", "line 1: write it as key = value"),
        ] {
            let error = Launch::parse(text.as_bytes()).unwrap_err();
            assert!(error.contains(why), "{error}");
        }
    }
}
