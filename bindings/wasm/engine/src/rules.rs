//! The library's functions, answered by a user's methods through `js/engine/host.js`.

use novikov::engine::{self, Atom, Definition, Rules, Scene};
use wasm_bindgen::prelude::*;

use crate::call::Call;
use crate::value::Value;

pub type Formula = engine::Formula<Host>;
pub type Number = engine::Number<Host>;

/// What a method of the rules has defined a fact or a goal as.
#[wasm_bindgen]
pub struct Defined(pub(crate) Definition<Host>);

#[wasm_bindgen]
extern "C" {
    /// Its methods don't throw, since nothing would be unwound. They give `undefined` once the user's have thrown.
    /// A list of values is one text, with a line for each.
    #[wasm_bindgen(typescript_type = "object")]
    #[derive(Clone)]
    pub type Host;

    #[wasm_bindgen(method, js_name = starts)]
    fn js_starts(this: &Host) -> Option<String>;

    /// `stage` reads a fact, or causes an event.
    #[wasm_bindgen(method, js_name = act)]
    fn js_act(this: &Host, actor: &str, choice: &str, stage: &mut dyn FnMut(bool, String) -> bool) -> Option<String>;

    #[wasm_bindgen(method, js_name = define)]
    fn js_define(this: &Host, fact: &str) -> Option<Defined>;

    #[wasm_bindgen(method, js_name = goal)]
    fn js_goal(this: &Host, name: &str) -> Option<Defined>;

    #[wasm_bindgen(method, js_name = describe)]
    fn js_describe(this: &Host, atom: &str, is_fact: bool) -> Option<String>;

    #[wasm_bindgen(method, js_name = choices)]
    fn js_choices(this: &Host, actor: &str) -> Option<String>;

    #[wasm_bindgen(method, js_name = moment)]
    fn js_moment(this: &Host, actor: &str) -> Option<Vec<f64>>;
}

/// Once the current [`Call`] has failed, they answer with whatever ends the work soonest.
impl Rules for Host {
    type Actor = Value;
    type Fact = Value;
    type Event = Value;

    fn starts(&self) -> Vec<Value> {
        lines(Call::back(|| self.js_starts()), Value::new)
    }

    fn act(&self, actor: &Value, scene: &mut Scene<Host>) -> Vec<Value> {
        let choice = scene.choice();
        let mut stage = |is_read: bool, atom: String| {
            if is_read {
                return scene.read(Value::new(&atom));
            }
            scene.cause(Value::new(&atom));
            true
        };
        lines(Call::back(|| self.js_act(actor.text(), choice, &mut stage)), Value::new)
    }

    fn define(&self, fact: &Value) -> Definition<Host> {
        Call::back(|| self.js_define(fact.text())).map_or(Definition::Free, |defined| defined.0)
    }

    fn won(&self) -> Formula {
        self.goal("won")
    }

    fn never(&self) -> Formula {
        self.goal("never")
    }

    fn describe(&self, atom: Atom<&Value, &Value>) -> Option<String> {
        let (Atom::Fact(value) | Atom::Event(value)) = atom;
        Call::back(|| self.js_describe(value.text(), matches!(atom, Atom::Fact(_)))).filter(|words| !words.is_empty())
    }

    fn choices(&self, actor: &Value) -> Vec<String> {
        lines(Call::back(|| self.js_choices(actor.text())), str::to_owned)
    }

    fn moment(&self, actor: &Value) -> Option<Vec<i64>> {
        // The bits of a float rise with its size.
        let rank = |number: f64| number.abs().to_bits().cast_signed() * if number < 0.0 { -1 } else { 1 };
        let key = Call::back(|| self.js_moment(actor.text())).filter(|key| !key.is_empty())?;
        Some(key.into_iter().map(rank).collect())
    }
}

impl Host {
    fn goal(&self, name: &str) -> Formula {
        match Call::back(|| self.js_goal(name)) {
            Some(Defined(Definition::Is(formula))) => formula,
            _ => Formula::constant(false),
        }
    }
}

fn lines<T>(text: Option<String>, read: impl Fn(&str) -> T) -> Vec<T> {
    text.unwrap_or_default().lines().map(read).collect()
}
