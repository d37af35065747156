//! Work that may take its process with it, such as loading a graphics driver, done in a child process.
//!
//! The parent calls [`run`]. The child calls [`serve`], and [`send`] for each result as soon as it has it, so that what
//! came before a crash is kept.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Drivers write to standard output too, so messages are marked.
const MESSAGE: &str = "\u{1e}message ";
const DONE: &str = "\u{1e}done";
const LONGEST_LINE: u64 = 256 << 20;

/// How a child ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// Its work returned.
    Finished,
    /// It died first. The text has its exit status and the last that it printed.
    Crashed(String),
    /// It sent nothing within the time limit, and was killed.
    Hung,
}

/// A command that starts this program again, without arguments.
pub fn this_program() -> io::Result<Command> {
    Ok(Command::new(std::env::current_exe()?))
}

/// Runs `command` and hands each message that it [`send`]s to `receive`. It is killed once it has sent nothing for
/// `patience`. An error means that it could not be started, or sent something that is no `T`.
pub fn run<T: DeserializeOwned>(
    command: &mut Command,
    patience: Duration,
    mut receive: impl FnMut(T),
) -> io::Result<Ending> {
    let (output, writer) = io::pipe()?;
    let spawned = command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer).spawn();
    // The command holds our end of the pipe, which would keep it from ever closing.
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = spawned?;
    let lines = read_lines(output);

    let (mut deadline, mut printed) = (Instant::now() + patience, Vec::new());
    let ending = loop {
        let Some(left) = deadline.checked_duration_since(Instant::now()) else { break Ok(Ending::Hung) };
        match lines.recv_timeout(left) {
            Ok(line) if line == DONE => break Ok(Ending::Finished),
            Ok(line) => match line.strip_prefix(MESSAGE).map(serde_json::from_str) {
                Some(Ok(message)) => {
                    receive(message);
                    deadline = Instant::now() + patience;
                }
                Some(Err(error)) => break Err(error.into()),
                None => {
                    printed.push(line.chars().take(200).collect::<String>());
                    printed.drain(..printed.len().saturating_sub(3));
                }
            },
            Err(RecvTimeoutError::Timeout) => {}
            // The pipe closes a moment before the status is known.
            Err(RecvTimeoutError::Disconnected) => match child.try_wait() {
                Ok(None) => thread::sleep(Duration::from_millis(2)),
                Ok(Some(status)) => {
                    printed.insert(0, status.to_string());
                    break Ok(Ending::Crashed(printed.join("; ")));
                }
                Err(error) => break Err(error),
            },
        }
    };
    // A process stuck inside a kernel driver may outlive even a kill, so another thread does the waiting.
    child.kill().ok();
    thread::spawn(move || child.wait());
    ending
}

/// The lines of `output` that are not blank, read on a thread of their own.
fn read_lines(output: impl Read + Send + 'static) -> mpsc::Receiver<String> {
    let (sender, lines) = mpsc::sync_channel(64);
    thread::spawn(move || {
        let (mut output, mut bytes) = (BufReader::new(output), Vec::new());
        while output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes).is_ok_and(|count| count > 0) {
            let line = String::from_utf8_lossy(&bytes).trim_end().to_owned();
            if !line.is_empty() && sender.send(line).is_err() {
                break;
            }
            bytes.clear();
        }
    });
    lines
}

/// Does `work` as the child of [`run`], and ends the process. It also ends if the parent goes away.
pub fn serve(work: impl FnOnce()) -> ! {
    crash_quietly();
    thread::spawn(|| {
        io::copy(&mut io::stdin(), &mut io::sink()).ok();
        exit_now(1);
    });
    work();
    write_line(DONE);
    exit_now(0)
}

/// Sends `message` to the parent, which also starts its time limit afresh.
pub fn send(message: &impl Serialize) {
    write_line(&format!("{MESSAGE}{}", serde_json::to_string(message).expect("messages are plain data")));
}

fn write_line(line: &str) {
    // Standard error shares the pipe, and a driver may have left a line unfinished.
    let _quiet = io::stderr().lock();
    io::stdout().lock().write_all(format!("\n{line}\n").as_bytes()).ok();
}

/// A crash is an expected answer here, so it opens no dialog and leaves no core file.
#[expect(unsafe_code, reason = "the standard library has neither call")]
fn crash_quietly() {
    #[cfg(unix)]
    // SAFETY: the limit outlives the call.
    unsafe {
        libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
    }
    #[cfg(windows)]
    // SAFETY: it takes no pointer.
    unsafe {
        use windows_sys::Win32::System::Diagnostics::Debug::*;
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    }
}

/// Ends the process without running exit handlers, where a stuck driver would wait for its own threads.
#[expect(unsafe_code, reason = "the standard library has no exit that skips the handlers")]
pub(crate) fn exit_now(code: i32) -> ! {
    // SAFETY: it only ends the process.
    unsafe { libc::_exit(code) }
}

/// Makes the program's ordinary end skip the exit handlers registered so far, once a driver has been left hanging.
#[cfg_attr(all(target_os = "linux", target_env = "gnu"), expect(unsafe_code, reason = "a call into glibc"))]
pub(crate) fn skip_exit_handlers() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use std::ffi::{c_int, c_void};
        unsafe extern "C" {
            safe fn on_exit(handler: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
        }
        extern "C" fn leave(code: c_int, _: *mut c_void) {
            exit_now(code)
        }
        // Handlers run from the latest to the earliest.
        on_exit(leave, std::ptr::null_mut());
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn check(script: &str, patience_ms: u64) -> (Vec<u32>, Ending) {
        let script = format!("say() {{ printf '\\n\\036%s\\n' \"$*\"; }}; {script}");
        let (mut command, mut messages) = (Command::new("sh"), Vec::new());
        let ending = run(command.args(["-c", &script]), Duration::from_millis(patience_ms), |n| messages.push(n));
        (messages, ending.unwrap())
    }

    #[test]
    fn messages_are_picked_out_of_other_output() {
        let script = "printf noise; say message 1; echo 5 >&2; say message 2; say done; exec sleep 60";
        assert_eq!(check(script, 30_000), (vec![1, 2], Ending::Finished));
    }

    #[test]
    fn a_crash_keeps_earlier_messages_and_the_last_words() {
        let (messages, ending) = check("say message 7; echo ouch >&2; kill -KILL $$", 30_000);
        assert_eq!((messages, ending), (vec![7], Ending::Crashed("signal: 9 (SIGKILL); ouch".into())));
    }

    #[test]
    fn an_early_exit_is_a_crash_even_with_status_zero() {
        assert_eq!(check("exit 0", 30_000).1, Ending::Crashed("exit status: 0".into()));
    }

    #[test]
    fn silence_and_endless_chatter_are_hangs() {
        assert_eq!(check("exec sleep 60", 100).1, Ending::Hung);
        assert_eq!(check("exec yes", 100).1, Ending::Hung);
    }
}
