//! `solveonce check`: whether every index follows from the records. It works while the league is in use.

use super::ledger;
use super::summary::Summary;
use crate::server::store::{AppResult, Schema, Store, indexes};

/// What a check found.
pub(crate) struct Report {
    pub summary: Summary,
    pub problems: Vec<String>,
}

pub(crate) async fn check(store: &Store, schema: &Schema) -> AppResult<Report> {
    let (audited, checked) = tokio::join!(ledger::audit(store), indexes::check(store, schema));
    let (entries, mut problems) = audited?;
    problems.extend(checked?);
    let undeclared = schema.undeclared(store).await?;
    problems.extend(undeclared.iter().map(|name| format!("{name:?} is not a key that SolveOnce declares")));
    Ok(Report { summary: Summary::new(store, entries).await?, problems })
}
