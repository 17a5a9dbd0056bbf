mod brute_force;
mod examples;
mod properties;
