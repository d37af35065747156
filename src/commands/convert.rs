use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use wobble::content::files::{Folder, extension, write_atomically};
use wobble::content::kind::Kind;
use wobble::content::scene::{self, Format};
use wobble::content::{Error, images};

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
            _ if Format::of(&path).is_some() => {
                if let kind @ (Kind::Sheet | Kind::Material) = Kind::of(&folder, &path)? {
                    bail!("{}: this is a {}, not a scene", self.input.display(), format!("{kind:?}").to_lowercase());
                }
                let output = self.output.display().to_string();
                let Some(format) = Format::of(&output) else {
                    bail!("{output}: a scene's name must end in .toml, .json or .vscn");
                };
                format.encode(&scene::read(&folder, &path)?).map_err(|cause| Error::new(output, cause))?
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
