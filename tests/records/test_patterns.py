"""Early releases of Python 3.11, such as Debian 12's, misread `(?:...)*+`.

They do not go back when a round of the group fails partway. They do for `(?>...)*+`, which means
the same.
"""

import ast
import re
from pathlib import Path

import outplay

TOKEN = re.compile(r"\\.|\[\^?(?:\\.|[^\]])+\]|\((?:\?>)?|\)(?:(?:[*+?]|\{[\d,]+\})\+)?")


def is_misread(pattern):
    opened = []
    for token in TOKEN.findall(pattern):
        if token[0] == "(":
            opened.append(token)
        elif token[0] == ")" and opened and opened.pop() != "(?>" and token != ")":
            return True
    return False


def texts_in(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.JoinedStr):
            yield "".join(
                part.value if isinstance(part, ast.Constant) else "x" for part in node.values
            )
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def test_a_group_that_is_repeated_possessively_is_atomic():
    files = Path(outplay.__file__).parent.rglob("*.py")
    assert [text for path in files for text in texts_in(path) if is_misread(text)] == []
