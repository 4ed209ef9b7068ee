//! Games and walkthroughs in random small worlds, against the timelines of a brute force.

use std::cell::Cell as Counter;

use novikov::engine::{Definition, Formula, GameOf, Route, Rules, Scene, StudyOf};
use novikov::{Error, Limits, Stop};
use proptest::prelude::*;
use proptest::{collection, option};

use crate::common::generate::for_all;
use crate::common::worlds::{ACTORS, EVENTS, FACTS, Story, Table, tables};

type Keys = Vec<(bool, Vec<(usize, bool)>)>;

fn keys(most: usize) -> impl Strategy<Value = Keys> {
    let assumed = collection::btree_map(0..FACTS, any::<bool>(), 0..3).prop_map(Vec::from_iter);
    collection::vec((any::<bool>(), assumed), 0..=most)
}

fn name(choice: bool) -> &'static str {
    if choice { "1" } else { "0" }
}

fn played(table: &Table, keys: &Keys) -> GameOf<Table> {
    let mut game = GameOf::new(table.clone(), &Limits::default()).unwrap();
    for (choice, assumed) in keys {
        let was_over = game.is_over();
        assert_eq!(game.act(name(*choice), assumed, &Limits::default()).is_err(), was_over);
    }
    game
}

/// All that can be seen of a game.
fn looks(game: &mut GameOf<Table>) -> String {
    let atoms: Vec<_> = (0..FACTS).map(Formula::fact).chain((0..EVENTS).map(Formula::event)).collect();
    let values = game.values(&atoms, &Limits::default()).unwrap();
    let state = (game.player(), game.choices(), game.is_over(), game.is_won());
    format!("{:?}", (values, state, game.debts(), game.acts(), game.keys().collect::<Vec<_>>()))
}

#[test]
fn undo_preview_and_loading_restore_everything() {
    let (limits, in_debt) = (Limits::default(), Counter::new(0));
    for_all(1000, (tables(0.8), keys(ACTORS)), |(table, keys)| {
        let (mut game, mut earlier) = (played(&table, &Vec::new()), Vec::new());
        for (choice, assumed) in &keys {
            let (before, debts) = (looks(&mut game), game.debts());
            let preview = game.preview(name(*choice), assumed, &limits);
            assert!(game.act("2", &[], &limits).is_err());
            assert_eq!(looks(&mut game), before);
            assert_eq!(game.act(name(*choice), assumed, &limits), preview);
            let Ok(turn) = preview else { break };
            let facts = |debts: Vec<novikov::engine::DebtOf<_>>| debts.into_iter().filter_map(|debt| debt.fact);
            let mut expected: Vec<_> =
                facts(debts).filter(|fact| !turn.paid.contains(fact)).chain(facts(turn.new_debts)).collect();
            let mut owed: Vec<_> = facts(game.debts()).collect();
            expected.sort_unstable();
            owed.sort_unstable();
            assert_eq!(owed, expected);
            in_debt.update(|count| count + owed.len());
            let mut loaded = GameOf::from_json(table.clone(), &serde_json::to_string(&game).unwrap(), &limits).unwrap();
            assert_eq!(looks(&mut loaded), looks(&mut game));
            earlier.push(before);
        }
        while let Some(before) = earlier.pop() {
            assert!(game.undo());
            assert_eq!(looks(&mut game), before);
        }
        assert!(!game.undo());
    });
    assert!(in_debt.get() > 500);
}

/// Whether a timeline has every act of the game, with the answers that those got.
fn extends(story: &Story, game: &GameOf<Table>) -> bool {
    game.acts().iter().all(|act| {
        story.acts.get(&act.actor) == Some(&usize::from(act.choice.as_deref() == Some("1")))
            && act.reads.iter().all(|&(fact, value)| story.facts[fact] == value)
    })
}

#[test]
fn a_game_that_is_over_has_no_debt_just_if_it_is_a_timeline() {
    let (limits, seen) = (Limits::default(), [Counter::new(0), Counter::new(0)]);
    for_all(1500, (tables(0.6), keys(2 * ACTORS)), |(table, keys)| {
        let mut game = played(&table, &keys);
        if !game.is_over() {
            return;
        }
        let facts = game.values(&Vec::from_iter((0..FACTS).map(Formula::fact)), &limits).unwrap();
        let same = table.timelines().into_iter().find(|story| extends(story, &game) && story.facts == facts);
        seen[usize::from(same.is_some())].update(|count| count + 1);
        assert_eq!(
            (game.debts().is_empty(), game.is_won()),
            (same.is_some(), same.as_ref().is_some_and(|story| story.won))
        );
        assert_eq!(game.timeline(&limits).unwrap().as_ref().map(Story::of), same);
    });
    assert!(seen.iter().all(|count| count.get() >= 200), "{seen:?}");
}

