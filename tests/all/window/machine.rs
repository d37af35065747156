//! A machine of a test's own: an X server, a home folder, and a Vulkan driver that fails on demand.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::net::TcpListener;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use image::RgbImage;
use serde_json::Value;

/// The screen is 400x300, so a window opens at 320x240, here.
pub const WINDOW_AT: [u32; 2] = [40, 30];

const PYRAMID: &str = "v 0 1 0 1 1 1\nv -1 0 1 1 0 0\nv 1 0 1 0 1 0\nv 1 0 -1 0 0 1\nv -1 0 -1 1 1 0\n\
                       f 1 2 3\nf 1 3 4\nf 1 4 5\nf 1 5 2\nf 5 4 3 2\n";

/// A child process that does not outlive its test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

impl Running {
    /// Sends it `SIGTERM`.
    pub fn ask_to_end(&self) {
        Command::new("sh").arg("-c").arg(format!("kill {}", self.0.id())).status().ok();
    }

    pub fn ends(&mut self) -> ExitStatus {
        eventually("the program ends", || self.0.try_wait().unwrap())
    }
}

pub struct Machine {
    server: Running,
    display: String,
    folder: tempfile::TempDir,
}

impl Drop for Machine {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the program said: {}", self.read("stderr"));
        }
        // Asked politely, it removes its socket.
        self.server.ask_to_end();
        self.server.0.wait().ok();
    }
}

impl Machine {
    /// None, with a word of why, where the tools are missing. That is a failure under `CI=true`.
    pub fn start() -> Option<Self> {
        Self::start_with("-noreset")
    }

    /// `when_alone` is the X server's option for what to do when its last client leaves.
    pub fn start_with(when_alone: &str) -> Option<Self> {
        let machine = Self::try_start(when_alone);
        if machine.is_none() {
            wobble_conformance::skip_test("Xvfb, xdotool or lavapipe");
        }
        machine
    }

