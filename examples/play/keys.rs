//! The keyboard. The terminal is raw only while a key is awaited, so Ctrl-C at any other time finds it as it was.

use std::io::{self, IsTerminal, Read};
use std::time::{Duration, Instant};

use crossterm::event::{self, KeyCode, KeyModifiers};
use crossterm::terminal;

struct RawMode;

impl RawMode {
    fn enter() -> io::Result<Self> {
        terminal::enable_raw_mode().map(|()| Self)
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        terminal::disable_raw_mode().ok();
    }
}

/// Whether the next event asks to roll or to quit, if either.
fn next_choice() -> io::Result<Option<bool>> {
    Ok(event::read()?.as_key_press_event().and_then(|key| match key.code {
        KeyCode::Char(' ') | KeyCode::Enter => Some(true),
        KeyCode::Char('q' | 'Q') | KeyCode::Esc => Some(false),
        KeyCode::Char('c' | 'd') if key.modifiers.contains(KeyModifiers::CONTROL) => Some(false),
        _ => None,
    }))
}

/// Whether the player rolls rather than quits. From a pipe, a space or a new line rolls, and its end quits.
pub fn wait_for_roll() -> io::Result<bool> {
    if !io::stdin().is_terminal() {
        let choice = io::stdin()
            .lock()
            .bytes()
            .find(|byte| matches!(byte, Err(_) | Ok(b' ' | b'\n' | b'q' | b'Q')));
        return Ok(matches!(choice.transpose()?, Some(b' ' | b'\n')));
    }
    let _raw = RawMode::enter()?;
    loop {
        if let Some(rolls) = next_choice()? {
            return Ok(rolls);
        }
    }
}

/// Waits, and says whether to go on.
pub fn pause(delay: Duration) -> io::Result<bool> {
    if delay.is_zero() || !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        std::thread::sleep(delay);
        return Ok(true);
    }
    let (_raw, began) = (RawMode::enter()?, Instant::now());
    while event::poll(delay.saturating_sub(began.elapsed()))? {
        if next_choice()? == Some(false) {
            return Ok(false);
        }
    }
    Ok(true)
}
