//! Statistics: sprt.
