//! Collects what a test logs, as lines of JSON.

use std::cell::RefCell;
use std::io;
use std::sync::Once;

thread_local! {
    /// What this thread's test has logged. The subscriber is global, because tracing caches who listens.
    static LOG: RefCell<Vec<u8>> = RefCell::default();
}

struct ThreadLog;

impl io::Write for ThreadLog {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        LOG.with_borrow_mut(|log| log.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn start() {
    static SUBSCRIBER: Once = Once::new();
    SUBSCRIBER.call_once(|| tracing_subscriber::fmt().json().with_writer(|| ThreadLog).init());
    LOG.take();
}

pub fn take() -> String {
    String::from_utf8(LOG.take()).unwrap()
}
