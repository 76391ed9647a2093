"""Running a student's notebook: in a scratch folder, against the clock, and in a sandbox."""

import json
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpec
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from instructor.assignment import Files, write_files
from instructor.sandbox import VARIABLES, sandboxed, within_limits

CELL_SECONDS = 60
NOTEBOOK_SECONDS = 300
_MOST_OUTPUTS = 50
_ANSWER = "text/x-answer"
# An HDI is sent as its pieces, an array as a list, the three dots as None, and the rest as a dict.
_SEND_ANSWER = """__import__("IPython").display.display({{"{kind}": __import__("json").dumps(
    {expression},
    default=lambda it: None if it is ... else getattr(it, "pieces", None)
    or getattr(it, "tolist", lambda: dict(object=repr(it)))(),
)}}, raw=True)"""


def sending(expression: str) -> str:
    """Code that works out an expression in the kernel, and sends its value back."""
    return _SEND_ANSWER.format(kind=_ANSWER, expression=expression)


def sent(cell: NotebookNode) -> Any:
    """The value that a cell made by `sending` sent. Raises LookupError if there is none."""
    texts = [out.data[_ANSWER] for out in cell.outputs if _ANSWER in out.get("data", {})]
    try:
        return json.loads(texts[-1])
    except (ValueError, TypeError, RecursionError) as error:
        raise LookupError from error


def run(notebook: NotebookNode, files: Files, sandbox: bool) -> str:
    """Run the cells in place, going on after errors. Returns a warning if any was cut short."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        write_files(files, scratch)
        manager: Any = kernel_manager(scratch, sandbox)
        client = _Client(
            notebook,
            km=manager,
            allow_errors=True,
            timeout=CELL_SECONDS,
            interrupt_on_timeout=True,
            error_on_timeout={"ename": "TimeoutError", "evalue": "", "traceback": []},
            shutdown_kernel="immediate",
            record_timing=False,
        )
        client.log.setLevel("CRITICAL")
        client.reset_execution_trackers()
        no_terminal = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with client.setup_kernel(cwd=name, cleanup_kc=True, **no_terminal):
            with within_limits(manager.provisioner.pid, scratch) as excesses:
                warning = _run_cells(client, notebook)
            return " ".join([warning, *excesses])


class _Client(NotebookClient):
    def output(self, outs: list[NotebookNode], msg: dict[str, Any], *more: Any) -> Any:
        """Keep only the start of endless printing, which would fill the marker's own memory."""
        if msg["msg_type"] == "stream":
            msg["content"]["text"] = msg["content"]["text"][:20_000]
        return super().output(outs, msg, *more) if len(outs) < _MOST_OUTPUTS else None


def _run_cells(client: NotebookClient, notebook: NotebookNode) -> str:
    warning = ""
    deadline = time.monotonic() + NOTEBOOK_SECONDS
    for index, cell in enumerate(notebook.cells):
        started = time.monotonic()
        if started > deadline:
            return f"It was stopped after {NOTEBOOK_SECONDS} s, at cell {index + 1}."
        try:
            client.execute_cell(cell, index)
        except DeadKernelError:
            return f"Python stopped at cell {index + 1}, so the later cells did not run."
        if time.monotonic() - started > CELL_SECONDS:
            warning = warning or f"Cell {index + 1} was interrupted after {CELL_SECONDS} s."
    return warning


def kernel_manager(scratch: Path, sandbox: bool, **variables: str) -> AsyncKernelManager:
    """For this very Python, whatever kernel the notebook names: the keys were computed with it."""
    # On Windows, zmq says that it will use a thread. A lecturer can do nothing about that.
    warnings.filterwarnings("ignore", "Proactor event loop", RuntimeWarning)
    command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = KernelSpec(argv=command, language="python")
    spec.env = VARIABLES | variables

    class Manager(AsyncKernelManager):
        kernel_spec = spec

    manager = Manager(connection_file=str(scratch / ".kernel.json"))
    if sys.platform != "win32":  # Sockets that are files need no network.
        manager.transport, manager.ip = "ipc", str(scratch / ".kernel")
    if sandbox:
        spec.argv = sandboxed(spec.argv, scratch)
        spec.interrupt_mode = "message"  # A signal would end the sandbox itself.
    return manager
