//! The real binary, driven over HTTP and from its command line, against real Redis servers.

mod support;

mod starting;
