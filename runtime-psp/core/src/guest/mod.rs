//! The playtest guest.
