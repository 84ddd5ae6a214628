//! The results as a Markdown table.

use std::fmt;

use super::process::Sample;

#[derive(Debug, Default)]
pub struct Table {
    rows: Vec<Row>,
}

#[derive(Debug)]
pub struct Row {
    job: String,
    sample: Sample,
    ratios: Vec<String>,
}

impl Table {
    pub fn job(&mut self, job: String, sample: Sample) -> &mut Row {
        eprintln!("{job}: {}", milliseconds(sample));
        self.rows.push_mut(Row {
            job,
            sample,
            ratios: Vec::new(),
        })
    }
}

impl Row {
    pub fn faster_than(&mut self, peer: Option<Sample>) -> &mut Self {
        self.ratios.extend(peer.map(|peer| {
            let ratio = peer.time.div_duration_f64(self.sample.time);
            format!(
                "{ratio:.1}× faster than Pocket Voxel's {}",
                milliseconds(peer)
            )
        }));
        self
    }

    pub fn times_the(&mut self, what: &str, other: Sample) -> &mut Self {
        self.ratios.push(format!(
            "{:.2}× the {what}",
            self.sample.time.div_duration_f64(other.time)
        ));
        self
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "| Job | Median | Peak memory | Against |\n|---|--:|--:|---|"
        )?;
        for Row {
            job,
            sample,
            ratios,
        } in &self.rows
        {
            let memory = sample
                .peak_bytes
                .map(|bytes| format!("{} MiB", bytes >> 20));
            writeln!(
                f,
                "| {job} | {} | {} | {} |",
                milliseconds(*sample),
                memory.unwrap_or_default(),
                ratios.join("; ")
            )?;
        }
        Ok(())
    }
}

fn milliseconds(sample: Sample) -> String {
    let ms = sample.time.as_secs_f64() * 1e3;
    format!("{ms:.*} ms", usize::from(ms < 100.0))
}
