"""What goes to other tools, and what comes back from them."""

from pathlib import Path

import networkx
import novikov
import pytest
from novikov import Level, Study

LEVELS = sorted((Path(__file__).parents[3] / "levels").glob("*.toml"))


@pytest.mark.parametrize("form", ["graphml", "gexf", "gml"])
def test_networkx_writes_every_flat_graph_and_reads_it_back(form, tmp_path):
    graphs = [novikov.check(Level.load(path)).witness.causal_graph(flat=True) for path in LEVELS]
    cases = novikov.explain(Level.parse("$R:9,]:0,>:-5,+:0,@"), "repeat(4) { fd; }").flat_graphs
    assert len(cases) == 2
    for data in graphs + cases:
        graph = networkx.node_link_graph(data)
        getattr(networkx, f"write_{form}")(graph, tmp_path / "graph")
        read = getattr(networkx, f"read_{form}")(tmp_path / "graph")
        for node, values in graph.nodes(data=True):
            # GML keeps `label` for the node's name.
            kept = {key: value for key, value in values.items() if (form, key) != ("gml", "label")}
            assert read.nodes[str(node)] == kept
        links = sorted((str(source), str(target), link) for source, target, link in graph.edges(data="link"))
        assert sorted(read.edges(data="link")) == links


def test_an_explanation_has_its_timelines_flat_graph():
    explanation = novikov.explain(Level.load(LEVELS[0]))
    assert explanation.flat_graphs == [explanation.timeline.causal_graph(flat=True)]


def test_models_are_read_from_python_lists():
    study = Study(Level.parse("$R:2,|:0:--:++,@"), "fd; fd;")
    assert study.read_model(str([-1, -2])).won
    assert [timeline.won for timeline in study.read_models(str([[-1, 2], [-1, -2]]))] == [False, True]
    with pytest.raises(novikov.InputError, match="gave up"):
        study.read_models("s UNKNOWN")
