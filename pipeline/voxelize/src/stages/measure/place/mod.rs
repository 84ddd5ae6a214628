//! The placers. Each claims the tiles of one kind of shape, and writes a recipe for each distinct
//! drawing. The builders are in [`crate::shapes`].

mod bookcase;
mod building;
mod cutout;
mod figure;
mod floor;
mod mend;
mod plants;
mod region;
mod relief;
mod round;
mod search;
mod stairs;
mod standee;
#[cfg(test)]
mod tests;

pub(super) use mend::backdrop::place as backdrop;

use super::site::Site;
use super::volumes::{Volumes, fold_doors};

/// Runs the placers in the order in which they claim tiles, and measures the walls that are left.
pub(super) fn all(site: &mut Site) -> Volumes {
    building::place(site);
    if site.mends {
        mend::side_door::place(site);
        mend::afloat::place(site);
        mend::pit::close(site);
    }
    fold_doors(site);
    round::place(site);
    stairs::place(site);
    bookcase::place(site);
    figure::place(site);
    let volumes = Volumes::measure(site);
    standee::place(site);
    relief::place(site);
    // It comes after all that may stand on a counter.
    if site.mends {
        mend::counter::place(site);
    }
    plants::place_grass(site);
    plants::place_flowers(site);
    floor::lay_ground(site);
    volumes
}
