//! The score over time. The SVG counts in days and points and is stretched to fit; the labels are HTML.

use leptos::prelude::*;

use crate::api::me::ChartDay;
use crate::ui::components::empty::Empty;
use crate::ui::components::icon;
use crate::ui::format;
use crate::ui::testid;

#[component]
pub(super) fn ScoreChart(days: Vec<ChartDay>) -> impl IntoView {
    let best = days.iter().map(|day| day.score.0).max().unwrap_or(0);
    let (Some(first), Some(last), 1..) = (days.first(), days.last(), best) else {
        let advice = "Claim your first points, and your score is drawn here day by day.";
        return view! { <Empty icon=icon::PODIUM title="No points yet" advice /> }.into_any();
    };
    let (top, right) = (scale_top(best), days.len() - 1);
    let line = line(&days, top);
    let (since, until) = (format::date(&first.date), format::date(&last.date));
    let label = format!("Your score, from {} on {since} to {} on {until}", first.score, last.score);
    view! {
        <figure class="chart" role="img" aria-label=label data-testid=testid::PROFILE_CHART>
            <div class="chart-scale"><span>{top}</span><span>{top / 2}</span><span>"0"</span></div>
            <svg viewBox=format!("0 0 {right} {top}") preserveAspectRatio="none">
                <path class="chart-grid" d=format!("M0 0H{right}M0 {}H{right}M0 {top}H{right}", top / 2) />
                <path class="chart-area" d=format!("{line}V{top}H0z") />
                <path class="chart-line" d=line />
            </svg>
            <div class="chart-dates"><span>{since}</span><span>{until}</span></div>
        </figure>
    }
    .into_any()
}

/// The least round number that holds `best` and has a round half.
fn scale_top(best: i64) -> i64 {
    let mut tops = (0..17).flat_map(|power| [10, 20, 30, 40, 60, 80].map(|top| top * 10_i64.pow(power)));
    tops.find(|top| *top >= best).unwrap_or(best)
}

fn line(days: &[ChartDay], top: i64) -> String {
    let step = |(x, day): (usize, &ChartDay)| {
        format!("{}{x} {}", if x == 0 { 'M' } else { 'L' }, top - day.score.0.max(0))
    };
    days.iter().enumerate().map(step).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::Points;

    #[test]
    fn the_scale_ends_at_the_next_round_number() {
        assert_eq!([1, 10, 11, 45, 81, 2001].map(scale_top), [10, 10, 20, 60, 100, 3000]);
    }

    #[test]
    fn the_line_rises_with_the_score_and_stays_above_the_axis() {
        let days = [-5, 5, 20].map(Points).map(|score| ChartDay { date: String::new(), score });
        assert_eq!(line(&days, 20), "M0 20L1 15L2 0");
    }
}