    fn try_start(when_alone: &str) -> Option<Self> {
        Command::new("xdotool").arg("version").output().ok()?;
        let mut manifests = fs::read_dir("/usr/share/vulkan/icd.d").ok()?.flatten();
        let lavapipe = manifests.find(|entry| entry.file_name().to_string_lossy().starts_with("lvp_icd"))?;
        let mut manifest: Value = serde_json::from_slice(&fs::read(lavapipe.path()).ok()?).unwrap();

        let folder = tempfile::tempdir().unwrap();
        let (source, driver) = (folder.path().join("stand_in.c"), folder.path().join("stand_in.so"));
        fs::write(&source, include_str!("stand_in.c")).unwrap();
        let mut cc = Command::new("cc");
        cc.args(["-shared", "-fPIC", &format!("-DLAVAPIPE={}", manifest["ICD"]["library_path"])]).arg(source);
        assert!(cc.args(["-ldl", "-o"]).arg(&driver).status().unwrap().success());
        manifest["ICD"]["library_path"] = driver.to_str().into();
        fs::write(folder.path().join("stand_in.json"), manifest.to_string()).unwrap();
        fs::write(folder.path().join("pyramid.obj"), PYRAMID).unwrap();

        let mut xvfb = Command::new("Xvfb");
        xvfb.arg(when_alone).args("-displayfd 1 -screen 0 400x300x24 -nolisten tcp -nocursor -fbdir".split(' '));
        let mut server = Running(xvfb.arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?);
        let number = BufReader::new(server.0.stdout.as_mut()?).lines().next()?.ok()?;
        Some(Self { server, display: format!(":{number}"), folder })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// The name of a display that passes only bytes on to this one, as `ssh -X` does. It lasts as long as the process.
    pub fn forwarded_display(&self) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (port, socket) = (listener.local_addr().unwrap().port(), format!("/tmp/.X11-unix/X{}", &self.display[1..]));
        std::thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let (client, server) = (Arc::new(client), Arc::new(UnixStream::connect(&socket).unwrap()));
                let (from_client, to_server) = (client.clone(), server.clone());
                std::thread::spawn(move || io::copy(&mut &*from_client, &mut &*to_server));
                std::thread::spawn(move || io::copy(&mut &*server, &mut &*client));
            }
        });
        format!("127.0.0.1:{}", port - 6000)
    }

    /// The program with `arguments`, on a Vulkan driver with `fault`. See `stand_in.c`.
    pub fn wobble(&self, arguments: &str, fault: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wobble"));
        command.args(arguments.split(' ')).current_dir(self.folder.path()).env_clear().stdin(Stdio::null());
        command.env("HOME", self.folder.path()).env("WOBBLE_CACHE", self.path("cache")).env("DISPLAY", &self.display);
        command.env("VK_ICD_FILENAMES", self.path("stand_in.json")).env("STAND_IN_LOG", self.path("log"));
        command.envs([("STAND_IN_FAULT", fault), ("STAND_IN_VERSION", "1"), ("WGPU_BACKEND", "vulkan")]);
        // Shaders take longer to build than everything else here, so the machines share them.
        command.env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("shaders"));
        command.env("ALSA_CONFIG_PATH", "/dev/null");
        command
    }

    /// Starts `command`, with its output going to the files `stdout` and `stderr`.
    pub fn spawn(&self, command: &mut Command) -> Running {
        let file = |name| File::create(self.path(name)).unwrap();
        Running(command.stdout(file("stdout")).stderr(file("stderr")).spawn().unwrap())
    }

    /// Waits for `program` to succeed, and returns the JSON that it printed.
    pub fn result(&self, mut program: Running) -> Value {
        assert_eq!(program.ends().code(), Some(0));
        serde_json::from_str(&self.read("stdout")).unwrap()
    }

    pub fn run(&self, command: &mut Command) -> Value {
        self.result(self.spawn(command.arg("--json")))
    }

    /// Probes the stand-in, and then makes its remembered time that of hardware, however busy this machine is.
    pub fn trust_the_stand_in(&self) {
        let report = self.run(&mut self.wobble("doctor", "none"));
        assert_eq!(report["adapters"][0]["verdict"], "passed", "{report}");
        let path =
            fs::read_dir(self.path("cache/drivers")).unwrap().next().unwrap().unwrap().path().join("verdicts.json");
        let mut verdicts: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        verdicts["findings"][0]["frame_ms"] = 1.0.into();
        fs::write(path, verdicts.to_string()).unwrap();
        fs::remove_file(self.path("log")).unwrap();
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8_lossy(&output.unwrap().stdout).trim().to_owned()
    }

    /// The window whose title matches `pattern`, once there is one.
    pub fn window(&self, pattern: &str) -> String {
        let search = || Some(self.xdotool(&format!("search --name {pattern}"))).filter(|id| !id.is_empty());
        eventually(&format!("a window is titled {pattern}"), search)
    }

    /// A part of the screen.
    pub fn screen(&self, [left, top]: [u32; 2], [width, height]: [u32; 2]) -> RgbImage {
        let xwd = fs::read(self.path("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(xwd.as_chunks().0[index]);
        let (start, row) = (field(0) + 12 * field(19), field(12));
        RgbImage::from_fn(width, height, |x, y| {
            let at = (start + (top + y) * row + (left + x) * 4) as usize;
            [xwd[at + 2], xwd[at + 1], xwd[at]].into()
        })
    }

    /// What a window that has not been resized shows.
    pub fn picture(&self) -> RgbImage {
        self.screen(WINDOW_AT, [320, 240])
    }

    /// What `wobble render` makes of the pyramid.
    pub fn pyramid(&self) -> RgbImage {
        assert!(self.wobble("render pyramid.obj -o pyramid.png", "none").status().unwrap().success());
        let picture = image::open(self.path("pyramid.png")).unwrap().into_rgb8();
        assert_ne!(picture[(160, 120)], picture[(0, 0)], "the pyramid cannot be seen");
        picture
    }
}

/// Whether two pictures agree in `rows`.
pub fn agree(a: &RgbImage, b: &RgbImage, rows: std::ops::Range<u32>) -> bool {
    rows.into_iter().all(|y| (0..a.width()).all(|x| a[(x, y)] == b[(x, y)]))
}

/// Asks until there is an answer. The limit only keeps a failure from hanging the suite.
pub fn eventually<T>(what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(start.elapsed() < Duration::from_secs(40), "it never came true that {what}");
        std::thread::sleep(Duration::from_millis(40));
    }
}

pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    eventually(what, || holds().then_some(()));
}
