//! Writes files as a .tar.gz or a .zip. Equal files give equal bytes.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// Each file's content, by its path with forward slashes.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The files in the folder `top`. The one called `program` can be run.
pub fn tar_gz(top: &str, files: &Files, program: &str) -> anyhow::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(if name == program { 0o755 } else { 0o644 });
        header.set_mtime(tar::DETERMINISTIC_TIMESTAMP);
        archive.append_data(&mut header, format!("{top}/{name}"), &bytes[..])?;
    }
    Ok(archive.into_inner()?.finish()?)
}

/// The files in the folder `top`, as Windows opens them with no other program.
pub fn zip(top: &str, files: &Files) -> anyhow::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Deflated);
    for (name, bytes) in files {
        archive.start_file(format!("{top}/{name}"), options)?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use std::io::read_to_string;

    use super::*;

    #[test]
    fn both_kinds_hold_every_file_under_one_folder() {
        let files = Files::from([("docs/a.md".into(), "a".into()), ("run".into(), "b".into())]);
        let mut zipped = zip::ZipArchive::new(Cursor::new(zip("top", &files).unwrap())).unwrap();
        let page = zipped.by_name("top/docs/a.md").unwrap();
        assert_eq!(read_to_string(page).unwrap(), "a");
        assert_eq!(zipped.len(), 2);

        let packed = tar_gz("top", &files, "run").unwrap();
        let mut tarred = tar::Archive::new(flate2::read::GzDecoder::new(&packed[..]));
        let entries = tarred.entries().unwrap().map(|entry| {
            let entry = entry.unwrap();
            let name = String::from_utf8(entry.path_bytes().into()).unwrap();
            let mode = entry.header().mode().unwrap();
            format!("{name} {mode:o} {}", read_to_string(entry).unwrap())
        });
        assert!(entries.eq(["top/docs/a.md 644 a", "top/run 755 b"]));
    }
}
