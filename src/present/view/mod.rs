//! Pictures of timelines: a [`Page`] that plays them in a browser, and a [`still`] one for print. A [`Chart`] is
//! the map alone.
//!
//! Everything that follows from the rules is worked out here. The page's script only draws what it is given.

mod markup;
mod tiles;

mod board;
mod route;

mod chart;
mod trail;

mod playback;

mod debts;
mod differences;
mod graph;

mod runs;

mod page;
mod still;

pub use chart::Chart;
pub use page::Page;
pub use still::still;
