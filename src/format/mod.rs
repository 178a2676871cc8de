//! Files to boards and back: a module for each format.
