"""Gathers the commands into the `tst` program, and turns their faults into short messages."""

import io
import logging
import os
import sys
import warnings
from contextlib import suppress

import typer

from tst.cli import evaluate, serve, survey, train, transfer
from tst.errors import TstError
from tst.training.hardware import limit_kernel_caches

app = typer.Typer(
    help="Rewrite text into another style, and keep its content.",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("prompt")(transfer.prompt)
app.command("train")(train.train)
app.command("transfer")(transfer.transfer)
app.command("serve")(serve.serve)
app.command("evaluate")(evaluate.evaluate)
app.add_typer(survey.app, name="survey")


def main() -> None:
    """Run the command in `sys.argv`, and exit with its status."""
    log = logging.getLogger("tst")
    log.setLevel(logging.INFO)
    log.handlers, log.propagate = [logging.StreamHandler()], False
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    limit_kernel_caches()
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A narrow locale must not lose a finished table.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = app(sys.argv[1:] or ["--help"], "tst", standalone_mode=False)
        sys.stdout.flush()
    except TstError as error:
        sys.exit(f"error: {error}")
    except typer.TyperException as error:
        print(f"error: {error.format_message()}", file=sys.stderr)
        status = 2
    except (KeyboardInterrupt, typer.Abort):
        status = 130
    except MemoryError:
        sys.exit("error: The memory ran out. Split the input.")
    except OSError as error:
        # Or Python would complain when it flushes at exit.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            sys.exit(f"error: {error.filename or 'Cannot go on'}: {error.strerror or error}.")
        status = 141
    sys.exit(status)