#[test]
fn a_walkthrough_wins_and_shortest_and_no_way_are_those_of_brute_force() {
    let (limits, seen) = (Limits::default(), [(); 3].map(|()| Counter::new(0)));
    for_all(1500, (tables(0.7), keys(2), option::weighted(0.3, 0..EVENTS)), |(table, keys, forbidden)| {
        let game = played(&table, &keys);
        let assumed: Vec<_> = game.keys().flat_map(|(_, assumed)| assumed).copied().collect();
        let is_open = |story: &&Story| {
            // With no key left, no free fact can be assumed any more.
            let mut free = (0..FACTS).filter(|&fact| table.definitions[fact].is_none() && game.is_over());
            let is_as_lived =
                |fact| game.clone().values(&[Formula::fact(fact)], &limits).unwrap() == [story.facts[fact]];
            extends(story, &game)
                && assumed.iter().all(|&(fact, value)| story.facts[fact] == value)
                && free.all(is_as_lived)
        };
        let timelines = table.timelines();
        let wins =
            timelines.iter().filter(|story| story.won && forbidden.is_none_or(|event| !story.events.contains(&event)));
        let length =
            |story: &Story| story.acts.keys().filter(|&&actor| table.acts[actor].len() > 1).count() - game.keys().len();
        let fewest = wins.filter(is_open).map(length).min();
        seen[fewest.map_or(0, |keys| 1 + keys.min(2) / 2)].update(|count| count + 1);
        for (route, is_shortest) in [(Route::any(), false), (Route::shortest(), true)] {
            let route = forbidden.into_iter().fold(route, |route, event| route.without(Formula::event(event)));
            let found = game.walkthrough(&route, &limits).unwrap().keys;
            assert_eq!(found.is_some(), fewest.is_some());
            let (Some(found), mut game) = (found, game.clone()) else { continue };
            assert!(!is_shortest || Some(found.len()) == fewest);
            found.iter().for_each(|(choice, assumed)| _ = game.act(choice, assumed, &limits).unwrap());
            let story = Story::of(&game.timeline(&limits).unwrap().unwrap());
            assert!(
                story.won && timelines.contains(&story) && forbidden.is_none_or(|event| !story.events.contains(&event))
            );
        }
    });
    assert!(seen.iter().all(|count| count.get() >= 100), "too few with no way, a short one or a long one: {seen:?}");
}

#[test]
fn a_saved_game_names_the_key_that_does_not_fit() {
    for_all(1, tables(0.999), |table| {
        let error =
            GameOf::from_json(table, r#"{"format": 1, "keys": [{"choice": "7"}]}"#, &Limits::default()).unwrap_err();
        assert!(
            matches!(&error, Error::Input(error) if error.message().starts_with("key 1 of the saved game")),
            "{error}"
        );
    });
}

/// It hops from 0 to exactly its goal, and its moment is its place. So its acts skip ranges of moments of many shapes.
struct Hopper(u32);

impl Rules for Hopper {
    type Actor = u32;
    type Fact = u32;
    type Event = u32;

    fn starts(&self) -> Vec<u32> {
        vec![0]
    }

    fn choices(&self, _: &u32) -> Vec<String> {
        ["2", "5", "11"].map(String::from).into()
    }

    fn moment(&self, &place: &u32) -> Option<Vec<i64>> {
        Some(vec![place.into()])
    }

    fn act(&self, &place: &u32, scene: &mut Scene<Self>) -> Vec<u32> {
        let next = place + scene.choice().parse::<u32>().unwrap();
        scene.cause(next);
        Vec::from_iter((next < self.0).then_some(next))
    }

    fn define(&self, &place: &u32) -> Definition<Self> {
        Definition::Is(Formula::event(place))
    }

    fn won(&self) -> Formula<Self> {
        Formula::event(self.0)
    }
}

#[test]
fn a_life_that_skips_moments_keeps_all_its_timelines() {
    fn ways(left: i32) -> u32 {
        if left > 0 { [2, 5, 11].map(|hop| ways(left - hop)).iter().sum() } else { u32::from(left == 0) }
    }
    let limits = Limits::default();
    assert_eq!(StudyOf::new(Hopper(37), &limits).unwrap().count(&limits).unwrap().winning, ways(37).into());
    let game = GameOf::new(Hopper(37), &limits).unwrap();
    assert_eq!(game.walkthrough(&Route::shortest(), &limits).unwrap().keys.map(|keys| keys.len()), Some(5));
}

#[test]
fn a_walkthrough_warns_of_a_forbidden_event_that_no_play_has() {
    let (game, limits) = (GameOf::new(Hopper(37), &Limits::default()).unwrap(), Limits::default());
    let warnings = |events: &[u32]| {
        let route = Route::any().without(Formula::any(events.iter().copied().map(Formula::event)));
        Vec::from_iter(game.walkthrough(&route, &limits).unwrap().warnings.iter().map(|each| each.message().to_owned()))
    };
    assert_eq!(warnings(&[1, 3]), ["no play that was tried causes 1"]);
    assert!(warnings(&[1, 2]).is_empty());
}

#[test]
fn a_stopped_search_for_the_shortest_keeps_the_win_that_it_has() {
    // The formula of a win grows with the moments, and that of a count of keys with their square.
    let game = GameOf::new(Hopper(6000), &Limits::default()).unwrap();
    let found = game.walkthrough(&Route::shortest(), &Limits::default().with_budget(160 << 20)).unwrap();
    assert!(matches!(found.stopped, Some(Stop::Budget { .. })), "{:?}", found.stopped);
    assert_eq!(found.keys.unwrap().iter().map(|(hop, _)| hop.parse::<u32>().unwrap()).sum::<u32>(), 6000);
}
