//! Lets a future outlive its caller, without paying for a task unless it has to.

use std::pin::Pin;
use std::task::{Context, Poll};

use tokio::runtime::Handle;
use tracing::{Instrument, Span};

/// Runs in its caller's task, and moves to a task of its own if it is dropped unfinished, as it is when
/// a client hangs up.
pub(super) struct Uncancellable<F: Future<Output: Send> + Send + 'static> {
    future: Option<Pin<Box<F>>>,
    span: Span,
}

impl<F: Future<Output: Send> + Send + 'static> Uncancellable<F> {
    pub fn new(future: F) -> Self {
        Self { future: Some(Box::pin(future)), span: Span::current() }
    }
}

impl<F: Future<Output: Send> + Send + 'static> Future for Uncancellable<F> {
    type Output = F::Output;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        // Taken out, so that a future that panics is dropped and not resumed.
        let mut future = self.future.take().expect("polled after it finished");
        let poll = future.as_mut().poll(context);
        if poll.is_pending() {
            self.future = Some(future);
        }
        poll
    }
}

impl<F: Future<Output: Send> + Send + 'static> Drop for Uncancellable<F> {
    fn drop(&mut self) {
        if let Some(future) = self.future.take() {
            detach(future.instrument(self.span.clone()));
        }
    }
}

/// Spawns `future`, unless the runtime is gone. Unlike `tokio::spawn`, it is safe in a destructor.
pub(super) fn detach(future: impl Future<Output: Send> + Send + 'static) {
    if let Ok(runtime) = Handle::try_current() {
        runtime.spawn(future);
    }
}
