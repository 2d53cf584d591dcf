//! Statistics: elo.
