use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use wobble_conformance::report::page::{Table, document};

use super::RECORD;
use super::record::{Record, Summary};
use crate::commands::options::Shared;
use crate::commands::saved::{self, ReportFolder};
use crate::commands::{Outcome, print};

/// Merge the results of `qualify` from many machines into one table, with a verdict and a renderer for each
#[derive(Args)]
pub struct Report {
    /// Folders that `qualify` wrote, or folders of such folders
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder for machines.html and machines.csv
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    output: PathBuf,
}

impl Report {
    pub fn run(self, shared: &Shared) -> Result<Outcome> {
        let (mut summaries, mut seen) = (Vec::new(), std::collections::HashSet::new());
        for given in &self.folders {
            let entries =
                given.read_dir().with_context(|| format!("{}: the folder cannot be read", given.display()))?;
            let mut folders: Vec<_> = entries.flatten().map(|entry| entry.path()).chain([given.clone()]).collect();
            folders.retain(|folder| folder.join(RECORD).is_file());
            folders.sort();
            ensure!(
                !folders.is_empty(),
                "{}: there is no {RECORD} here; `wobble qualify --report DIR` writes one",
                given.display()
            );
            for folder in folders {
                if seen.insert(folder.canonicalize()?) {
                    summaries
                        .push(saved::read_result::<Record>(&folder.join(RECORD), Record::VERSION)?.summary(&folder));
                }
            }
        }
        let (table, folder) = (Summary::table(&summaries), ReportFolder::create(&self.output)?);
        let page = folder.write("machines.html", document("Wobble on each machine", &table.to_html()))?;
        eprintln!("wrote {} and {}", page.display(), folder.write("machines.csv", to_csv(&table)?)?.display());
        if shared.json {
            print(serde_json::json!({ "machines": summaries }))?;
        } else {
            let brief = |it: Summary| [it.name, it.verdict, it.renderer, it.folder];
            print(Table::new(["machine", "verdict", "renderer", "folder"], summaries.into_iter().map(brief)))?;
        }
        Ok(Outcome::Success)
    }
}

/// The table for a spreadsheet. The byte-order mark tells Excel the encoding, and `'` keeps a name from being a formula.
fn to_csv(table: &Table) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    let as_text = |cell: &String| {
        if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell.clone() }
    };
    for row in &table.rows {
        writer.write_record(row.iter().map(as_text))?;
    }
    Ok(writer.into_inner()?)
}
