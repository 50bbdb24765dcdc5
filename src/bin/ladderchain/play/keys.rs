//! The keyboard. The terminal is raw only while a key is awaited, so Ctrl-C at any other time finds it as it was.

use std::io::{self, IsTerminal, Read};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crossterm::event::{self, KeyCode, KeyModifiers};
use crossterm::terminal;

/// It is held while the terminal's mode is changed.
static MODE: Mutex<()> = Mutex::new(());

struct RawMode;

impl RawMode {
    fn enter() -> io::Result<Self> {
        let _mode = MODE.lock();
        terminal::enable_raw_mode().map(|()| Self)
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        terminal::disable_raw_mode().ok();
    }
}

/// Lets a signal that ends the program put the terminal back first.
#[cfg(unix)]
pub fn restore_on_signal() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            // The lock is held to the end, so that the terminal is not made raw again.
            let _mode = MODE.lock();
            terminal::disable_raw_mode().ok();
            signal_hook::low_level::emulate_default_handler(signal).ok();
        }
    });
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    Roll,
    /// A digit, as an index from 0.
    Take(usize),
    Quit,
}

/// What the next event asks for, if anything.
fn next_choice() -> io::Result<Option<Choice>> {
    let Some(key) = event::read()?.as_key_press_event() else { return Ok(None) };
    let has_control = key.modifiers.contains(KeyModifiers::CONTROL);
    Ok(match key.code {
        KeyCode::Char(' ') | KeyCode::Enter => Some(Choice::Roll),
        KeyCode::Char(digit @ '1'..='9') => Some(Choice::Take(digit as usize - '1' as usize)),
        KeyCode::Char('q' | 'Q') | KeyCode::Esc => Some(Choice::Quit),
        KeyCode::Char('c' | 'd') if has_control => Some(Choice::Quit),
        _ => None,
    })
}

/// Waits for a person's choice.
pub fn ask() -> io::Result<Choice> {
    if !io::stdin().is_terminal() {
        return choice_from_pipe();
    }
    let _raw = RawMode::enter()?;
    loop {
        if let Some(choice) = next_choice()? {
            return Ok(choice);
        }
    }
}

/// A space or a new line rolls, and the pipe's end quits.
fn choice_from_pipe() -> io::Result<Choice> {
    for byte in io::stdin().lock().bytes() {
        match byte? {
            b' ' | b'\n' => return Ok(Choice::Roll),
            digit @ b'1'..=b'9' => return Ok(Choice::Take((digit - b'1').into())),
            b'q' | b'Q' => return Ok(Choice::Quit),
            _ => {}
        }
    }
    Ok(Choice::Quit)
}

/// Waits before the computer rolls, unless someone quits meanwhile.
pub fn pause(delay: Duration) -> io::Result<Choice> {
    if delay.is_zero() || !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        std::thread::sleep(delay);
        return Ok(Choice::Roll);
    }
    let _raw = RawMode::enter()?;
    let began = Instant::now();
    while event::poll(delay.saturating_sub(began.elapsed()))? {
        if next_choice()? == Some(Choice::Quit) {
            return Ok(Choice::Quit);
        }
    }
    Ok(Choice::Roll)
}
