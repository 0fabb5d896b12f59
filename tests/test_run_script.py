"""When scripts/run.py installs. pip itself is replaced by a recorder."""

import subprocess

import pytest

import run


@pytest.fixture
def pip_calls(tmp_path, monkeypatch):
    for name in ("requirements.txt", "pyproject.toml", "scripts/lessonproof/assets/katex.js"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    python = tmp_path / ".venv" / "python"
    for name, value in {"ROOT": tmp_path, "VENV": python.parent, "PYTHON": python}.items():
        monkeypatch.setattr(run, name, value)
    monkeypatch.setattr(run.venv, "create", lambda folder, **_: (folder.mkdir(), python.touch()))
    calls = []
    monkeypatch.setattr(subprocess, "run", lambda command, **_: calls.append(command))
    return calls


def test_it_installs_again_only_when_the_requirements_change(pip_calls):
    run.install()
    run.install()
    assert len(pip_calls) == 2
    (run.ROOT / "requirements.txt").write_text("numpy==2")
    run.install()
    assert len(pip_calls) == 4


def test_an_interrupted_install_is_finished(pip_calls, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="did not finish"):
        patch.setattr(subprocess, "run", interrupt)
        run.main("build")
    run.install()
    assert "--ignore-installed" in pip_calls[0] and "--editable" in pip_calls[1]
