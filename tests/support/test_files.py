import pytest

import trcd_asp as trcd
from trcd_asp.support.extras import require_extra
from trcd_asp.support.files import read_text, replacing, write_text


def test_an_interrupted_write_leaves_the_earlier_file(tmp_path):
    file = tmp_path / "result.json"
    write_text(file, "earlier")
    with pytest.raises(KeyboardInterrupt), replacing(file) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert read_text(file) == "earlier"
    assert list(tmp_path.iterdir()) == [file]


def test_a_file_that_is_not_utf8_is_named(tmp_path):
    (tmp_path / "old.toml").write_bytes("größe".encode("latin-1"))
    with pytest.raises(trcd.InputError, match=r"old.toml: byte 2 is not UTF-8"):
        read_text(tmp_path / "old.toml")


def test_a_missing_extra_comes_with_its_install_command():
    with pytest.raises(trcd.TrcdError, match=r'pip install ".\[plot\]"'):
        require_extra("no_such_module", "plot")
