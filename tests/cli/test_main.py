import subprocess
import sys
from pathlib import Path

import pytest

from speeddash.cli import main
from speeddash.web.server import serve


@pytest.mark.parametrize("words", [["--port", "9"], ["serve", "--port", "9"]])
def test_serving_is_the_default_and_options_beat_variables(words, monkeypatch, tmp_path):
    served = []
    monkeypatch.setattr(serve, "serve", lambda config, browser: served.append((config, browser)))
    monkeypatch.setenv("SPEEDDASH_PORT", "1")
    monkeypatch.setenv("SPEEDDASH_DATA_DIR", str(tmp_path))
    assert main(words) == 0
    ((config, browser),) = served
    assert (config.host, config.port, config.data_dir, browser) == ("127.0.0.1", 9, tmp_path, True)


@pytest.mark.parametrize(
    ("name", "value"),
    [("WORKERS", "many"), ("QUEUE", "0"), ("URL", "school.example"), ("REDIS_URL", "")],
)
def test_a_bad_setting_is_named(name, value, monkeypatch, capsys):
    monkeypatch.setenv(f"SPEEDDASH_{name}", value)
    assert main(["worker"]) == 2
    assert f"SPEEDDASH_{name}" in capsys.readouterr().err


def test_only_serving_imports_dash():
    script = "import sys, app; assert not {'dash', 'flask', 'plotly'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[2])
