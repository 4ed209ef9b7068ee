//! Results as people see them: text for a terminal, and pages for a browser.

pub mod render;
pub mod view;
