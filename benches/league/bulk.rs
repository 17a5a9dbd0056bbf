//! The jobs that read or write a whole league.

use std::time::Duration;

use crate::instance::{Instance, measure};

const JOBS: [&str; 6] =
    ["restore", "backup", "check", "Ledger CSV", "Standings CSV", "One player's history, all pages"];

pub async fn report(leagues: [&Instance; 3]) {
    let mut columns = vec![];
    for league in leagues {
        let host = league.sign_in(0).await;
        let download = async |path| measure(league.process.id(), async { drop(host.get(path).await) }).await;
        let history = async {
            let mut cursor = Some(String::new());
            while let Some(from) = cursor {
                let (_, page) = host.get(&format!("/api/history?limit=1000&cursor={from}")).await;
                cursor = page["next"].as_str().map(str::to_owned);
            }
        };
        columns.push([
            league.restore,
            league.run(&["backup", "copy"]).await,
            league.run(&["check"]).await,
            download("/host/ledger.csv").await,
            download("/host/standings.csv").await,
            measure(league.process.id(), history).await,
        ]);
    }
    let titles = leagues.map(|league| format!("{} entries", league.size.entries));
    println!("\n| Job: time, peak memory | {} |\n|---|---|---|---|", titles.join(" | "));
    for (row, job) in JOBS.iter().enumerate() {
        let cell = |(time, megabytes): (Duration, u64)| match megabytes {
            // Over before its memory could be read.
            0 => format!("{:.2} s", time.as_secs_f64()),
            _ => format!("{:.2} s, {megabytes} MB", time.as_secs_f64()),
        };
        println!(
            "| {job} | {} |",
            columns.iter().map(|column| cell(column[row])).collect::<Vec<_>>().join(" | ")
        );
    }
}
