"""Builds a wheel of this build, and uses it in a fresh environment outside the checkout."""
import os
import subprocess
import tempfile
import unittest
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class WheelTest(unittest.TestCase):
    def test_it_installs_with_its_plugins_and_no_window_libraries(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}

            def call(*words):
                return subprocess.check_output(words, cwd=folder, env=environment, text=True)

            venv.create(folder / "env", with_pip=True)
            python = folder / "env/bin/python"
            offline = ["--no-index", "--no-deps", "--no-cache-dir"]
            call(python, "-m", "pip", "wheel", *offline, f"--config-settings=build={os.environ['DEVS_BUILD']}", ROOT)
            call(python, "-m", "pip", "install", *offline, *folder.glob("*.whl"))
            self.assertIn("level is 2.0000", call(python, ROOT / "resources/python/controller.py"))

            [package] = folder.glob("env/lib/*/site-packages/devs_studio")
            self.assertTrue((package / "py.typed").exists() and (package / "_native.pyi").exists())
            libraries = call("ldd", *package.rglob("*.so"))
            self.assertIn("libdevs_kernel", libraries)
            for unwanted in ("Qt6Gui", "libX", "not found", os.environ["DEVS_BUILD"]):
                self.assertNotIn(unwanted, libraries)


if __name__ == "__main__":
    unittest.main()
