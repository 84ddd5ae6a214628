//! Data files, in Lua or JSON.
