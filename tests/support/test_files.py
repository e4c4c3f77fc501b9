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


def test_a_new_file_is_as_open_as_any_other_and_a_replaced_one_as_it_was(tmp_path):
    (tmp_path / "plain").touch()
    write_text(file := tmp_path / "new", "text")
    assert file.stat().st_mode == (tmp_path / "plain").stat().st_mode
    file.chmod(mode := 0o100640)
    with replacing(file) as scratch:
        assert scratch.parent == tmp_path  # whose permissions it inherits on Windows
    assert file.stat().st_mode == mode
