import re
from pathlib import Path

import pytest

import outplay
from outplay.games import BUILT_IN
from tests.compiler.probing import define

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        *(f"docs/writers/{name}.md" for name in ("engine", "compiler", "books", "chance")),
    ],
)
def test_the_examples_run(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)
    assert blocks
    define("\n".join(blocks))


def test_the_readmes_game_is_native_and_its_count_of_games_is_right():
    readme = PAGES[0].read_text(encoding="utf-8")
    game = define(re.findall(r"```python\n(.*?)```", readme, re.S)[0])["Sticks"]
    assert outplay.Engine(backend="native").prepare(game()) == "native"
    numbers = ["ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen"]
    assert f"the {numbers[len(BUILT_IN) - 10]} games" in readme


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
