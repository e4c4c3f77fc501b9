from trcd_asp.support.cache import BoundedCache


def test_drops_what_was_used_longest_ago():
    cache, built = BoundedCache(4, len), []
    for key in ["aa", "b", "aa", "cc", "aa", "b", "too large", "too large"]:
        assert cache.get(key, lambda key=key: built.append(key) or key) == key
    assert built == ["aa", "b", "cc", "b", "too large"]
