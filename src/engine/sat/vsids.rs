//! The order of decisions: exponential VSIDS (Eén and Sörensson, "An Extensible SAT-solver", 2003) on a binary heap.
//!
//! Invariant: every unassigned variable that belongs to this order is in the heap. Assigned ones leave it lazily.

const ABSENT: u32 = u32::MAX;
const RESCALE_AT: f32 = 1e20;

pub(super) struct Vsids {
    activities: Vec<f32>,
    increment: f32,
    heap: Vec<u32>,
    places: Vec<u32>,
}

impl Vsids {
    /// An empty order for so many variables.
    pub fn new(variables: usize) -> Vsids {
        Vsids { activities: vec![0.0; variables], increment: 1.0, heap: Vec::new(), places: vec![ABSENT; variables] }
    }

    #[inline]
    pub fn insert(&mut self, variable: usize) {
        if self.places[variable] == ABSENT {
            self.heap.push(variable as u32);
            self.sift_up(variable as u32, self.heap.len() - 1);
        }
    }

    /// Takes out the most active variable. Of those that were never bumped, the lowest comes first.
    pub fn pop(&mut self) -> Option<usize> {
        let (&first, last) = (&self.heap.first().copied()?, self.heap.pop()?);
        self.places[first as usize] = ABSENT;
        if first != last {
            self.sift_down(last);
        }
        Some(first as usize)
    }

    pub fn bump(&mut self, variable: usize) {
        self.activities[variable] += self.increment;
        if self.places[variable] != ABSENT {
            self.sift_up(variable as u32, self.places[variable] as usize);
        }
    }

    pub fn decay(&mut self, factor: f32) {
        self.increment /= factor;
        if self.increment > RESCALE_AT {
            self.activities.iter_mut().for_each(|activity| *activity /= RESCALE_AT);
            self.increment /= RESCALE_AT;
        }
    }

    #[inline]
    fn precedes(&self, a: u32, b: u32) -> bool {
        let (of_a, of_b) = (self.activities[a as usize], self.activities[b as usize]);
        of_a > of_b || (of_a == of_b && a < b)
    }

    #[inline]
    fn put(&mut self, variable: u32, place: usize) {
        self.heap[place] = variable;
        self.places[variable as usize] = place as u32;
    }

    fn sift_up(&mut self, variable: u32, mut place: usize) {
        while place > 0 && self.precedes(variable, self.heap[(place - 1) / 2]) {
            self.put(self.heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        self.put(variable, place);
    }

    /// Puts `variable` in the root's stead.
    fn sift_down(&mut self, variable: u32) {
        let mut place = 0;
        while let Some(&left) = self.heap.get(2 * place + 1) {
            let goes_right = self.heap.get(2 * place + 2).is_some_and(|&right| self.precedes(right, left));
            let child = 2 * place + 1 + usize::from(goes_right);
            if !self.precedes(self.heap[child], variable) {
                break;
            }
            self.put(self.heap[child], place);
            place = child;
        }
        self.put(variable, place);
    }
}
