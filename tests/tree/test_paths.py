"""The quick searches agree with a test of each path."""

from hypothesis import given, settings
from hypothesis import strategies as st

from knowlint.tree.paths import Paths, ancestors

NAMES = ["a", "a.md", "ba.md", ".a", ".a.md", "a.json", "a.jsonl", "한글.md"]
paths = st.sets(st.lists(st.sampled_from(NAMES), min_size=1, max_size=4).map("/".join), max_size=12)


@settings(derandomize=True, deadline=None, database=None)
@given(paths, paths, paths)
def test_searches_before_and_after_a_change(files, added, removed):
    before = Paths(files)
    after = before.changed(Paths(added), added | removed)
    for tree, expected in ((before, sorted(files)), (after, sorted(files - removed | added))):
        assert list(tree) == expected
        assert tree.ending(".md", ".json") == [path for path in expected if path.endswith((".md", ".json"))]
        folders = {folder for path in expected for folder in ancestors(path)}
        for name in (*NAMES, ".a/a", "a/a.md", "a/a"):
            assert tree.named(name) == [path for path in expected if f"/{path}".endswith(f"/{name}")]
            assert set(tree.folders_named(name)) == {each for each in folders if f"/{each}".endswith(f"/{name}")}
