//! Downloads from one web server, and from no other.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::sync::Arc;
use std::time::Duration;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use ureq::http::{Response, Uri};
use ureq::tls::{PemItem, RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::format::{Blob, MAX_META_BYTES, META};
use super::{ClientOptions, Meter};

/// Downloads at a time.
pub const CONNECTIONS: usize = 6;
const MAX_REDIRECTS: usize = 5;
/// Bytes a second under which a connection counts as stalled.
const SLOWEST: u64 = 2 << 10;
/// A try that brings this much that is new is not held against the server.
const HEADWAY: usize = 16 << 10;
/// What people type in a URL that has to be escaped.
const TYPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');

/// Why a request came to nothing.
#[derive(Clone, Debug)]
pub struct Failure {
    pub reason: String,
    /// The answer was clear, so asking again would not help.
    pub refused: bool,
    /// There was no answer, so asking for something else would not help either.
    pub silent: bool,
}

impl Failure {
    pub fn refused(reason: impl ToString) -> Self {
        Self { reason: reason.to_string(), refused: true, silent: false }
    }

    fn passing(reason: impl ToString) -> Self {
        Self { reason: reason.to_string(), refused: false, silent: false }
    }
}

pub struct Server {
    agent: Agent,
    /// The pack's folder, with a closing slash, and the query that goes with each request.
    base: String,
    query: String,
    /// `base` without any password.
    pub label: String,
    options: ClientOptions,
}

/// An object that has partly come, and the file that keeps it for the next start.
pub struct Partial {
    pub bytes: Vec<u8>,
    pub journal: Option<File>,
}

impl Server {
    pub fn new(url: &str, options: &ClientOptions) -> Result<Self, String> {
        let typed = utf8_percent_encode(url.trim(), TYPED).to_string();
        let uri: Uri = typed.parse().map_err(|error| format!("this is not a URL: {error}"))?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) = (uri.scheme_str(), uri.authority()) else {
            return Err("a pack's URL starts with http:// or https://".into());
        };
        let path = uri.path().strip_suffix(&format!("/{META}")).unwrap_or(uri.path()).trim_end_matches('/');
        let host = authority.as_str().rsplit('@').next().unwrap_or_default();

        #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but is small and builds everywhere")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let mut tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider);
        if let Some(file) = options.certificates.as_ref().filter(|_| scheme == "https") {
            let pem = std::fs::read(file).map_err(|error| format!("{}: {error}", file.display()))?;
            let certificate = |item| if let Ok(PemItem::Certificate(root)) = item { Some(root) } else { None };
            let roots: Vec<_> = ureq::tls::parse_pem(&pem).filter_map(certificate).collect();
            tls = tls.root_certs(RootCerts::new_with_certs(&roots));
        }
        let mut config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("wobble/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_connections_per_host(CONNECTIONS)
            .timeout_resolve(Some(options.patience))
            .timeout_connect(Some(options.patience))
            .timeout_send_request(Some(options.patience))
            .timeout_recv_response(Some(options.patience))
            .timeout_per_read(Some(options.patience));
        let address = authority.host().trim_matches(['[', ']']).parse::<std::net::IpAddr>();
        if authority.host() == "localhost" || address.is_ok_and(|address| address.is_loopback()) {
            config = config.proxy(None);
        }
        Ok(Self {
            agent: config.build().new_agent(),
            base: format!("{scheme}://{authority}{path}/"),
            query: uri.query().map(|query| format!("?{query}")).unwrap_or_default(),
            label: format!("{scheme}://{host}{path}/"),
            options: options.clone(),
        })
    }

    /// The meta file. In a `hurry` there is a cached game to fall back on, so the server gets little time.
    pub fn meta(&self, hurry: bool) -> Result<Vec<u8>, Failure> {
        let (tries, time) =
            if hurry { (2, self.options.patience / 5) } else { (self.options.tries, self.options.patience * 2) };
        self.retry(tries, || {
            let read = |mut response: Response<Body>| {
                response.body_mut().with_config().limit(MAX_META_BYTES).read_to_vec().map_err(|error| match error {
                    ureq::Error::BodyExceedsLimit(_) => Failure::refused("this is too large for a pack's meta file"),
                    other => Failure::passing(other),
                })
            };
            (self.get(META, 0, true, time).and_then(read), false)
        })
    }

    /// Completes `partial`, so that it matches `blob`.
    pub fn object(&self, blob: &Blob, partial: &mut Partial) -> Result<(), Failure> {
        let (mut furthest, mut fresh) = (0, false);
        self.retry(self.options.tries, || {
            let before = furthest.max(partial.bytes.len());
            let result = self.continue_object(blob, partial, fresh, &mut furthest);
            if result.is_ok() && !blob.matches(&partial.bytes) {
                partial.clear();
                // A proxy on the way may hold the wrong bytes.
                fresh = true;
                return (Err(Failure::passing("the download does not match its hash")), false);
            }
            (result, furthest >= before + HEADWAY)
        })
    }

    fn continue_object(
        &self,
        blob: &Blob,
        partial: &mut Partial,
        fresh: bool,
        furthest: &mut usize,
    ) -> Result<(), Failure> {
        let mut report = |length: usize| {
            self.meter().advance(length.saturating_sub(*furthest) as u64);
            *furthest = length.max(*furthest);
        };
        report(partial.bytes.len());
        let from = partial.bytes.len() as u64;
        if from >= blob.size {
            return Ok(());
        }
        let time = self.options.patience * 3 + Duration::from_secs(blob.size / SLOWEST);
        let response = self.get(&blob.path(), from, fresh, time)?;
        let range = response.headers().get("content-range").and_then(|value| value.to_str().ok());
        if response.status() == 200 {
            partial.clear();
        } else if !range.is_some_and(|range| range.starts_with(&format!("bytes {from}-"))) {
            partial.clear();
            return Err(Failure::passing("the server sent another part than was asked for"));
        }
        let mut body = response.into_body().into_reader();
        let mut buffer = vec![0; 64 << 10];
        while partial.bytes.len() as u64 <= blob.size {
            match body.read(&mut buffer).map_err(Failure::passing)? {
                _ if self.meter().is_cancelled() => return Err(Failure::refused("the download was cancelled")),
                0 if (partial.bytes.len() as u64) < blob.size => return Err(Failure::passing("the file ends early")),
                0 => break,
                count => partial.push(&buffer[..count]),
            }
            report(partial.bytes.len().min(blob.size as usize));
        }
        Ok(())
    }

    /// Calls `attempt`, which also says whether it made headway, until it succeeds or `tries` in a row have not.
    fn retry<T>(&self, tries: u32, mut attempt: impl FnMut() -> (Result<T, Failure>, bool)) -> Result<T, Failure> {
        let mut failures = 0;
        loop {
            if self.meter().is_cancelled() {
                return Err(Failure::refused("the download was cancelled"));
            }
            let (result, headway) = attempt();
            failures = if headway { 0 } else { failures + 1 };
            match result {
                Err(failure) if !failure.refused && failures < tries => {
                    std::thread::sleep(self.options.back_off * ((1 << failures.min(8)) / 2));
                }
                result => return result,
            }
        }
    }

    /// A response that holds `path`, from the byte `from` on if the server can do that.
    fn get(&self, path: &str, from: u64, fresh: bool, time: Duration) -> Result<Response<Body>, Failure> {
        let mut uri: Uri = format!("{}{path}{}", self.base, self.query).parse().map_err(Failure::refused)?;
        for _ in 0..=MAX_REDIRECTS {
            let mut request = self.agent.get(&uri).config().timeout_global(Some(time)).build();
            if from > 0 {
                request = request.header("Range", format!("bytes={from}-"));
            }
            if fresh {
                request = request.header("Cache-Control", "no-cache");
            }
            let response = request.call().map_err(|error| Failure { silent: true, ..Failure::passing(error) })?;
            let answer = format!("the server answered {}", response.status());
            match (response.status().as_u16(), response.headers().get("location").map(|value| value.to_str())) {
                (200 | 206 | 416, _) => return Ok(response),
                (301..=303 | 307 | 308, Some(Ok(location))) => uri = follow(&uri, location)?,
                (408 | 429 | 500.., _) => return Err(Failure::passing(answer)),
                _ => return Err(Failure::refused(answer)),
            }
        }
        Err(Failure::refused("the server redirects in a circle"))
    }

    pub fn meter(&self) -> &Meter {
        &self.options.meter
    }
}

/// Where a redirect leads, if that is the same host and port, or from HTTP to HTTPS on the usual ports.
pub fn follow(from: &Uri, location: &str) -> Result<Uri, Failure> {
    let scheme = from.scheme_str().unwrap_or_default();
    let origin = format!("{scheme}://{}", from.authority().map_or("", |authority| authority.as_str()));
    let whole = match location {
        _ if location.starts_with("//") => format!("{scheme}:{location}"),
        _ if location.starts_with('/') => format!("{origin}{location}"),
        _ if location.split(['/', '?']).next().is_some_and(|first| first.contains(':')) => location.into(),
        _ => format!("{origin}{}/{location}", crate::files::parent(from.path())),
    };
    let place = |uri: &Uri| {
        let secure = uri.scheme_str().filter(|scheme| matches!(*scheme, "http" | "https"))? == "https";
        Some((uri.host()?.to_lowercase(), (secure, uri.port_u16().unwrap_or(if secure { 443 } else { 80 }))))
    };
    let stays = |to: &Uri| {
        place(from).zip(place(to)).is_some_and(|((host, port), (new_host, new_port))| {
            host == new_host && (port == new_port || (port, new_port) == ((false, 80), (true, 443)))
        })
    };
    let elsewhere =
        || Failure::refused(format!("the server redirects to {location:?}, and a pack may not leave its host"));
    whole.parse().ok().filter(stays).ok_or_else(elsewhere)
}

// The journal only saves time, so the download goes on without it if it cannot be written.
impl Partial {
    fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend(bytes);
        self.journal.take_if(|journal| journal.write_all(bytes).is_err());
    }

    fn clear(&mut self) {
        self.bytes.clear();
        self.journal.take_if(|journal| journal.set_len(0).and_then(|()| journal.rewind()).is_err());
    }
}
