"""pip's build backend. It needs nothing from a package index, so that a checkout installs with no network.

`--config-settings build=FOLDER` uses a build that is configured already.
"""
import base64
import hashlib
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path
from typing import Optional

ROOT = Path(__file__).resolve().parent.parent
VERSION = re.findall(r"project\(DevsStudio VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
METADATA = f"""Metadata-Version: 2.1
Name: devs-studio
Version: {VERSION}
Summary: Load, build and run Parallel DEVS models
License: GPL-3.0-or-later
Requires-Python: >=3.9
Requires-Dist: pandas
"""


def built_files(folder: Path, build: Optional[str]) -> dict[str, bytes]:
    if build is None:
        build = str(folder / "build")
        subprocess.run(["cmake", "-S", ROOT, "-B", build, "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release",
                        "-DDEVS_BUILD_GUI=OFF", "-DDEVS_BUILD_TESTS=OFF", "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON",
                        "-DDEVS_NEEDS_PYTHON=ON", f"-DPython_EXECUTABLE={sys.executable}"], check=True)
        subprocess.run(["cmake", "--build", build, "--target", "python_module", "--parallel", str(os.cpu_count())],
                       check=True)
    package = folder / "devs_studio"
    subprocess.run(["cmake", "--install", build, "--component", "python", "--strip", "--prefix", package], check=True)
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(package.rglob("*")) if path.is_file()}


def record_line(name: str, contents: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(contents)}\n"


def build_wheel(wheel_directory: str, config_settings: Optional[dict[str, str]] = None,
                metadata_directory: Optional[str] = None) -> str:
    python = f"cp{sys.version_info.major}{sys.version_info.minor}"
    tag = f"{python}-{python}{sys.abiflags}-{sysconfig.get_platform().replace('-', '_')}"
    about = f"devs_studio-{VERSION}.dist-info"
    with tempfile.TemporaryDirectory() as folder:
        files = built_files(Path(folder), (config_settings or {}).get("build"))
    files[f"{about}/METADATA"] = METADATA.encode()
    files[f"{about}/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    files[f"{about}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: cmake\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    record = "".join(record_line(name, contents) for name, contents in files.items())
    files[f"{about}/RECORD"] = f"{record}{about}/RECORD,,\n".encode()
    wheel = f"devs_studio-{VERSION}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory) / wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return wheel
