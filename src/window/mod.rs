//! The window: its state, its drawing and its lessons.

mod alignment;
mod handout;
pub mod lesson;
pub mod playground;
pub mod state;
pub mod ui;
