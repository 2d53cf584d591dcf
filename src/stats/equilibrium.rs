//! Statistics: equilibrium.
