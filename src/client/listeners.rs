//! Subscriptions to changes.

use std::any::Any;
use std::sync::{Arc, Mutex, Weak};

use super::lock;

type Listener<T> = dyn Fn(&T) + Send + Sync;

/// Keeps a listener subscribed until it is dropped.
#[must_use = "dropping a subscription ends it"]
pub struct Subscription {
    _listener: Box<dyn Any + Send + Sync>,
}

impl Subscription {
    /// Keeps the listener for as long as the program runs.
    pub fn forever(self) {
        std::mem::forget(self);
    }
}

pub(super) struct Listeners<T>(Mutex<Vec<Weak<Listener<T>>>>);

impl<T: 'static> Listeners<T> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn add(&self, listener: Arc<Listener<T>>) -> Subscription {
        let mut all = lock(&self.0);
        all.retain(|listener| listener.strong_count() > 0);
        all.push(Arc::downgrade(&listener));
        Subscription { _listener: Box::new(listener) }
    }

    pub fn notify(&self, value: &T) {
        // The list is copied and the lock released, so that a listener may subscribe or cause another change.
        let all = lock(&self.0).clone();
        all.iter().filter_map(Weak::upgrade).for_each(|listener| listener(value));
    }
}
