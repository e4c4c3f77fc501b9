"""The sound walk under plain clingo: abstract nodes, instance types, containment, history and the ball."""

from tests.asp import answer_sets, atoms
from tests.encodings.test_paths import pair as bare_pair
from tests.encodings.test_paths import path


def pair(**cardinalities):
    return bare_pair(**cardinalities) + "attribute(r, w)."


A = path("a")
A_R, A_B = path("a", "r a"), path("a", "r a", "b b")
A_B_R, PEERS = path("a", "r a", "b b", "r b"), path("a", "r a", "b b", "r b", "a a")
A_PAST = path("a", "a earlier")
SERIES = "entity(a). attribute(a, (x; z)). explore(a, 1, 1)."


def landings(facts, node, move):
    start = f"lands({node},{move.replace(' ', ',')},"
    return {
        atom[len(start) : -1]
        for atom in atoms("separation/abstract_nodes", facts, "lands")
        if atom.startswith(start)
    }


def test_turning_back_is_certain_only_along_a_single_valued_link():
    assert landings(pair(b="one") + "explore(a, 4, 0).", A_B, "r b") == {A_R}
    assert landings(pair(b="many") + "explore(a, 4, 0).", A_B, "r b") == {A_R, A_B_R}


def test_a_move_may_land_on_a_burned_bridge_unless_the_path_went_on_from_it():
    facts = pair() + "explore(a, 6, 0)."
    assert landings(facts, A_B_R, "a a") == {PEERS}
    assert A_R not in landings(facts, PEERS, "r a")
    detour = path("a", "a earlier", "r a", "b b", "b later", "r b")
    assert A in landings(pair() + "explore(a, 6, 1).", detour, "a a")


def test_past_the_bounds_only_the_instance_type_is_kept():
    facts = pair() + "explore(a, 0, 0)."
    assert landings(facts, A, "r a") == {"far(link(r,a,self(a)),0)"}
    assert landings(facts, "far(link(r,a,self(a)),0)", "a a") == {A}
    assert landings(facts, "far(link(r,a,self(a)),0)", "b b") == {"far(some(b),0)"}
    assert landings(facts + "keyed(r).", A, "r a") == {"far(some(r),0)"}


def test_disjoint_paths_stay_so_only_along_links_that_are_single_valued_backwards():
    found = atoms("separation/abstract_nodes", pair() + "explore(a, 5, 1).", "disjoint")
    assert f"disjoint({A},{PEERS})" in found
    assert f"disjoint({A_PAST},step({PEERS},a,earlier))" in found
    found = atoms("separation/abstract_nodes", pair() + "explore(r, 3, 0).", "disjoint")
    assert f"disjoint({path('r', 'b b')},{path('r', 'a a', 'r a', 'b b')})" not in found


def test_a_path_through_a_past_link_lies_inside_the_one_through_its_participant():
    narrow, wide = path("r", "r earlier", "a a"), path("r", "a a", "a earlier")
    found = atoms("separation/containment", pair() + "explore(r, 2, 1).", "within")
    assert f"within({narrow},{wide})" in found
    assert f"within({wide},{narrow})" not in found
    assert not atoms("separation/containment", pair() + "keyed(r). explore(r, 2, 1).", "within")


def test_a_round_trip_through_a_past_link_is_empty():
    found = atoms("separation/containment", pair() + "explore(a, 4, 1).", "empty")
    assert f"empty({path('a', 'r a', 'r earlier', 'a a', 'a later')})" in found
    assert f"empty({path('a', 'r a', 'r earlier', 'b b', 'b later')})" not in found


def test_another_link_of_one_participant_lacks_the_other_unless_links_have_keys():
    apart = f"disjoint({path('r', 'b b')},{path('r', 'a a', 'r a', 'b b')})"
    assert apart in atoms("separation/disjointness", pair() + "explore(r, 3, 0).", "disjoint")
    assert apart not in atoms("separation/disjointness", pair() + "keyed(r). explore(r, 3, 0).", "disjoint")


def test_from_the_base_a_cause_is_exactly_its_own_path():
    facts = pair() + f"explore(a, 4, 0). dependency({A_B_R}, w, x). follow({A}, x, up)."
    assert atoms("separation/edges", facts, "lifted_edge") == [f"lifted_edge({A},x,up,{A_B_R},w)"]


def test_the_ball_passes_a_collider_only_inside_z():
    graph = "source(q, p, a). lifted_edge(p, a, down, p, b). lifted_edge(p, b, up, p, c)."
    assert "arrives(q,p,c,up)" in atoms("separation/bayes_ball", graph + "given(q, p, b).", "arrives")
    assert "arrives(q,p,c,up)" not in atoms("separation/bayes_ball", graph, "arrives")


def test_the_ball_passes_a_fork_only_outside_z():
    graph = "source(q, p, a). lifted_edge(p, a, up, p, b). lifted_edge(p, b, down, p, c)."
    assert "arrives(q,p,c,down)" in atoms("separation/bayes_ball", graph, "arrives")
    assert "arrives(q,p,c,down)" not in atoms("separation/bayes_ball", graph + "given(q, p, b).", "arrives")


