//! The results as a Markdown table.

use std::fmt;

use super::process::Sample;

#[derive(Debug, Default)]
pub struct Table {
    jobs: Vec<Job>,
}

/// A row for VXPK 9, and one for the compact pak.
#[derive(Debug)]
pub struct Job {
    name: String,
    rows: Vec<(Sample, Vec<String>)>,
}

impl Table {
    /// `samples` are for VXPK 9, for the compact pak, and for the baseline if there is one.
    pub fn job(&mut self, name: String, samples: &[Sample]) -> &mut Job {
        let times: Vec<_> = samples.iter().map(|&sample| milliseconds(sample)).collect();
        eprintln!("{name}: {}", times.join(", "));
        let row = |&sample: &Sample| {
            let against = samples.get(2).map(|&baseline| {
                let speed = baseline.time.div_duration_f64(sample.time);
                let (ratio, word) = if speed >= 1.0 {
                    (speed, "faster")
                } else {
                    (1.0 / speed, "slower")
                };
                let memory = baseline
                    .peak_bytes
                    .map(|bytes| format!(" and {} MiB", bytes >> 20));
                format!(
                    "{ratio:.2}× {word} than the baseline's {}{}",
                    milliseconds(baseline),
                    memory.unwrap_or_default()
                )
            });
            (sample, Vec::from_iter(against))
        };
        let rows = samples[..2].iter().map(row).collect();
        self.jobs.push_mut(Job { name, rows })
    }
}

impl Job {
    pub fn faster_than(&mut self, peer: Option<Sample>) -> &mut Self {
        for (sample, remarks) in &mut self.rows {
            remarks.extend(peer.map(|peer| {
                let ratio = peer.time.div_duration_f64(sample.time);
                format!(
                    "{ratio:.1}× faster than Pocket Voxel's {}",
                    milliseconds(peer)
                )
            }));
        }
        self
    }

    /// Compares each format with its own sample of another job.
    pub fn times_the(&mut self, what: &str, others: &[Sample]) -> &mut Self {
        let ratios = (self.rows.iter().zip(others)).map(|((sample, _), other)| {
            format!(
                "{:.2}× the {what}",
                sample.time.div_duration_f64(other.time)
            )
        });
        self.note(ratios.collect())
    }

    /// Adds a remark to each format's row.
    pub fn note(&mut self, notes: Vec<String>) -> &mut Self {
        (self.rows.iter_mut().zip(notes)).for_each(|((_, remarks), note)| remarks.push(note));
        self
    }

    /// For a job that is not run for each format.
    pub fn keep_one_row(&mut self) {
        self.rows.truncate(1);
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "| Job | Median | Peak memory | Against |\n|---|--:|--:|---|"
        )?;
        for Job { name, rows } in &self.jobs {
            for ((sample, remarks), format) in rows.iter().zip(["", ", compact"]) {
                let memory = sample
                    .peak_bytes
                    .map(|bytes| format!("{} MiB", bytes >> 20));
                let (time, memory) = (milliseconds(*sample), memory.unwrap_or_default());
                writeln!(
                    f,
                    "| {name}{format} | {time} | {memory} | {} |",
                    remarks.join("; ")
                )?;
            }
        }
        Ok(())
    }
}

fn milliseconds(sample: Sample) -> String {
    let ms = sample.time.as_secs_f64() * 1e3;
    format!("{ms:.*} ms", usize::from(ms < 100.0))
}
