"""A student at work: `tst transfer` on a file, one line from a cold start, and `tst serve`."""

import csv
import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any
from unittest.mock import patch

from benchmarks.speed.race import Finish, Scores, Track, Work, race, tabulate
from stages.stage import Stage
from tst.api.model import load
from tst.cli.transfer import transfer
from tst.corpus.splits import read_split
from tst.methods.interface import TRAINED
from tst.methods.paired.converted import ConvertedStudent
from tst.methods.paired.decoding import StudentRewriter
from tst.storage.files import read_text, write_csv
from tst.text.prose import detokenize

_ROWS, _TEACHER_ROWS, _CLIENTS = 512, 48, 16
# As in the test sets of the sentiment corpora.
_LEAST_WORDS = 7
# A child's own peak memory. What the system tells its parent starts from the parent's.
_COMMAND = """
import atexit, sys
atexit.register(lambda: print(open("/proc/self/status").read()))
from tst.cli.main import main
main()
"""


def measure(track: Track) -> Scores:
    """Loading the model is timed, except the teacher's. Python's start and imports are not."""
    student, editor = _student(track), track.artefact("editor")
    quick = {
        "student": partial(_ours, track, student, _ROWS),
        "student in eight bits": partial(_eight_bits, track, student),
        "editor": partial(_transfer, track, editor, _ROWS),
    }
    slow = {
        "student with ten times the rows": partial(_ours, track, student, 10 * _ROWS),
        "generate": partial(_stock, track, student),
        "teacher": partial(_teacher, track),
    }
    finishes = race(quick, track.turns) | race(slow, turns=1, warm_up=False)
    texts, in_networks = finishes["student"].result
    finishes[f"{_CLIENTS} clients"] = _serve(track, student)
    scores = tabulate(finishes)
    counts = {"student with ten times the rows": 10 * _ROWS, "teacher": _TEACHER_ROWS}
    for name, row in scores.items():
        row["sentences_per_second"] = counts.get(name, _ROWS) / row["seconds"]
    outside = 1 - in_networks / finishes["student"].seconds[-1]
    scores["student"]["percent_outside_networks"] = 100 * outside
    for name in ("student in eight bits", "generate", f"{_CLIENTS} clients"):
        both = zip(texts, finishes[name].result, strict=True)
        scores[name]["percent_same"] = 100 * fmean(a == b for a, b in both)
    return scores


def measure_cold_start(track: Track) -> Scores:
    """The whole process, with the model's files already in the system's cache."""
    (line,), target = _lines(track, 1)
    finishes = {}
    for name, model in {"student": _student(track), "editor": track.artefact("editor")}.items():
        command = [sys.executable, "-c", _COMMAND, "transfer", str(model), "--to", target]
        seconds, status = [], ""
        for _ in range(1 + track.turns):
            start = time.perf_counter()
            status = subprocess.check_output([*command, "--device", "cpu"], input=line, text=True)
            seconds.append(time.perf_counter() - start)
        finishes[name] = Finish(seconds[1:], _megabytes(status), None)
    return tabulate(finishes)


def _student(track: Track) -> Path:
    has_pairs = Stage(track.dataset).path("model.paired").exists()
    return track.artefact("paired" if has_pairs else "distilled")


def _lines(track: Track, count: int) -> tuple[list[str], str]:
    """Dev sentences of another style than the target. On Yelp that is the harder direction."""
    dev = read_split(track.artefact("text"), "dev")
    target = Stage(track.dataset).to or list(dev)[-1]
    own = next(texts for style, texts in dev.items() if style != target)
    lines = [detokenize(text) for text in own if len(text.split()) >= _LEAST_WORDS]
    return list(islice(cycle(Random(0).sample(lines, len(lines))), count)), target


def _transfer(track: Track, model: Path, count: int) -> Work:
    lines, target = _lines(track, count)
    table, out = track.scratch / f"{count}.csv", track.scratch / "rewritten.csv"
    write_csv(table, [{"text": line} for line in lines])

    def work() -> list[str]:
        transfer(str(model), target, table, out=out, device="cpu")
        return [row["rewrite"] for row in csv.DictReader(read_text(out).splitlines())]

    return work


def _ours(track: Track, model: Path, count: int) -> Work:
    """Its result also has the seconds spent in CTranslate2."""
    work, run, seconds = _transfer(track, model, count), ConvertedStudent._run, list[float]()

    def timed(*arguments: Any, **options: Any) -> list[Any]:
        start = time.perf_counter()
        results = run(*arguments, **options)
        seconds.append(time.perf_counter() - start)
        return results

    def counted() -> tuple[list[str], float]:
        seconds.clear()
        with patch.object(ConvertedStudent, "_run", timed):
            return work(), sum(seconds)

    return counted


def _eight_bits(track: Track, model: Path) -> Work:
    def open_small(_: StudentRewriter) -> ConvertedStudent:
        return ConvertedStudent(model / TRAINED / "converted", "int8")

    return patch.object(StudentRewriter, "_open", open_small)(_transfer(track, model, _ROWS))


def _stock(track: Track, model: Path) -> Work:
    # Imported here, or torch would count in the student's memory.
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    from tst.methods.paired.network import Student

    def open_stock(rewriter: StudentRewriter) -> Student:
        folder = model / TRAINED / "network"
        network = AutoModelForSeq2SeqLM.from_pretrained(folder)
        return Student(network, AutoTokenizer.from_pretrained(folder), len(rewriter._styles) + 1)

    return patch.object(StudentRewriter, "_open", open_stock)(_transfer(track, model, _ROWS))


def _teacher(track: Track) -> Work:
    lines, target = _lines(track, _TEACHER_ROWS + 1)
    model = load(track.artefact("prompted"), device="cpu")
    model.transfer(lines.pop(), target)
    return partial(model.transfer, lines, target)


def _serve(track: Track, model: Path) -> Finish:
    """Each client sends one text, and waits for its answer. They share the server's cores."""
    lines, target = _lines(track, _ROWS)
    command = [sys.executable, "-m", "tst", "serve", str(model), "--port", "0", "--device", "cpu"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            port = int(re.findall(r":(\d+)/", server.stderr.readline())[0])
            laps = [_ask_all(port, lines, target) for _ in range(1 + track.turns)][1:]
            megabytes = _megabytes(read_text(Path(f"/proc/{server.pid}/status")))
        finally:
            server.terminate()
    return Finish([seconds for seconds, _ in laps], megabytes, laps[-1][1])


def _ask_all(port: int, lines: list[str], target: str) -> tuple[float, list[str]]:
    waiting, answers = enumerate(lines), [""] * len(lines)

    def client(_: int) -> None:
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            for place, line in waiting:
                body = json.dumps({"texts": [line], "to": target})
                connection.request("POST", "/rewrite", body, {"Content-Type": "application/json"})
                answers[place] = json.load(connection.getresponse())["rewrites"][0]["text"]

    start = time.perf_counter()
    with ThreadPoolExecutor(_CLIENTS) as pool:
        list(pool.map(client, range(_CLIENTS)))
    return time.perf_counter() - start, answers


def _megabytes(status: str) -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6
