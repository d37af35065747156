//! Placements, packs and hot reload, on one small game.

mod nginx;
mod published;
mod reload;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use wobble::content::images::encode_png;
use wobble::math::Rng;

use crate::desk::json;

const VISUALS: u64 = 100;
/// A square, two metres a side, that faces +Z.
const SQUARE: &str = "v -1 0 0\nv 1 0 0\nv 1 2 0\nv -1 2 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";

/// A temporary folder that holds `game`, and whatever a test makes of it.
struct Studio(tempfile::TempDir);

impl Studio {
    /// A yard with two imps, from which the player goes to a cellar after half a second. Imps have a hundred visuals, the
    /// upper half in the optional pack `event`.
    fn new() -> Self {
        let studio = Self(tempfile::tempdir().unwrap());
        studio.write("game.toml", "title = 'Imps'\nscene = 'yard.toml'\nkeys.power = 0");
        let rules = "on_start = 'set power = guard.HP + guard.ATK; wait 0.5; change_scene(\"cellar.toml\")'\n";
        let ground = "[[entity]]\nname = 'ground'\nlevel = 'ground.obj'\n";
        studio.write("yard.toml", format!("version = 1\n{rules}{ground}"));
        studio.write(
            "cellar.toml",
            format!("version = 1\n{ground}[[entity]]\nsprite = 'Moth.PNG'\nposition = [0, 1, -3]"),
        );
        studio.write("moth.png", noise(1000));
        let floor = "v -9 0 9\nv 9 0 9\nv 9 0 -9\nv -9 0 -9\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
        studio.write("ground.obj", format!("mtllib ground.mtl\n{floor}usemtl a\nf 1/1 2/2 3/3 4/4"));
        studio.write("ground.mtl", "newmtl a\nmap_Kd ground.png");
        studio.write("ground.png", noise(1001));
        studio.write("imps/horns.png", noise(1002));
        studio.write("notes.toml", "# not for players");

        let mut index = String::new();
        for imp in 0..VISUALS {
            let faces = "usemtl skin\nf 1/1 2/2 3/3\nusemtl horns\nf 1/1 3/3 4/4";
            studio.write(&format!("imps/{imp}.obj"), format!("mtllib {imp}.mtl\n{SQUARE}{faces}"));
            studio.write(
                &format!("imps/{imp}.mtl"),
                format!("newmtl skin\nmap_Kd {imp}.png\nnewmtl horns\nmap_Kd horns.png"),
            );
            studio.write(&format!("imps/{imp}.png"), noise(imp));
            index += [(0, "[base]\n"), (VISUALS / 2, "[event]\n")]
                .iter()
                .find(|pack| pack.0 == imp)
                .map_or("", |pack| pack.1);
            index += &format!("'imp.{imp}' = 'imps/{imp}.obj'\n");
        }
        studio.write("assets.toml", index);
        let allowed: Vec<_> = (1..VISUALS).map(|imp| format!("imp.{imp}")).collect();
        studio.write(
            "definitions.toml",
            format!("[imp]\nstats = {{ HP = 10, ATK = 2 }}\nvisual = 'imp.0'\nallowed = {allowed:?}"),
        );
        studio.write("catalog.toml", "[[scene]]\nfile = 'yard.toml'\nstages = ['stage.toml']\noptional = ['event']");
        let guard = "{ entity = 'imp', name = 'guard', visual = 'imp.1', position = [-1, 0, -4] }";
        studio.write("stage.toml", format!("placement = [{guard}, {{ entity = 'imp', position = [1, 0, -4] }}]"));
        studio
    }

    fn at(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    /// Saves a file of the game as careful editors do: beside it, then over it.
    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let (path, draft) = (self.at("game").join(path), self.at("game").join(format!("{path}~")));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&draft, bytes).unwrap();
        fs::rename(draft, path).unwrap();
    }

    #[track_caller]
    fn edit(&self, path: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.at("game").join(path)).unwrap();
        assert!(text.contains(old), "{path} has no `{old}`");
        self.write(path, text.replacen(old, new, 1));
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wobble"));
        command.args(line.split(' ')).arg("--json").current_dir(self.0.path());
        command.env("WOBBLE_CACHE", self.at("cache")).env("SSL_CERT_FILE", self.at("cert.pem"));
        command
    }

    #[track_caller]
    fn run(&self, line: &str) -> Value {
        json(&mut self.command(line), 0)
    }

    /// The state and frame hashes after `ticks`.
    #[track_caller]
    fn hashes(&self, game: &str, ticks: u32) -> [Value; 2] {
        let result = self.run(&format!("play {game} --headless --ticks {ticks}"));
        [result["state_hash"].clone(), result["frame_hash"].clone()]
    }
}

/// A PNG file that does not compress.
fn noise(seed: u64) -> Vec<u8> {
    let mut rng = Rng::new(seed);
    encode_png(24, 24, &(0..24 * 24 * 3).map(|_| rng.bits() as u8).collect::<Vec<_>>())
}
