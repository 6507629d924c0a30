//! Progress of a long run, on standard error. A short run prints nothing.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

const QUIET_START: Duration = Duration::from_secs(1);
const TERMINAL_INTERVAL: Duration = Duration::from_millis(100);
const LOG_INTERVAL: Duration = Duration::from_secs(5);

/// On a terminal it is one line, redrawn and at last wiped. In a log it is a new line every few seconds.
pub struct Progress {
    label: &'static str,
    /// What it counts.
    unit: &'static str,
    total: u32,
    terminal: bool,
    started: Instant,
    due: Duration,
    /// Of the longest line drawn on the terminal.
    width: usize,
}

impl Progress {
    pub fn new(label: &'static str, total: u32) -> Self {
        Self::counting(label, "tick", total)
    }

    pub fn counting(label: &'static str, unit: &'static str, total: u32) -> Self {
        Self {
            label,
            unit,
            total,
            terminal: io::stderr().is_terminal(),
            started: Instant::now(),
            due: QUIET_START,
            width: 0,
        }
    }

    pub fn update(&mut self, done: u32) {
        let elapsed = self.started.elapsed();
        if elapsed < self.due || done == 0 {
            return;
        }
        let Self { label, unit, total, .. } = *self;
        let share = f64::from(done) / f64::from(total);
        let left = (elapsed.as_secs_f64() * (1.0 - share) / share).ceil();
        let line = format!("{label}: {unit} {done} of {total} ({:.0}%), about {left} s left", share * 100.0);
        if self.terminal {
            self.width = self.width.max(line.len());
            self.draw(&line);
        } else {
            super::console::note(line);
        }
        self.due = elapsed + if self.terminal { TERMINAL_INTERVAL } else { LOG_INTERVAL };
    }

    fn draw(&self, line: &str) {
        let _ = write!(io::stderr(), "\r{line:width$}\r", width = self.width);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.width > 0 {
            self.draw("");
        }
    }
}