def test_only_aligned_history_tells_odd_from_even_times():
    facts = f"{SERIES} dependency(step({A},a,earlier(2)), x, x). source(q, {A}, x)."
    assert f"connected(q,{A_PAST},x)" in atoms("separation/sound", facts, "connected")
    assert f"connected(q,{A_PAST},x)" not in atoms("separation/sound", facts + "aligned.", "connected")


def test_a_fixed_attribute_links_all_times():
    facts = f"{SERIES} aligned. dependency({A}, z, x). source(q, {A}, x)."
    assert f"connected(q,{A_PAST},x)" in atoms("separation/sound", facts + "fixed(a, z).", "connected")
    assert f"connected(q,{A_PAST},x)" not in atoms("separation/sound", facts, "connected")


def test_a_fixed_attribute_has_the_children_of_every_time_if_a_link_changes_hands():
    facts = f"""{pair()} explore(a, 3, 0). fixed(a, x; r, w). dependency({path("r", "a a")}, x, w).
        source(q, {A}, x). given(q, {A_R}, w)."""
    assert f"connected(q,{A_B_R},w)" in atoms(
        "separation/sound separation/disjointness", facts + "keyed(r).", "connected"
    )
    assert f"connected(q,{A_B_R},w)" not in atoms(
        "separation/sound separation/disjointness", facts, "connected"
    )


def test_the_ball_descends_to_a_link_of_another_time_if_that_is_a_parent_for_life():
    facts = f"""{pair()} explore(a, 3, 0). timeless(r). attribute(b, v). fixed(a, x; r, w; b, v).
        dependency({path("r", "a a")}, x, w; {path("b", "r b")}, w, v).
        source(q, {A}, x). given(q, {A_R}, w)."""
    descent = "arrives(q,far(some(b),0),v,down)"
    assert descent in atoms("separation/sound", facts, "arrives")
    assert descent not in atoms("separation/sound", facts + "timeless(a).", "arrives")


CHAIN = f"entity(a). attribute(a, (x; m; y; u)). explore(a, 0, 0). dependency({A}, x, m; {A}, m, y)."


def test_a_question_is_independent_only_if_no_ball_hits():
    question = f"{CHAIN} asked(x, {A}, x). asked(y, {A}, y). both_ways."
    assert not atoms("separation/sound queries/query", question, "independent")
    assert atoms("separation/sound queries/query", question + f"asked(given, {A}, m).", "independent")


def test_each_answer_set_is_a_separating_set():
    facts = f"{CHAIN} asked(x, {A}, x). asked(y, {A}, y). bounds(0, 0). ineligible({A}, (x; y))."
    middle, other = f"found({A},m)", f"found({A},u)"
    assert answer_sets("separation/sound queries/query queries/separating_sets", facts, "found") == [
        [middle],
        [middle, other],
    ]


def test_each_answer_set_is_an_independent_variable():
    facts = f"{CHAIN} asked(y, {A}, y). bounds(0, 0). ineligible({A}, y)."
    assert answer_sets("separation/sound queries/independent_of", facts, "found") == [[f"found({A},u)"]]


def test_each_answer_set_is_a_set_with_something_that_it_separates():
    facts = f"""entity(a). attribute(a, (x; m; y)). explore(a, 0, 0). longest_given(0).
        dependency({A}, x, m). dependency({A}, m, y). :- source(any, _, (x; m)). :- not source(any, _, y).
        :- given(any, _, y). :- not searching."""
    for graph in ("separation/sound", "tagg/separation"):
        found = answer_sets(f"{graph} queries/separable", facts, "given", "separated")
        assert found == [[f"given(any,{A},m)", f"separated({A},x)"]]


def test_an_untracked_variable_opens_a_collider_but_blocks_nothing():
    def separable(cause, effect, given):
        facts = f"""{pair()} attribute(a, (u; v)). explore(a, 0, 0). longest_given(0).
            dependency({path("r", "a a")}, u, w). dependency({cause}, {effect}).
            :- not source(any, {A}, u). :- given(any, {A}, u). :- not separated({A}, v).
            :- {"not" if given else ""} given(any, untracked(r, 0), w)."""
        return bool(answer_sets("queries/untracked", facts, "separated"))

    collider, chain = (path("r", "a a"), "v, w"), (A_R, "w, v")
    assert separable(*collider, given=False) and not separable(*collider, given=True)
    assert not separable(*chain, given=True)


def test_extend_drops_any_number_of_retraced_steps():
    onward = path("b", "r b", "a a")

    def results(schema):
        facts = f"{schema} explore(a, 4, 0). extendable({A_B}, {onward}). stated_path({onward})."
        found = atoms("tagg/extend", facts, "extend")
        return {atom.removeprefix(f"extend({A_B},{onward},")[:-1] for atom in found}

    assert results(pair(b="many")) == {A, PEERS}
    assert results(pair(b="one")) == {A}


def test_paths_intersect_unless_one_is_a_prefix():
    assert not atoms("tagg/intersections", pair() + "explore(a, 4, 0).", "iv")
    assert len(atoms("tagg/intersections", pair() + "explore(r, 2, 0).", "iv")) == 1


def test_the_published_ball_meets_a_variable_through_their_intersection():
    by_a, by_b = path("r", "a a", "r a"), path("r", "b b", "r b")
    found = atoms("tagg/separation", pair() + f"explore(r, 2, 0). source(q, {by_a}, w).", "connected")
    assert found == [f"connected(q,{by_a},w)", f"connected(q,{by_b},w)"]
