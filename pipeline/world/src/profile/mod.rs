//! The voxel profile.
