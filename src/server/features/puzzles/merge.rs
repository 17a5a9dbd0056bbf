//! Deciding what the play record holds when a save arrives, perhaps late, twice, or from a second device.

use crate::api::progress::Progress;

/// The later move wins. If neither device had seen the other's grid, the loser's is kept for Undo.
pub(super) fn merge(stored: Progress, saved: Progress) -> Progress {
    let is_other_work = saved.device != stored.device && saved.grid != stored.grid && !stored.grid.is_empty();

    if saved.version <= stored.version {
        if !is_other_work || saved.grid == stored.undo_grid {
            return stored;
        }
        // A new version makes open pages take this in, and keeps a skip from dropping it unseen.
        return Progress { undo_grid: saved.grid, conflict: true, version: stored.version + 1, ..stored };
    }

    let has_seen_stored = saved.based_on >= stored.version;
    if has_seen_stored {
        saved
    } else if is_other_work {
        Progress { undo_grid: stored.grid, conflict: true, ..saved }
    } else if stored.conflict {
        // The device has yet to hear of the conflict, so its save must not erase the other grid.
        Progress { undo_grid: stored.undo_grid, conflict: true, ..saved }
    } else {
        saved
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn save(device: &str, grid: &str, version: u64, based_on: u64) -> Progress {
        Progress { grid: grid.into(), version, based_on, device: device.into(), ..Progress::default() }
    }

    fn grids(progress: &Progress) -> (&str, &str, bool) {
        (&progress.grid, &progress.undo_grid, progress.conflict)
    }

    #[test]
    fn devices_that_take_turns_have_no_conflict() {
        let merged = merge(save("phone", "1..", 10, 0), save("laptop", "11.", 20, 10));
        assert_eq!(grids(&merged), ("11.", "", false));
    }

    #[test]
    fn a_device_has_no_conflict_with_its_own_save_whose_answer_was_lost() {
        let merged = merge(save("phone", "1..", 10, 0), save("phone", "11.", 20, 0));
        assert_eq!(grids(&merged), ("11.", "", false));
    }

    #[test]
    fn a_late_save_undoes_nothing() {
        let stored = save("phone", "11.", 20, 0);
        assert_eq!(merge(stored.clone(), save("phone", "1..", 10, 0)), stored);
    }

    #[test]
    fn the_later_move_wins_in_either_order_and_a_repeat_changes_nothing() {
        let (earlier, later) = (save("phone", "1..", 10, 0), save("laptop", "..0", 20, 0));
        for (first, second) in [(&earlier, &later), (&later, &earlier)] {
            let merged = merge(first.clone(), second.clone());
            assert_eq!(grids(&merged), ("..0", "1..", true));
            assert_eq!(merge(merged.clone(), first.clone()), merged);
            assert_eq!(merge(merged.clone(), second.clone()), merged);
        }
    }

    #[test]
    fn a_conflict_is_kept_until_the_winner_has_seen_it() {
        let conflict = merge(save("laptop", "..0", 20, 0), save("phone", "1..", 10, 0));
        let unaware = merge(conflict, save("laptop", ".00", 30, 20));
        assert_eq!(grids(&unaware), (".00", "1..", true));
        assert!(!merge(unaware, save("laptop", "000", 40, 30)).conflict);
    }
}
