//! Every test, in one binary, since each binary costs a link of the whole program.

#![allow(clippy::unwrap_used, reason = "in a test's helper, a panic is the report")]

mod archives;
mod arranging;
mod commands;
mod containers;
mod controls;
mod damage;
mod disks;
mod driver;
mod finding;
mod fixtures;
mod guiding;
mod home;
mod keeping;
mod layers;
mod library;
mod limits;
mod loading;
mod mangling;
mod manifest;
mod mending;
mod packaging;
mod packing;
mod panels;
mod paper;
#[path = "../fuzz/parsers.rs"]
mod parsers;
mod pdf;
mod pictures;
mod planes;
mod publishing;
mod reading;
mod scans;
mod session;
mod shaders;
mod shelves;
mod shops;
#[path = "../support/mod.rs"]
mod support;
mod survival;
#[path = "../../src/testing.rs"]
mod testing;
mod trust;
mod turning;
mod volumes;
mod web;
mod window;
mod words;

use testing::{cases, effort};
