//! A user's file as a sequence of pictures, for `conform` and `bench`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use serde::Deserialize;
use wobble::Subject;
use wobble::asset::Assets;
use wobble::content::Error;
use wobble::game::{Game, Playback, Replay};
use wobble::input::Input;
use wobble::math::{Angle, Rng};
use wobble::picture::{Camera, Shot, Size};
use wobble_benches::Workload;

use super::look::Look;
use super::options::Shared;
use super::{bundled, open, saved};

/// Seeded cameras, or ticks of a game, where the user names none.
const VIEWS: u64 = 48;
/// What results call the bundled game.
pub const DEMO: &str = "demo";

#[derive(Args)]
pub struct Footage {
    /// A JSON list of cameras, [{"eye": [x, y, z], "target": [x, y, z]}, ...] [default: seeded ones]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["eye", "target"])]
    cameras: Option<PathBuf>,
    /// A recording of the game, with one picture for each of its ticks [default: the player stands still]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["cameras", "eye", "target"])]
    replay: Option<PathBuf>,
    #[command(flatten)]
    look: Look,
}

#[derive(Deserialize)]
struct View {
    eye: [f64; 3],
    target: [f64; 3],
}

impl Footage {
    /// Whether the user chose the pictures, so that each of them has to be drawn.
    pub fn is_scripted(&self) -> bool {
        self.cameras.is_some() || self.replay.is_some()
    }

    /// Whether there is a replay, which with no file named is of the demo.
    pub fn has_replay(&self) -> bool {
        self.replay.is_some()
    }

    /// Refuses options that mean nothing without a file.
    pub fn check_unused(&self) -> Result<()> {
        ensure!(!self.is_aimed(), "the built-in scenes have their own cameras: name a file to draw");
        Ok(())
    }

    fn is_aimed(&self) -> bool {
        self.cameras.is_some() || self.look.eye.is_some() || self.look.target.is_some()
    }

    /// Opens `file`. Without one it is the demo, with the user's replay or else samples of its own.
    pub fn open(&self, file: Option<&Path>, shared: &Shared, size: Size) -> Result<Box<dyn Workload>> {
        let perform = || -> Result<Box<dyn Workload>> {
            let replay =
                self.replay.as_deref().map(|path| Replay::read(path).map(|it| (path.display().to_string(), it)));
            Ok(Box::new(Performance::open(file, replay.transpose()?, shared)?))
        };
        let Some(file) = file else {
            return if self.has_replay() { perform() } else { Ok(Box::new(Performance::sample_demo(shared)?)) };
        };
        let is_game = file.is_dir() || file.file_name().is_some_and(|name| name.eq_ignore_ascii_case("game.toml"));
        if self.replay.is_some() || is_game && !self.is_aimed() {
            return perform();
        }
        let subject = self.look.open(file)?;
        let usual = self.look.camera(&subject, size)?;
        let cameras = match &self.cameras {
            Some(path) => self.read_cameras(path, &subject)?,
            None if self.is_aimed() => vec![usual],
            None => Vec::new(),
        };
        Ok(Box::new(Tour { subject, usual, cameras }))
    }

    fn read_cameras(&self, path: &Path, subject: &Subject) -> Result<Vec<Camera>> {
        let fail = |problem: String| Error::new(path.display().to_string(), problem);
        let views: Vec<View> = saved::read_json(path)?;
        ensure!(!views.is_empty(), fail("the list has no cameras".into()));
        let camera = |(view, number): (&View, usize)| {
            let camera = self.look.camera_at(subject, view.eye, view.target);
            Ok(camera.map_err(|problem| fail(format!("camera {number}: {problem}")))?)
        };
        views.iter().zip(1..).map(camera).collect()
    }
}

/// A model, map or scene from one camera after another.
struct Tour {
    subject: Subject,
    usual: Camera,
    /// The user's cameras, or none for seeded ones.
    cameras: Vec<Camera>,
}

impl Workload for Tour {
    fn length(&self) -> u64 {
        if self.cameras.is_empty() { VIEWS } else { self.cameras.len() as u64 }
    }

    fn show(&mut self, index: u64, shot: &mut Shot) {
        let is_inside = self.subject.bounds.nearest(self.usual.position) == self.usual.position;
        shot.camera = match index {
            _ if !self.cameras.is_empty() => self.cameras[(index % self.length()) as usize],
            0 => self.usual,
            // From outside, a level is mostly back faces: look around its start instead.
            _ if index % 4 == 1 && is_inside => {
                let turned = Camera::turned(self.usual.position, Angle(Rng::new(index).bits()), Angle::ZERO);
                Camera { orientation: turned.orientation, ..self.usual }
            }
            _ => wobble_conformance::viewpoint(&self.subject.bounds, shot.size, index),
        };
        shot.tick = index;
        self.subject.show(shot);
    }

    fn assets(&self) -> &Assets {
        &self.subject.assets
    }
}

/// A game, whose pictures each cost a tick too.
struct Performance {
    game: Game,
    replay: Option<Replay>,
    playback: Playback,
    ticks: u64,
    /// Ticks from one picture to the next.
    stride: u64,
}

impl Performance {
    /// `replay` comes with the name of its file.
    fn open(path: Option<&Path>, replay: Option<(String, Replay)>, shared: &Shared) -> Result<Self> {
        let ((name, replay), mut game) = (replay.unzip(), open::game(path, shared)?);
        let mut playback = Playback::new(replay.clone().unwrap_or_default());
        // Pictures of a replay that has gone astray are not the ones that were meant, so it is played through first.
        let fail = |problem: String| Error::new(name.clone().unwrap_or_default(), problem);
        while playback.step(&mut game).map_err(|divergence| fail(divergence.to_string()))? {}
        ensure!(replay.is_none() || playback.ticks() > 0, fail("the replay has no ticks".into()));
        Ok(Self { game, replay, ticks: playback.ticks(), playback, stride: 1 })
    }

    /// Pictures from all along a playthrough of the demo.
    fn sample_demo(shared: &Shared) -> Result<Self> {
        let whole = Self::open(None, bundled::playthrough()?, shared)?;
        Ok(Self { stride: (whole.length() / VIEWS).max(1), ..whole })
    }

    fn tick(&mut self) {
        if !self.playback.step(&mut self.game).expect("the replay was played through when it was opened") {
            self.game.tick(Input::default());
        }
        self.ticks += 1;
    }
}

impl Workload for Performance {
    fn length(&self) -> u64 {
        self.replay.as_ref().map_or(VIEWS, Replay::ticks) / self.stride
    }

    fn cue(&mut self, index: u64) {
        let index = index % self.length() * self.stride + self.stride / 2;
        if self.ticks > index {
            self.game.new_game().expect("the game has begun once already");
            (self.playback, self.ticks) = (Playback::new(self.replay.clone().unwrap_or_default()), 0);
        }
        while self.ticks < index {
            self.tick();
        }
    }

    fn show(&mut self, _index: u64, shot: &mut Shot) {
        self.tick();
        self.game.show(shot);
    }

    fn assets(&self) -> &Assets {
        self.game.assets()
    }
}
