//! A web server on loopback that misbehaves on request.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;

#[derive(Clone, Debug)]
pub enum Fault {
    None,
    /// Closes the connection with no answer.
    Drop,
    /// Closes it after this many bytes of the body.
    Cut(usize),
    /// Goes silent after this many, until the client leaves.
    Stall(usize),
    Status(u16),
    WrongBytes,
    /// Sends zeros after the file until the client leaves.
    Endless,
    /// Sends the whole file, whatever was asked.
    NoRange,
    /// Sends the file's start and calls it a part.
    WrongRange,
    Redirect(String),
}

#[derive(Clone, Debug)]
pub struct Hit {
    pub path: String,
    pub from: usize,
    /// The earlier requests for the same path.
    pub nth: usize,
}

type Faults = Arc<dyn Fn(&Hit) -> Fault + Send + Sync>;

#[derive(Clone)]
pub struct Faulty {
    pub port: u16,
    root: PathBuf,
    log: Arc<Mutex<Vec<Hit>>>,
    faults: Arc<Mutex<Faults>>,
}

impl Faulty {
    pub fn serve(root: &Path) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (port, faults): (_, Faults) = (listener.local_addr().unwrap().port(), Arc::new(|_| Fault::None));
        let server = Self { port, root: root.into(), log: Arc::default(), faults: Arc::new(Mutex::new(faults)) };
        let shared = server.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let server = shared.clone();
                thread::spawn(move || server.answer(stream));
            }
        });
        server
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Sets how it misbehaves from now on, and empties the log.
    pub fn set(&self, faults: impl Fn(&Hit) -> Fault + Send + Sync + 'static) {
        *self.faults.lock().unwrap() = Arc::new(faults);
        self.take_log();
    }

    pub fn take_log(&self) -> Vec<Hit> {
        std::mem::take(&mut self.log.lock().unwrap())
    }

    fn answer(&self, mut stream: TcpStream) -> io::Result<()> {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let lines: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let path = lines.first().and_then(|line| line.split(' ').nth(1)).unwrap_or("/")[1..].to_owned();
        let range = |line: &String| line.to_lowercase().strip_prefix("range: bytes=")?.strip_suffix('-')?.parse().ok();
        let mut log = self.log.lock().unwrap();
        let nth = log.iter().filter(|hit| hit.path == path).count();
        let hit = Hit { from: lines.iter().find_map(range).unwrap_or(0), nth, path };
        log.push(hit.clone());
        drop(log);
        let faults = self.faults.lock().unwrap().clone();
        let (fault, file) = (faults(&hit), std::fs::read(self.root.join(hit.path.trim_start_matches("moved/"))));

        let mut head =
            |status: u16, more: String| write!(stream, "HTTP/1.1 {status} X\r\nConnection: close\r\n{more}\r\n");
        let mut file = match (&fault, file) {
            (Fault::Drop, _) => return Ok(()),
            (Fault::Status(status), _) => return head(*status, String::new()),
            (Fault::Redirect(to), _) => return head(302, format!("Location: {to}\r\nContent-Length: 0\r\n")),
            (_, Err(_)) => return head(404, String::new()),
            (_, Ok(file)) => file,
        };
        let from = if matches!(fault, Fault::NoRange | Fault::WrongRange) { 0 } else { hit.from };
        let length = format!("Content-Length: {}\r\n", file.len() - from);
        match fault {
            Fault::Endless => head(200, String::new())?,
            _ if from == 0 && !matches!(fault, Fault::WrongRange) => head(200, length)?,
            _ => head(206, format!("{length}Content-Range: bytes {from}-{}/{}\r\n", file.len() - 1, file.len()))?,
        }
        let body = &mut file[from..];
        match fault {
            Fault::Cut(count) => stream.write_all(&body[..count.min(body.len())]),
            Fault::Stall(count) => {
                stream.write_all(&body[..count.min(body.len())])?;
                io::copy(&mut stream, &mut io::sink()).map(drop)
            }
            Fault::Endless => io::copy(&mut io::Read::chain(&*body, io::repeat(0)), &mut stream).map(drop),
            Fault::WrongBytes => {
                body[body.len() / 2] ^= 1;
                stream.write_all(body)
            }
            _ => stream.write_all(body),
        }
    }
}
