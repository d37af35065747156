use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use wobble::content::files::{Folder, extension, write_atomically};
use wobble::content::images;

use super::Outcome;
use super::options::Shared;
use super::render::check_png_output;

/// Convert an image to a PNG of its texels, or a scene between .toml, .json and .vscn
#[derive(Args)]
pub struct Convert {
    /// The file to read
    input: PathBuf,
    /// The file to write
    output: PathBuf,
}

impl Convert {
    pub fn run(self, shared: &Shared) -> Result<Outcome> {
        let (folder, path) = Folder::holding(&self.input)?;
        let bytes = match extension(&path).as_str() {
            kind if images::EXTENSIONS.contains(&kind) => {
                check_png_output(&self.input, &self.output)?;
                let texture = images::read(&folder, &path)?;
                images::encode_png(texture.width(), texture.height(), &texture.to_rgba())
            }
            _ => bail!("{}: only images and scenes can be converted", self.input.display()),
        };
        write_atomically(&self.output, &bytes)?;
        if shared.json {
            super::print(serde_json::json!({ "output": self.output.to_string_lossy(), "bytes": bytes.len() }))?;
        }
        Ok(Outcome::Success)
    }
}
