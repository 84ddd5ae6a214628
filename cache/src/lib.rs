//! A content-addressed build cache.
