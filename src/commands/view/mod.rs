mod rig;

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use rig::Rig;
use wobble::Subject;
use wobble::asset::Rgb;
use wobble::game::panels::{Area, Canvas, LINE_HEIGHT};
use wobble::math::Fixed;
use wobble::picture::{Shot, Size};
use wobble::window::{Button, Event, RendererMode, Window};

use super::Outcome;
use super::look::Look;
use super::options::Shared;

const HELP: [(&str, &str); 10] = [
    ("Drag, arrows", "turn"),
    ("WASD, Q E", "move; Shift is faster"),
    ("Wheel", "zoom, or speed in flight"),
    ("F", "orbit or fly"),
    ("R, Tab", "software or GPU"),
    ("Z", "320x240 or 640x480"),
    ("C, Space", "next clip, pause"),
    ("Home", "first view"),
    ("F11", "full screen"),
    ("Esc", "quit"),
];
/// Frames for which the way to the help is shown at the start.
const HINT_FRAMES: u64 = 240;
const RADIANS_PER_PIXEL: f64 = 0.005;
const RADIANS_PER_SECOND: f64 = 1.8;

/// Look around a model, map or scene in a window
#[derive(Args)]
#[command(after_help = "F1 in the window lists the keys.")]
pub struct View {
    /// A model, map, scene, sprite sheet, image or material
    file: PathBuf,
    /// Close after this many frames
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    #[command(flatten)]
    look: Look,
}

impl View {
    pub fn run(self, shared: &Shared) -> Result<Outcome> {
        let (mut subject, options) = (self.look.open(&self.file)?, shared.window_options());
        super::terminal::warn(subject.watch().err().as_slice());
        let first = Rig::new(self.look.camera(&subject, options.size)?, subject.bounds);
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        let mut window = Window::open(&name, options)?;
        let mut viewer = Viewer {
            subject,
            shot: Shot { size: options.size, ..Shot::default() },
            rig: first,
            first,
            gpu: if options.renderer == RendererMode::Gpu { RendererMode::Gpu } else { RendererMode::PreferGpu },
            next_clip: 0,
            paused: false,
            help: false,
        };
        let (mut title, mut frames, mut gpu_frames) = (String::new(), 0, 0_u64);
        while self.frames.is_none_or(|most| frames < most) && window.next_frame() && viewer.obey(&mut window) {
            viewer.steer(&window);
            if viewer.subject.update() {
                super::terminal::warn(&viewer.subject.warnings);
            }
            viewer.show(&mut window, frames < HINT_FRAMES)?;
            (frames, gpu_frames) = (frames + 1, gpu_frames + u64::from(window.adapter().is_some()));
            let renderer = window.adapter().map_or("software".into(), ToString::to_string);
            let now = format!("{name} - {} - {renderer} - Wobble", viewer.shot.size);
            if now != title {
                window.set_title(&now);
                title = now;
            }
        }
        if shared.json {
            let renderer = if window.adapter().is_some() { "gpu" } else { "soft" };
            super::print(serde_json::json!({ "frames": frames, "gpu_frames": gpu_frames, "renderer": renderer }))?;
        }
        Ok(Outcome::Success)
    }
}

struct Viewer {
    subject: Subject,
    shot: Shot,
    rig: Rig,
    first: Rig,
    /// What the renderer key swaps software for.
    gpu: RendererMode,
    next_clip: usize,
    paused: bool,
    help: bool,
}

impl Viewer {
    /// Follows the keys that were pressed. Returns whether to go on.
    fn obey(&mut self, window: &mut Window) -> bool {
        for event in window.devices().events.clone() {
            let Event::Pressed(button) = event else { continue };
            match button {
                Button::Escape => return false,
                Button::F1 | Button::H => self.help = !self.help,
                Button::F => self.rig.flying = !self.rig.flying,
                Button::Home => self.rig = self.first,
                Button::Space => self.paused = !self.paused,
                Button::Z => self.shot.size = if self.shot.size == Size::LOW { Size::HIGH } else { Size::LOW },
                Button::R | Button::Tab => {
                    let on_gpu = window.adapter().is_some() || window.renderer() == self.gpu;
                    window.set_renderer(if on_gpu { RendererMode::Soft } else { self.gpu });
                }
                Button::C => window.notify(self.play_next_clip()),
                _ => {}
            }
        }
        true
    }

    fn play_next_clip(&mut self) -> String {
        let clips = self.subject.clips();
        let Some(index) = self.next_clip.checked_rem(clips.len()) else { return "This file has no clips.".into() };
        (self.next_clip, self.shot.tick, self.paused) = (index + 1, 0, false);
        let played = self.subject.play(Some(&index.to_string()), Fixed::ZERO);
        played.err().unwrap_or_else(|| format!("Clip {index}: {}", clips[index]))
    }

    fn steer(&mut self, window: &Window) {
        use Button::*;
        let (devices, seconds) = (window.devices(), f64::from(window.ticks()) / 60.0);
        let axis =
            |less: Button, more: Button, stick: f32| f64::from(devices.axis(&[less], &[more])) + f64::from(stick);
        let [[walk_right, walk_ahead], [look_right, look_up]] = devices.sticks;
        let (keys, drag) = ([axis(Left, Right, look_right), axis(Up, Down, -look_up)], window.look());
        self.rig.turn([0, 1].map(|i| keys[i] * seconds * RADIANS_PER_SECOND + f64::from(drag[i]) * RADIANS_PER_PIXEL));
        let pace = if devices.held(LeftShift) || devices.held(RightShift) { 4.0 } else { 1.0 } * seconds;
        self.rig.travel([axis(A, D, walk_right), axis(Q, E, 0.0), axis(S, W, walk_ahead)].map(|way| way * pace));
        if devices.held(MouseMiddle) {
            let [right, down] = devices.motion.map(|pixels| f64::from(pixels) / 600.0);
            self.rig.travel([-right, down, 0.0]);
        }
        self.rig.zoom(devices.wheel.into());
    }

    fn show(&mut self, window: &mut Window, hint: bool) -> Result<()> {
        self.shot.camera = self.rig.camera();
        self.subject.show(&mut self.shot);
        let motion = if self.rig.flying { "Flying" } else { "Orbiting" };
        let status = format!("{motion}, {}, {}", self.shot.size, window.adapter().map_or("software", |_| "GPU"));
        window.show_with(&mut self.shot, &self.subject.assets, |canvas| {
            self.subject.errors().iter().take(1).for_each(|error| canvas.error(&error.to_string()));
            self.subject.progress().iter().for_each(|step| canvas.progress(&step.stage, step.done, step.total));
            if self.help {
                draw_help(canvas, &status);
            } else if hint {
                canvas.text([4, canvas.screen().height - LINE_HEIGHT - 4], "F1: keys", Rgb([200; 3]));
            }
        })?;
        self.shot.tick += if self.paused { 0 } else { window.ticks().into() };
        Ok(())
    }
}

fn draw_help(canvas: &mut Canvas, status: &str) {
    let (screen, height) = (canvas.screen(), (HELP.len() as i32 + 2) * LINE_HEIGHT + 8);
    let area @ Area { x, y, .. } = screen.centred((screen.height - height) / 2, 272, height);
    canvas.panel(area);
    canvas.centred_text([x + area.width / 2, y + 6], status, Rgb([255; 3]));
    for ((keys, effect), row) in HELP.into_iter().zip(1..) {
        canvas.text([x + 10, y + 14 + row * LINE_HEIGHT], keys, Rgb([232, 200, 120]));
        canvas.text([x + 104, y + 14 + row * LINE_HEIGHT], effect, Rgb([216; 3]));
    }
}
