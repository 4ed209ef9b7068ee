//! The rules of the world, each written once.
//!
//! A robot's action *reads facts* and *causes events* ([`action`], [`terrain`]). The [`ledger`] says which facts
//! those events make true. A timeline is a run in which the two agree.

pub(crate) mod action;
pub(crate) mod facts;
pub(crate) mod groups;
pub(crate) mod latch;
pub(crate) mod ledger;
pub(crate) mod terrain;
pub(crate) mod track;
