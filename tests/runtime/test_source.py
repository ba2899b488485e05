"""A kernel's cache is keyed by all the code that can be compiled into it."""

import pytest

from exact.runtime import compiling, source


@pytest.fixture
def digest_of_kernel(tmp_path, monkeypatch):
    (tmp_path / "kernel.py").write_text("from exact.fft import transform")
    (tmp_path / "fft.py").write_text("from exact.vectors import lanes")
    (tmp_path / "vectors").mkdir()
    monkeypatch.setattr(source, "_PACKAGE", tmp_path)

    def forget():
        for cached in (source.digest_with_imports, source._imported_by, source._text):
            cached.cache_clear()

    def digest(file, text):
        (tmp_path / file).write_text(text)
        forget()
        return source.digest_with_imports(str(tmp_path / "kernel.py"))

    yield digest
    forget()


def test_the_digest_follows_imports_and_nothing_else(digest_of_kernel):
    first = digest_of_kernel("vectors/lanes.py", "WIDTH = 4")
    assert digest_of_kernel("unrelated.py", "x = 1") == first
    assert digest_of_kernel("vectors/lanes.py", "WIDTH = 8") != first


def test_code_from_other_sources_is_not_loaded(monkeypatch):
    def double(x):
        return 2 * x

    def was_loaded(digest):
        monkeypatch.setattr(source, "digest_with_imports", lambda _: digest)
        kernel = compiling.compiled()(double)
        assert kernel(2) == 4
        return bool(kernel.stats.cache_hits)

    compiling.compiled()(double)._cache.flush()
    assert [was_loaded("old"), was_loaded("old"), was_loaded("new")] == [False, True, False]
