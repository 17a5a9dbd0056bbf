//! How many connections one address may hold open. Each costs memory before any request can be judged.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};

type Counts = Arc<Mutex<HashMap<IpAddr, usize>>>;

pub(crate) struct Connections {
    per_address: usize,
    counts: Counts,
}

/// Counts as one of an address's connections until it is dropped.
pub(crate) struct ConnectionGuard {
    address: IpAddr,
    counts: Counts,
}

impl Connections {
    pub(super) fn new(per_address: usize) -> Self {
        Self { per_address, counts: Counts::default() }
    }

    /// `None` if the address has as many as it may.
    pub fn open(&self, address: IpAddr) -> Option<ConnectionGuard> {
        let mut counts = self.counts.lock().unwrap_or_else(PoisonError::into_inner);
        let count = counts.entry(address).or_default();
        if *count >= self.per_address {
            return None;
        }
        *count += 1;
        Some(ConnectionGuard { address, counts: self.counts.clone() })
    }
}

impl Drop for ConnectionGuard {
    fn drop(&mut self) {
        let mut counts = self.counts.lock().unwrap_or_else(PoisonError::into_inner);
        match counts.get_mut(&self.address) {
            Some(count) if *count > 1 => *count -= 1,
            _ => _ = counts.remove(&self.address),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_gets_another_connection_when_one_of_its_own_has_closed() {
        let connections = Connections::new(2);
        let (one, other) = (IpAddr::from([127, 0, 0, 1]), IpAddr::from([127, 0, 0, 2]));
        let mut open = vec![connections.open(one).unwrap(), connections.open(one).unwrap()];
        assert!(connections.open(one).is_none() && connections.open(other).is_some());
        open.pop();
        assert!(connections.open(one).is_some());
    }
}
