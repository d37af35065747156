//! Debian's nginx on loopback, serving one folder over HTTP and HTTPS.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

pub struct Nginx {
    folder: PathBuf,
    ports: [u16; 2],
    process: Child,
}

impl Nginx {
    /// Serves `folder/site`, with a new certificate. Without nginx there is none, which in CI is a failure.
    pub fn start(folder: &Path) -> Option<Self> {
        let program = ["/usr/sbin/nginx", "/usr/bin/nginx"].into_iter().find(|path| Path::new(path).exists());
        let Some(program) = program else {
            wobble_conformance::skip_test("nginx");
            return None;
        };
        let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=test \
                       -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE -keyout key.pem -out cert.pem";
        assert!(
            Command::new("openssl").args(request.split(' ')).current_dir(folder).output().unwrap().status.success()
        );
        let ports =
            [0; 2].map(|_| TcpListener::bind("127.0.0.1:0").unwrap()).map(|free| free.local_addr().unwrap().port());
        let temporary =
            ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path tmp;")).concat();
        let settings = format!(
            "daemon off; master_process off; pid nginx.pid; error_log stderr crit; events {{}}
             http {{ {temporary} log_format short '$uri $body_bytes_sent'; access_log access.log short;
                 server {{ listen 127.0.0.1:{}; listen 127.0.0.1:{} ssl; root .;
                     ssl_certificate cert.pem; ssl_certificate_key key.pem; }} }}",
            ports[0], ports[1]
        );
        fs::write(folder.join("nginx.conf"), settings).unwrap();
        let mut command = Command::new(program);
        command.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder).stdin(Stdio::null());
        let mut nginx = Self { folder: folder.into(), ports, process: command.spawn().unwrap() };
        // The file is written once the ports are bound.
        while !folder.join("nginx.pid").exists() {
            assert!(nginx.process.try_wait().unwrap().is_none(), "nginx did not start");
            std::thread::sleep(Duration::from_millis(5));
        }
        Some(nginx)
    }

    pub fn http(&self) -> String {
        format!("http://127.0.0.1:{}/site", self.ports[0])
    }

    pub fn https(&self) -> String {
        format!("https://127.0.0.1:{}/site/", self.ports[1])
    }

    /// The path in the site and the size of each response since the last call.
    pub fn take_log(&self) -> Vec<(String, u64)> {
        // It has one process, so by the time that it answers this, it has logged all that came before.
        let mut stream = TcpStream::connect(("127.0.0.1", self.ports[0])).unwrap();
        std::io::Write::write_all(&mut stream, b"GET /mark HTTP/1.0\r\n\r\n").unwrap();
        std::io::copy(&mut stream, &mut std::io::sink()).unwrap();
        let log = fs::read_to_string(self.folder.join("access.log")).unwrap();
        fs::write(self.folder.join("access.log"), "").unwrap();
        let lines = log.lines().filter_map(|line| line.strip_prefix("/site/")?.split_once(' '));
        lines.map(|(path, size)| (path.to_owned(), size.parse().unwrap())).collect()
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}
