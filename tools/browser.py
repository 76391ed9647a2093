"""Driving JupyterLab in Chromium, for the browser tests and the explorer benchmark."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

PATIENCE_SECONDS = 180
_KERNEL_IDLE = (
    "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
)
_LAB_SETTINGS = {
    "notebook-extension/tracker": '{"windowingMode": "none"}',  # Render cells off screen too.
    "apputils-extension/notification": '{"fetchNews": "false", "checkForUpdates": false}',
}


def find_chromium() -> str | None:
    """The browser named by the CHROMIUM variable, or one on the PATH."""
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        if firefox := os.environ.get("FIREFOX"):  # An ordinary Firefox, in Chromium's place.
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=firefox)
            return
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
        yield playwright.chromium.launch(executable_path=find_chromium(), args=quiet)


def new_page(
    browser: Browser, width: int = 1280, height: int = 900, *, touch: bool = False
) -> Page:
    size: ViewportSize = {"width": width, "height": height}
    page = browser.new_page(viewport=size, has_touch=touch, is_mobile=touch)
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    return page


@contextmanager
def serving(
    arguments: Sequence[str], scratch: Path, module: str = "bayeslab", **variables: str
) -> Iterator[str]:
    """Run a command that serves on a free local port, and yield its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", module, *arguments, "--no-browser", f"--port={port}"]
    variables |= {"JUPYTER_RUNTIME_DIR": str(scratch / "runtime")}
    log = scratch / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(command, env=os.environ | variables, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not _listening(port):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start:\n{log.read_text()}")
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@dataclass(frozen=True)
class Lab:
    """A running `bayeslab lab`."""

    address: str
    token: str
    folder: Path

    def open(self, page: Page, notebook: str) -> None:
        """Open a notebook alone, and wait for its kernel."""
        page.goto(f"{self.address}/lab/tree/{notebook}?reset&token={self.token}")
        page.wait_for_function(_KERNEL_IDLE)

    def run(self, page: Page, notebook: str) -> None:
        """Open a notebook alone, and run all its cells."""
        self.open(page, notebook)
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")

    def run_cells(self, page: Page, *cells: str) -> None:
        """Run code in a new notebook."""
        kernel: dict[str, Any] = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        notebook = nbformat.v4.new_notebook(metadata=kernel)
        notebook.cells = [nbformat.v4.new_code_cell(cell) for cell in cells]
        name = f"scratch_{secrets.token_hex(4)}.ipynb"
        nbformat.write(notebook, self.folder / name)
        self.run(page, name)


@contextmanager
def jupyterlab(scratch: Path) -> Iterator[Lab]:
    """Start the course as a student does, with Jupyter's settings kept in `scratch`."""
    for name, text in _LAB_SETTINGS.items():
        path = scratch / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(text)
    token, folder = secrets.token_hex(16), scratch / "course"
    with serving(
        ["lab", str(folder), "--expose-app-in-browser", "--LabApp.extension_manager=readonly"],
        scratch,
        JUPYTER_TOKEN=token,
        JUPYTERLAB_SETTINGS_DIR=str(scratch / "settings"),
        JUPYTERLAB_WORKSPACES_DIR=str(scratch / "workspaces"),
    ) as address:
        yield Lab(address, token, folder)


@contextmanager
def presenting(lecture: str, scratch: Path) -> Iterator[str]:
    """Run `bayeslab present`, and yield the address that it prints, token and all."""
    with serving(["present", lecture], scratch):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (printed := re.search(r"http://\S+(?=\n)", (scratch / "server.log").read_text())):
            if time.monotonic() > deadline:
                raise RuntimeError("The server printed no address.")
            time.sleep(0.1)
        yield printed[0]
