//! Statistics: ratings.
