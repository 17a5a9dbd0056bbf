//! The list of features. The routes, the schema and the audit all follow from it.

use crate::server::features;
use crate::server::league;
use crate::server::store::{AppResult, Schema, Store};
use crate::server::web::{Feature, sessions};

/// A backup reads the features' records in this order, so a feature comes before those whose records it
/// refers to.
pub(super) static FEATURES: &[&Feature] = &[
    &features::accounts::FEATURE,
    &features::boards::FEATURE,
    &features::class_list::FEATURE,
    &features::dailies::FEATURE,
    &features::flow::FEATURE,
    &features::friends::FEATURE,
    &features::gifts::FEATURE,
    &features::history::FEATURE,
    &features::hosting::FEATURE,
    &features::menu::FEATURE,
    &features::profile::FEATURE,
    &features::puzzles::FEATURE,
    &features::rewards::FEATURE,
    &features::rounds::FEATURE,
    &features::seasons::FEATURE,
    &features::shop::FEATURE,
];

pub(super) fn schema() -> Schema {
    let keys = FEATURES.iter().map(|feature| feature.keys).chain([&sessions::KEYS, &league::keys::KEYS]);
    Schema::new(keys, FEATURES.iter().filter_map(|feature| feature.on_account_deletion).collect())
}

/// The problems that the features find in their own records.
pub(super) async fn audit(store: &Store) -> AppResult<Vec<String>> {
    let mut problems = Vec::new();
    for audit in FEATURES.iter().filter_map(|feature| feature.audit) {
        problems.extend(audit(store).await?);
    }
    Ok(problems)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_keys_share_a_name_in_redis_or_in_lua() {
        let keys: Vec<_> = schema().keys().collect();
        for (index, key) in keys.iter().enumerate() {
            for earlier in &keys[..index] {
                assert_ne!(key.name(), earlier.name());
                assert_ne!(key.lua_name, earlier.lua_name);
            }
        }
    }
}
