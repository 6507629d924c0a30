//! The ring seen from the side, in a terminal, and the keys.

use std::io::{self, Write};
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEventKind};
use crossterm::style::{Color, Print, ResetColor, SetForegroundColor};
use crossterm::{cursor, execute, queue, terminal};
use sinew_core::{Fx, Simulation, Vec3};

use crate::rules::{Duel, EDGE, GRAB, JUMP, LEFT, RIGHT, THROW};
use crate::world::{BALL, HEAD, cm};

const COLUMNS: usize = 79;
const ROWS: usize = 18;
/// A terminal does not say when a key is let go, so a press lasts this many ticks.
const PRESS_TICKS: u32 = 15;

/// Has the terminal until it is dropped.
pub struct Screen {
    pressed: (u8, u32),
    grabbing: bool,
}

impl Screen {
    pub fn open() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), terminal::EnterAlternateScreen, cursor::Hide)?;
        Ok(Self { pressed: (0, 0), grabbing: false })
    }

    /// This tick's buttons, or `None` to quit.
    pub fn buttons(&mut self) -> io::Result<Option<u8>> {
        while event::poll(Duration::ZERO)? {
            let Event::Key(key) = event::read()? else { continue };
            match key.code {
                _ if key.kind == KeyEventKind::Release => {}
                KeyCode::Left | KeyCode::Char('a') => self.pressed = (LEFT, PRESS_TICKS),
                KeyCode::Right | KeyCode::Char('d') => self.pressed = (RIGHT, PRESS_TICKS),
                KeyCode::Up | KeyCode::Char('w') => self.pressed = (JUMP, PRESS_TICKS),
                KeyCode::Down | KeyCode::Char('s') => self.grabbing = !self.grabbing,
                KeyCode::Char(' ') => self.pressed = (THROW, PRESS_TICKS),
                KeyCode::Esc | KeyCode::Char('q' | 'c') => return Ok(None),
                _ => {}
            }
        }
        self.pressed.1 = self.pressed.1.saturating_sub(1);
        Ok(Some(if self.pressed.1 > 0 { self.pressed.0 } else { 0 } | if self.grabbing { GRAB } else { 0 }))
    }

    pub fn draw(&self, simulation: &Simulation<'_>, duel: &Duel, player: usize) -> io::Result<()> {
        let mut cells = [[(' ', Color::Reset); COLUMNS]; ROWS];
        let mut plot = |at: Vec3, mark| {
            let (column, row) = (
                (at.x * 12).to_num::<isize>() + COLUMNS as isize / 2,
                ROWS as isize - 2 - (at.y * 6).to_num::<isize>(),
            );
            cells
                .get_mut(row as usize)
                .and_then(|row| row.get_mut(column as usize))
                .into_iter()
                .for_each(|cell| *cell = mark);
        };
        (-100 * EDGE..100 * EDGE).for_each(|x| plot(Vec3::new(cm(x), cm(-10), Fx::ZERO), ('=', Color::Reset)));
        for view in simulation.view().instances() {
            let colour = [Color::Cyan, Color::Yellow][view.tag() as usize % 2];
            for (id, body) in view.rig().iter().flat_map(|rig| rig.bodies()).filter_map(|id| Some((id, view.body(id)?)))
            {
                if id == HEAD || view.kind() == Some(BALL) {
                    plot(body.pose.position, (if id == HEAD { '@' } else { 'O' }, colour));
                } else {
                    [-15, 0, 15]
                        .into_iter()
                        .for_each(|y| plot(body.pose.transform(Vec3::new(Fx::ZERO, cm(y), Fx::ZERO)), ('#', colour)));
                }
            }
        }
        let state = if simulation.tick() == 0 {
            "waiting for the other player"
        } else {
            ["you are blue", "you are yellow"][player]
        };
        let title =
            format!("{} : {}   {state}   a d walk, w jump, s grab, space throw, q quit", duel.score[0], duel.score[1]);
        let mut out = io::stdout().lock();
        queue!(out, cursor::MoveTo(0, 0), Print(title), terminal::Clear(terminal::ClearType::UntilNewLine))?;
        for run in cells.iter().flat_map(|row| {
            [&[('\r', Color::Reset), ('\n', Color::Reset)][..]].into_iter().chain(row.chunk_by(|a, b| a.1 == b.1))
        }) {
            queue!(out, SetForegroundColor(run[0].1), Print(run.iter().map(|cell| cell.0).collect::<String>()))?;
        }
        queue!(out, ResetColor).and_then(|()| out.flush())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        _ = execute!(io::stdout(), cursor::Show, terminal::LeaveAlternateScreen);
        _ = terminal::disable_raw_mode();
    }
}
