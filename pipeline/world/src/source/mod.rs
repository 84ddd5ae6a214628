//! One reader for each kind of file in a project. A reader sees its file alone, so that its
//! result can be remembered; the loader puts the results together.

pub(crate) mod annotations;
pub(crate) mod art;
pub(crate) mod blk;
pub(crate) mod blockset;
pub(crate) mod buildings;
pub(crate) mod colors;
pub(crate) mod events;
pub(crate) mod game;
pub(crate) mod map;
pub(crate) mod polished;
pub(crate) mod props;
pub(crate) mod sheet;
pub(crate) mod speech;
