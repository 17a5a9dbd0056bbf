//! The API client, the tracker, the session handler and the CSV writer, in paused time.

mod calls;
mod countdown;
mod csv_export;
mod delivery;
mod logout;
mod next;
mod order;
mod outcomes;
mod records;
mod recovery;
mod refresh;
mod retries;
mod storage;
mod storm;
mod support;
mod turned_away;
