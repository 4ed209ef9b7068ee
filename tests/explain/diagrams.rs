//! Graphs in the forms that other tools take. `tests/browser` and the Python tests run those tools.

use novikov::explain::{self, Diagram, Explanation};

use crate::{bundled, explained, families, parsed};

/// The flowchart, which must have been cut to Mermaid's limits and say so.
fn cut_flowchart(explanation: &Explanation) -> String {
    let text = Diagram::of_explanation(explanation).to_mermaid();
    let edges = text.lines().filter(|line| line.contains("->")).count();
    assert!(edges <= 500 && text.len() <= 50_000, "{edges} edges, {} characters", text.len());
    assert!(edges > 400 || text.len() > 40_000, "room is left: {edges} edges, {} characters", text.len());
    let shown = text.lines().filter(|line| line.starts_with("  g") && !line.contains("->")).count();
    assert!(text.contains(&format!("Only the {shown} of ")), "{text}");
    text
}

#[test]
fn a_long_loss_keeps_its_story_and_its_start_in_mermaid() {
    let (level, program) = parsed("$R:999,+:0,]:0,@", "fd; repeat(400) { look; ifOpen { slp; } } fd;");
    let explanation = explained(&level, &program);
    let text = cut_flowchart(&explanation);
    for node in &explanation.loss.as_ref().unwrap().story {
        // A diagram has the level, and so knows what sort of door it is.
        let label = explanation.graph[*node].to_string().replace("into the door", "into the closed door");
        assert!(text.contains(&format!("\"{label}\"")), "{label}");
    }
    assert!(text.contains("starts at (0, 0)") && text.contains("crashes into"));
}

#[test]
fn a_gap_counts_the_events_that_it_stands_for() {
    let (level, program) = parsed("$R:999,@", "repeat(900) { look; ifClosed { stop; } } fd;");
    let text = cut_flowchart(&explained(&level, &program));
    let gaps: Vec<Vec<usize>> = text
        .lines()
        .filter(|line| line.contains("left out"))
        .map(|line| line.replace("g0n", "").split([' ', '|']).filter_map(|word| word.parse().ok()).collect())
        .collect();
    assert!(matches!(&gaps[..], [gap] if gap[0] + gap[1] + 1 == gap[2]), "{gaps:?}");
    assert!(text.contains("reaches the target"));
}

#[test]
fn a_story_that_is_too_long_for_mermaid_keeps_both_ends() {
    let (level, program) = parsed("$R:999,@", "repeat(900) { look; } fd;");
    let graph = explained(&level, &program).graph;
    let text = Diagram::new(&graph, graph.node_indices()).to_mermaid();
    assert!(text.contains("starts at") && text.contains("reaches the target") && !text.contains("tick 450:"), "{text}");
}

#[test]
fn each_case_of_a_large_paradox_has_its_share_in_mermaid() {
    let (level, program) = families::liar(100).parse();
    let explanation = explained(&level, &program);
    let text = cut_flowchart(&explanation);
    assert_eq!(text.matches("subgraph").count(), explanation.refutation.cases.len());
    assert!(text.split("subgraph").skip(1).all(|case| case.contains(":::bold")));
}

#[test]
fn the_flat_form_has_every_value_and_nothing_nested() {
    fn leaves(value: &serde_json::Value) -> usize {
        value.as_object().map_or(usize::from(!value.is_null()), |fields| fields.values().map(leaves).sum())
    }
    let (level, program) = bundled("newcomb.toml", None);
    let graph = explained(&level, &program).graph;
    let nested = serde_json::to_value(explain::node_link(&graph)).unwrap();
    let flat = serde_json::to_value(explain::flat_node_link(&graph)).unwrap();
    assert_eq!(flat["edges"], nested["edges"]);
    for at in 0..graph.node_count() {
        let (nested, flat) = (&nested["nodes"][at], flat["nodes"][at].as_object().unwrap());
        assert!(flat.values().all(|value| value.is_string() || value.is_number() || value.is_boolean()), "{flat:?}");
        assert_eq!((flat.len(), &flat["text"]), (leaves(nested) + 1, &nested["label"]));
    }
}
