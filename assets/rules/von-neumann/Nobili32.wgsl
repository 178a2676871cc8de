//! Renato Nobili's form of von Neumann's rule: a junction also lets signals cross, and remembers.
const STATES = 32u;
const HAS_CROSSINGS = true;
//@ state 29 crossing, across #c8f0a0
//@ state 30 crossing, up or down #a0f0d8
//@ state 31 crossing, both #ffffff

