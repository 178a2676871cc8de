//! John von Neumann's rule of 29 states, in which he designed a machine that builds its own copy.
const STATES = 29u;
const HAS_CROSSINGS = false;

