//! Procedural voxel props under a checked contract.
