//! A user's engine, as another process that reads and prints lines of JSON.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use novikov::testing::{Answer, Case};
use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::Failure;

const LONGEST_ANSWER: u64 = 16 << 20;
/// So much of the end of its standard error is shown when it fails.
const LAST_WORDS: usize = 2000;
/// How long a process that has closed its output, or whose input is closed, gets to end by itself.
const GRACE: Duration = Duration::from_millis(500);

/// A case for an engine to answer.
#[derive(Serialize, JsonSchema)]
pub struct Question<'c> {
    /// The level, as the text of a TOML file.
    level: String,
    /// The program's text.
    program: &'c str,
}

/// It is started when it is first asked, and again after it has failed to answer.
pub struct Engine {
    command: Vec<OsString>,
    running: Option<Process>,
}

impl Engine {
    pub fn new(command: Vec<OsString>) -> Engine {
        Engine { command, running: None }
    }

    /// Its answer, or why it has none. The outer error is that it can't be started at all.
    pub fn ask(&mut self, case: &Case, patience: Duration) -> Result<Result<Answer, String>, Failure> {
        let cannot_start = |error| Failure::Usage(format!("can't start {}: {error}", self.command[0].display()));
        let mut process =
            self.running.take().map_or_else(|| Process::start(&self.command), Ok).map_err(cannot_start)?;
        let question = Question { level: case.level.to_toml(), program: case.program.source() };
        _ = process.questions.as_ref().map(|questions| questions.send(serde_json::json!(question).to_string()));
        let reason = match process.answers.recv_timeout(patience) {
            Ok(line) => match Answer::from_json(&line) {
                Ok(answer) => {
                    self.running = Some(process);
                    return Ok(Ok(answer));
                }
                Err(error) => format!("it printed a line that is no answer\n{error}"),
            },
            Err(RecvTimeoutError::Timeout) => format!("it printed no line in {patience:?}; does it flush its output?"),
            Err(RecvTimeoutError::Disconnected) => process.end(GRACE),
        };
        process.end(Duration::ZERO);
        let said = process.last_words.recv_timeout(GRACE).unwrap_or_default();
        Ok(Err(if said.is_empty() {
            reason
        } else {
            format!("{reason}\nIts standard error ends:\n{}", said.trim_end())
        }))
    }
}

/// Each pipe is served by a thread, since any read or write may block for ever.
struct Process {
    child: Child,
    questions: Option<Sender<String>>,
    answers: Receiver<String>,
    last_words: Receiver<String>,
}

impl Process {
    fn start(command: &[OsString]) -> io::Result<Process> {
        let mut builder = Command::new(&command[0]);
        builder.args(&command[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = builder.spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((questions, asked), (answered, answers)) = (mpsc::channel::<String>(), mpsc::channel());
        let (said, last_words) = mpsc::channel();
        let process = Process { child, questions: Some(questions), answers, last_words };
        let ((mut input, output), errors) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        thread::Builder::new().spawn(move || {
            let mut output = BufReader::new(output);
            for question in asked {
                // An engine that has answered and gone can't be written to, but its answer is still there to read.
                _ = input.write_all(format!("{question}\n").as_bytes());
                let mut line = Vec::new();
                let Ok(1..) = (&mut output).take(LONGEST_ANSWER).read_until(b'\n', &mut line) else { return };
                _ = answered.send(String::from_utf8_lossy(&line).into_owned());
            }
        })?;
        thread::Builder::new().spawn(move || {
            let mut tail = VecDeque::with_capacity(LAST_WORDS);
            for byte in BufReader::new(errors).bytes().map_while(Result::ok) {
                tail.drain(..usize::from(tail.len() == LAST_WORDS));
                tail.push_back(byte);
            }
            _ = said.send(String::from_utf8_lossy(tail.make_contiguous()).into_owned());
        })?;
        Ok(process)
    }

    /// Closes its input, kills it unless it ends within `grace`, and says how it went.
    fn end(&mut self, grace: Duration) -> String {
        self.questions = None;
        let began = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(Some(status)) => return format!("it ended ({status})"),
                Ok(None) if began.elapsed() < grace => thread::sleep(Duration::from_millis(1)),
                _ => break,
            }
        }
        _ = self.child.kill().and_then(|()| self.child.wait());
        "it closed its output".into()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end(GRACE);
    }
}
