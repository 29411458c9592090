//! Looking after a door once it is installed.
