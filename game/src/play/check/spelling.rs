//! Names whose letter case is not their file's. Wobble finds them anyway, but editors and other tools on Linux do not.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::{Arc, Mutex};

use wobble_content::Error;
use wobble_content::files::{Files, extension, stem};

/// Files that mind letter case on every system, and remember the names that got it wrong.
pub struct Spelling {
    files: Arc<dyn Files>,
    listings: Mutex<BTreeMap<String, BTreeSet<String>>>,
    /// The path that was found, by the naming file and the name.
    found: Mutex<BTreeMap<(String, String), String>>,
}

pub fn complaint(written: &str, path: &str) -> String {
    format!(
        "`{written}` differs in letter case from `{path}`; spell them alike, or other tools on Linux will not find it"
    )
}

impl Spelling {
    pub fn new(files: Arc<dyn Files>) -> Self {
        Self { files, listings: Mutex::default(), found: Mutex::default() }
    }

    /// A warning for each misspelled name, but for those that were `reported` with a better line.
    pub fn faults(&self, reported: &BTreeSet<&str>) -> Vec<Error> {
        let found = self.found.lock().expect("nothing panics while it is held").clone();
        let fault = |((from, name), path): (&(String, String), &String)| {
            let parts = name.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
            let mut pairs = parts.take_while(|part| *part != "..").zip(path.rsplit('/'));
            let (written, real) =
                pairs.find(|(written, real)| written != real).filter(|_| !reported.contains(&**name))?;
            // A map names a texture without its extension. What the engine added is no fault of the author's.
            let text = self.read_text(from).ok()?;
            let mut forms =
                [(written, real), (stem(written), stem(real))].into_iter().filter(|(one, other)| one != other);
            let (written, offset) = forms.find_map(|(written, _)| Some((written, place_of(written, &text)?)))?;
            let error = Error::new(self.label(from), complaint(written, path));
            Some(if extension(from) == "glb" { error } else { error.at_offset(&text, offset) })
        };
        found.iter().filter_map(fault).collect()
    }
}

/// Where `word` first stands whole in `text`, outside lines that are comments.
fn place_of(word: &str, text: &str) -> Option<usize> {
    text.match_indices(word).map(|(at, _)| at).find(|&at| {
        let (before, after) = (text[..at].rsplit('\n').next().unwrap_or_default(), &text[at + word.len()..]);
        let is_comment = before.trim_start().starts_with('#') || before.trim_start().starts_with("//");
        !is_comment && !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
    })
}

impl Files for Spelling {
    fn bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        self.files.bytes(path)
    }

    fn names(&self, path: &str) -> Vec<String> {
        self.files.names(path)
    }

    fn exists(&self, path: &str) -> bool {
        let (mut listings, mut folder) =
            (self.listings.lock().expect("nothing panics while it is held"), String::new());
        self.files.exists(path)
            && path.split_inclusive('/').all(|part| {
                let list = || self.files.names(folder.trim_end_matches('/')).into_iter().collect();
                let is_listed = part == "../" || listings.entry(folder.clone()).or_insert_with(list).contains(part);
                folder += part;
                is_listed
            })
    }

    fn note_case(&self, from: &str, reference: &str, path: &str) {
        self.found
            .lock()
            .expect("nothing panics while it is held")
            .insert((from.into(), reference.into()), path.into());
    }

    fn label(&self, path: &str) -> String {
        self.files.label(path)
    }
}

#[cfg(test)]
mod tests {
    use wobble_content::files::Memory;

    use super::*;

    /// A disk that ignores letter case, as Windows's does.
    struct Careless(Memory);

    impl Files for Careless {
        fn bytes(&self, path: &str) -> io::Result<Vec<u8>> {
            self.0.bytes(&path.to_lowercase())
        }

        fn names(&self, path: &str) -> Vec<String> {
            self.0.names(&path.to_lowercase())
        }

        fn exists(&self, path: &str) -> bool {
            self.0.exists(&path.to_lowercase())
        }
    }

    #[test]
    fn wrong_case_is_found_on_a_disk_that_ignores_it() {
        let files = [("a.mtl", "# Art\nmap_Kd art/ok.png\nmap_Kd Art\\b.png"), ("art/b.png", ""), ("art/ok.png", "")];
        let spelling = Spelling::new(Arc::new(Careless(files.into_iter().collect())));
        assert_eq!(spelling.find("a.mtl", "Art\\b.png").unwrap(), "art/b.png");
        spelling.find("a.mtl", "./art/ok.png").unwrap();
        assert_eq!(spelling.faults(&BTreeSet::new()), [Error::new("a.mtl", complaint("Art", "art/b.png")).at_line(3)]);
    }
}
