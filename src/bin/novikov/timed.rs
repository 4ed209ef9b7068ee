//! A writer that keeps the time-out.

use std::io::{self, BufWriter, Write};
use std::time::Instant;

use novikov::Stop;

const CHUNK_BYTES: usize = 1 << 16;
/// So much takes no time to speak of, so an answer or a line of a list up to this size is never cut.
const UNCUT_BYTES: usize = 4 << 20;

/// Fails with [`Stop::Timeout`] in the middle of a long answer once the deadline has passed. A flush ends an answer.
pub struct Timed<W> {
    inner: W,
    deadline: Option<Instant>,
    written: usize,
}

impl<W: Write> Timed<W> {
    pub fn buffered(inner: W, deadline: Option<Instant>) -> BufWriter<Timed<W>> {
        BufWriter::with_capacity(CHUNK_BYTES, Timed { inner, deadline, written: 0 })
    }
}

impl<W: Write> Write for Timed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.written > UNCUT_BYTES && self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(io::Error::other(Stop::TIMEOUT));
        }
        let written = self.inner.write(&bytes[..bytes.len().min(CHUNK_BYTES)])?;
        self.written = self.written.saturating_add(written);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.written = 0;
        self.inner.flush()
    }
}
