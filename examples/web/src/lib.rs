//! The WebAssembly interface between the page and the library.
//!
//! The page's worker calls [`room`] for a buffer, writes a request there, calls [`answer`], and reads the reply at
//! [`reply`]. A request is a line of JSON, followed by the bytes of any file. `page/protocol.ts` has the same types.

mod advice;
mod controls;
mod design;
mod figures;
mod files;
mod odds;
mod play;
mod reports;
mod request;

use std::cell::RefCell;
use std::ops::ControlFlow;

use ladderchain::Budget;

/// The memory limit. WebAssembly can address 4 GB, but a phone has far less available.
const MEMORY_LIMIT: u64 = 1_000_000_000;

thread_local! {
    /// The buffer that holds the request, and afterwards the reply.
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
}

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Tells the page what share of the work is done.
    safe fn progress(done: f64);
}

/// Allocates a buffer of `bytes` bytes for a request, and returns its address.
#[unsafe(no_mangle)]
pub extern "C" fn room(bytes: usize) -> *mut u8 {
    BUFFER.set(vec![0; bytes]);
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

/// Answers the request, and returns the length of the reply.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> usize {
    let budget = Budget::new().with_memory_limit(MEMORY_LIMIT).on_progress(|report| {
        progress(report.done);
        ControlFlow::Continue(())
    });
    BUFFER.set(request::answer(&BUFFER.take(), &budget).to_string().into_bytes());
    BUFFER.with_borrow(Vec::len)
}

/// The address of the reply.
#[unsafe(no_mangle)]
pub extern "C" fn reply() -> *const u8 {
    BUFFER.with_borrow(Vec::as_ptr)
}
