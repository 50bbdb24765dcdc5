//! Keyboard input. The terminal is in raw mode only while a key is awaited, so Ctrl-C at any other time leaves the
//! terminal in its normal mode.

use std::io::{self, IsTerminal, Read};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crossterm::event::{self, KeyCode, KeyModifiers};
use crossterm::terminal;

/// The lock that keeps raw mode from being entered while a signal is ending the program.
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

/// Installs a handler that takes the terminal out of raw mode before a signal ends the program.
#[cfg(unix)]
pub fn restore_on_signal() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            // The lock is held until the process exits, so that raw mode cannot be entered again.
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
    /// The option chosen with a digit key. The key `1` is index 0.
    Take(usize),
    Quit,
}

/// Reads one terminal event. Returns `None` if it is not a key that the game uses.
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

/// Reads a choice from piped input. A space or a newline rolls, a digit chooses, and `q` or the end of input quits.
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
