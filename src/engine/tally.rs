//! Counts an inquiry's timelines by the faster of two ways.
//!
//! A decision diagram counts any number of timelines if few wires are alive at once. Where many are, it needs the
//! solver to prune each layer, and if the timelines are few, listing them is far quicker. Neither can be told
//! beforehand, so the list gets as many SAT calls as the diagram has made, and the first to be through has the answer.

use num_bigint::BigUint;

use super::count::{Census, Count};
use super::inquiry::{Encoded, Inquiry};
use super::list::Walk;
use crate::error::Error;
use crate::limits::{Meter, Stop};

/// The SAT calls that a diagram makes before the list is begun.
const HEAD_START: usize = 64;

impl<W: Encoded> Inquiry<W> {
    pub fn count(mut self, meter: &Meter) -> Result<Count, Error> {
        let won = self.encoding().won;
        let admitted_and_won = self.admitted_and(won);
        let (mut walk, mut listed, mut listed_won, mut is_listed) = (Walk::new(None), 0_usize, 0_usize, false);
        let mut count = |wanted| {
            let effort_before = walk.effort;
            let list_on = |calls: usize| {
                while walk.effort + HEAD_START < effort_before + calls {
                    let Some(model) = walk.next_model(&self, meter).transpose()? else {
                        is_listed = true;
                        return Err(Stop::Cancelled.into());
                    };
                    (listed, listed_won) = (listed + 1, listed_won + usize::from(model.get(won)));
                }
                Ok(())
            };
            let census = meter.scoped(|| Census::new(self.encoding(), self.circuit(), wanted, false, list_on, meter));
            census.map(|census| census.map_or(BigUint::ZERO, |census| census.count()))
        };
        let counted = count(self.admitted).and_then(|timelines| {
            let some_are_lost = self.model(!won, meter)?.is_some();
            Ok(Count { winning: if some_are_lost { count(admitted_and_won)? } else { timelines.clone() }, timelines })
        });
        if is_listed {
            Ok(Count { timelines: listed.into(), winning: listed_won.into() })
        } else {
            self.advised(counted, meter)
        }
    }
}
