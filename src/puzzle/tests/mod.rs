mod brute_force;
mod examples;
mod hints;
mod pictures;
mod properties;
