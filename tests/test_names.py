import ast
from collections import Counter
from pathlib import Path

import trcd_asp


def test_each_class_name_means_one_thing():
    trees = (ast.parse(file.read_bytes()) for file in Path(trcd_asp.__file__).parent.rglob("*.py"))
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
