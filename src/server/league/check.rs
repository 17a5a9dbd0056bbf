//! `solveonce check`: whether every index follows from the records. It works while the league is in use.

use std::sync::Arc;

use super::ledger;
use super::summary::Summary;
use crate::server::store::{AppResult, KeyNames, Schema, Store, indexes};

/// What a check found.
pub(crate) struct Report {
    pub summary: Summary,
    pub problems: Vec<String>,
}

pub(crate) async fn check(store: &Store, schema: &Schema) -> AppResult<Report> {
    let names = Arc::new(KeyNames::list(store).await?);
    let (audited, checked) =
        tokio::join!(ledger::audit(store, &names), indexes::check(store, schema, &names));
    let (entries, mut problems) = audited?;
    problems.extend(checked?);
    // No backup would hold such a key.
    let undeclared = names.all().iter().filter(|name| schema.find(name).is_none());
    problems.extend(undeclared.map(|name| format!("{name:?} is not a key that SolveOnce declares")));
    Ok(Report { summary: Summary::new(store, entries).await?, problems })
}
