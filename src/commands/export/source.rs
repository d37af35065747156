//! Where an export's player comes from: this program, or a release archive.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use wobble::content::files::{MAX_FILE_BYTES, decode_text, extension, file_name};

use super::platform::Platform;
use super::player;

const PROGRAMS: [&str; 2] = ["wobble", "wobble.exe"];
const NOTICES: &str = "NOTICES.txt";

pub struct Source {
    /// Where it was found.
    pub label: String,
    pub platform: Platform,
    /// The player's bytes.
    pub program: Vec<u8>,
    /// The licences of what is linked into it.
    pub notices: String,
}

impl Source {
    /// The player in `archive`, or else in the target's archive, or else this program.
    pub fn find(target: Option<Platform>, archive: Option<&Path>) -> Result<Self> {
        let own = std::env::current_exe().context("this program cannot find its own file")?;
        let source = match (archive.map(PathBuf::from).or_else(|| search(target?, &own)), target) {
            (Some(archive), _) => Self::unpack(&archive).with_context(|| archive.display().to_string())?,
            (None, Some(target)) if Some(target) != Platform::host() => bail!(
                "the player for {} is in the release archive {}. Put that in this folder or beside {}, or name it \
                 with --player",
                target.name(),
                target.archives()[0],
                own.display()
            ),
            (None, _) => {
                ensure!(Platform::host().is_some(), "games are exported for Linux or Windows; give --target");
                let program = fs::read(&own).with_context(|| own.display().to_string())?;
                Self::new("this program".into(), program, include_str!("../../../NOTICES.txt").into())?
            }
        };
        let (found, wanted) = (source.platform.name(), target.unwrap_or(source.platform).name());
        ensure!(found == wanted, "{}: this player is for {found}, not {wanted}", source.label);
        Ok(source)
    }

    fn new(label: String, mut program: Vec<u8>, notices: String) -> Result<Self> {
        let platform = Platform::of(&program).context("its `wobble` is no program for Linux or Windows")?;
        player::convert(&mut program)?;
        Ok(Self { label, platform, program, notices })
    }

    /// Reads the two files that it needs. No name in an archive ever becomes a path.
    fn unpack(archive: &Path) -> Result<Self> {
        let (label, mut program, mut notices) = (archive.display().to_string(), None, None);
        let mut take = |name: &str, file: &mut dyn Read| -> Result<()> {
            let slot = match file_name(name) {
                NOTICES => &mut notices,
                name if PROGRAMS.contains(&name) => &mut program,
                _ => return Ok(()),
            };
            let length = file.take(MAX_FILE_BYTES + 1).read_to_end(slot.insert(Vec::new()))?;
            ensure!(length as u64 <= MAX_FILE_BYTES, "{name} is larger than {} MiB", MAX_FILE_BYTES >> 20);
            Ok(())
        };
        let kind = archive.metadata()?;
        match extension(&label).as_str() {
            _ if kind.is_dir() => {
                for name in PROGRAMS.into_iter().chain([NOTICES]).filter(|name| archive.join(name).is_file()) {
                    take(name, &mut File::open(archive.join(name))?)?;
                }
            }
            "zip" if kind.is_file() => {
                let mut zip = zip::ZipArchive::new(BufReader::new(File::open(archive)?))?;
                for index in 0..zip.len() {
                    let mut file = zip.by_index(index)?;
                    let name = file.name().to_owned();
                    take(&name, &mut file)?;
                }
            }
            "gz" | "tgz" if kind.is_file() => {
                let mut tar = tar::Archive::new(flate2::read::GzDecoder::new(File::open(archive)?));
                for entry in tar.entries()? {
                    let mut entry = entry?;
                    let name = decode_text(&entry.path_bytes());
                    take(&name, &mut entry)?;
                }
                // The checksum is after the last entry.
                std::io::copy(&mut tar.into_inner().take(MAX_FILE_BYTES), &mut std::io::sink())?;
            }
            _ => bail!("give a release archive (.zip or .tar.gz), or its unpacked folder"),
        }
        let (program, notices) =
            program.zip(notices).context("this is no release of Wobble: it lacks the program or NOTICES.txt")?;
        Self::new(label, program, decode_text(&notices))
    }
}

/// The target's archive: here, beside the program or its folder, or where `scripts/release` leaves it.
fn search(target: Platform, program: &Path) -> Option<PathBuf> {
    let mut folders: Vec<_> =
        [Path::new("")].into_iter().chain(program.ancestors().skip(1).take(2)).map(PathBuf::from).collect();
    folders.extend(folders.last().map(|above| above.join("dist")));
    folders.iter().flat_map(|folder| target.archives().map(|name| folder.join(name))).find(|path| path.exists())
}
