//! Statistics: field.
