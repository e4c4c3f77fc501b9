from trcd_asp.support.wording import counted, section, stacked


def test_a_count_agrees_with_its_noun():
    assert [counted(number, "row") for number in (0, 1, 2000)] == ["0 rows", "1 row", "2,000 rows"]


def test_an_empty_section_leaves_no_trace_and_a_long_one_may_be_cut():
    assert stacked("Top", section("None", []), section("Some", [1, 2])) == "Top\nSome:\n  1\n  2"
    assert section("Many", range(15), cut=True).endswith("11\n  and 3 more, in the JSON form")
