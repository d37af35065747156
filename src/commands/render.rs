use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use wobble::content::images::write_picture;

use super::Outcome;
use super::look::Look;
use super::options::Shared;

/// Draw one frame of a model, map or scene into a PNG file
#[derive(Args)]
pub struct Render {
    /// A model, map, scene, sprite sheet, image or material
    file: PathBuf,
    /// The PNG file to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    #[command(flatten)]
    look: Look,
}

impl Render {
    pub fn run(self, shared: &Shared) -> Result<Outcome> {
        check_png_output(&self.file, &self.output)?;
        let mut subject = self.look.open(&self.file)?;
        let mut shot = shared.shot();
        shot.camera = self.look.camera(&subject, shot.size)?;
        subject.show(&mut shot);
        let picture = shared.draw(&shot, &subject.assets)?;
        write_picture(&self.output, &picture)?;
        if shared.json {
            super::print(serde_json::json!({
                "output": self.output.to_string_lossy(),
                "width": shot.size.width(),
                "height": shot.size.height(),
                "frame_hash": format!("{:016x}", picture.hash()),
            }))?;
        }
        Ok(Outcome::Success)
    }
}

/// Refuses a name under which a PNG file would mislead, or would replace the file that it is made from.
pub fn check_png_output(input: &Path, output: &Path) -> Result<()> {
    let name = output.display();
    let is_png = output.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("png"));
    ensure!(is_png, "{name}: the picture is a PNG file, so end its name with .png");
    let is_input = output.canonicalize().is_ok_and(|output| input.canonicalize().is_ok_and(|input| input == output));
    ensure!(!is_input, "{name}: this is the input file; give the output another name");
    Ok(())
}
