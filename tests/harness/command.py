"""The command line, run in the test's own process or in a new one."""

import io
import logging
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile
from unittest import mock

from deskwren.cli import main
from deskwren.telemetry.logs import ThrottledLogger
from tests.harness.fork import Fork

COMMAND = [sys.executable, "-m", "deskwren"]


def deskwren(*arguments, stdin="", fails=False, **variables):
    """Run a command in this process, and check that it failed or succeeded as expected."""
    arguments = list(map(str, arguments))
    # The worker sets signal handlers, which belong to a process.
    if arguments[:1] == ["run"]:
        return _checked(_in_a_fork(arguments, variables), fails)
    streams = {"stdin": _stream(stdin), "stdout": _stream(), "stderr": _stream()}
    status = 0
    with (
        mock.patch.multiple(sys, argv=["deskwren", *arguments], **streams),
        mock.patch.dict(os.environ, variables),
        _fresh_logging(),
    ):
        try:
            main()
        except SystemExit as stopped:
            status = stopped.code or 0
            if isinstance(status, str):
                print(status, file=sys.stderr)
                status = 1
    stdout, stderr = (streams[name].buffer.getvalue().decode() for name in ("stdout", "stderr"))
    return _checked(subprocess.CompletedProcess(arguments, status, stdout, stderr), fails)


def deskwren_process(*arguments, stdin="", fails=False, **variables):
    """The same in a new process, for tests of start-up, the locale or a process's limits."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin,
        env=os.environ | variables,
        capture_output=True,
        encoding="utf-8",
        timeout=90,
    )
    return _checked(done, fails)


def source_of(*arguments):
    """The command as Python source."""
    return f"import sys; sys.argv[1:] = {arguments!r}; from deskwren.cli import main; main()"


def _in_a_fork(arguments, variables):
    with TemporaryFile() as nothing, TemporaryFile() as out, TemporaryFile() as err:
        descriptors = [file.fileno() for file in (nothing, out, err)]
        status = Fork(source_of(*arguments), os.environ | variables, descriptors).wait(timeout=90)
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(arguments, status, out.read().decode(), err.read().decode())


def _checked(done, fails):
    assert "Traceback" not in done.stderr, done.stderr
    assert (done.returncode != 0) == fails, done.stdout + done.stderr
    return done


def _stream(text=""):
    return io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", write_through=True)


@contextmanager
def _fresh_logging():
    """Give the command the logging state of a new process, and put the test's own back afterwards."""
    loggers = [logging.root, *map(logging.getLogger, list(logging.root.manager.loggerDict))]
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("deskwren")]
    with ExitStack() as stack:
        stack.enter_context(mock.patch.object(logging.root, "handlers", []))
        for logger in loggers:
            stack.callback(logger.setLevel, logger.level)
        for value in (value for module in modules for value in list(vars(module).values())):
            if isinstance(value, ThrottledLogger):
                stack.enter_context(mock.patch.object(value, "_logged_at", {}))
        yield
