from tests.asp import answer_sets, atoms

CHAIN = """entity(u). attribute(u, (a; b; c)). dependency(base(u), a, b; base(u), b, c). explore(u, 1, 1).
    spelled("A", base(u), a; "B", base(u), b; "C", base(u), c). about(q, "C")."""


def test_what_is_known_of_a_variable():
    facts = 'entity(u). attribute(u, a). explore(u, 1, 1). spelled("old", step(base(u), u, earlier), a).'
    assert atoms("queries/vocabulary", facts, "attribute_of", "item_of", "lag_of", "hops_of") == [
        'attribute_of("old",a)',
        'hops_of("old",1)',
        'item_of("old",u)',
        'lag_of("old",1)',
    ]


def test_causes_are_direct():
    assert atoms("queries/vocabulary", CHAIN, "causes") == ['causes("A","B")', 'causes("B","C")']


def test_independence_leaves_out_the_query_itself():
    assert atoms("queries/vocabulary", CHAIN, "independent") == []
    assert atoms("queries/vocabulary", CHAIN + 'given(q, "B").', "independent") == ['independent(q,"A")']


def test_y_is_never_given():
    assert answer_sets("queries/vocabulary", CHAIN + '{ given(q, "C") }.', "independent") == [[]]


def test_a_term_that_is_no_variable():
    assert atoms("queries/vocabulary", CHAIN + 'given(q, ("B"; b)).', "misnamed") == ["misnamed(b)"]
