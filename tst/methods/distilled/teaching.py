"""Has the teacher rewrite chosen training sentences, and keeps the good rewrites as pairs.

Nothing here depends on the seed or the student, so one teacher's replies serve every student.
"""

import time
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import permutations
from pathlib import Path

from tqdm import tqdm

from tst.attributes.linear import LinearClassifier
from tst.chat.remembering import RememberingChat
from tst.config import describe_unknown
from tst.corpus.leaks import match_key, match_keys
from tst.corpus.splits import read_split
from tst.errors import TstError
from tst.methods.distilled.settings import Teaching
from tst.methods.prompted.briefs import read_briefs
from tst.methods.prompted.prompting import Prompter
from tst.storage.digests import digest_value
from tst.storage.files import atomic_folder, write_json
from tst.tables.table import as_inert_cell, write_sheet
from tst.text.placeholders import set_aside
from tst.text.prose import detokenize

# Short sentences teach little for the teacher's time, and long ones it seldom gets right.
_WORDS = range(6, 41)
_CANDIDATES_PER_STYLE = 30_000
# By the linear classifier: a source must be so clearly in its style, and a rewrite in its own.
_CLEAR_SOURCE, _POSSIBLE_REWRITE, _CLEAR_REWRITE = 0.8, 0.2, 0.6
# A kill loses at most so many sentences' replies.
_SENTENCES_PER_ROUND = 192
_LEAST_PAIRS = 8

# A sentence, its style, and the style to rewrite it into.
Task = tuple[str, str, str]


class Teacher:
    """A prompted model, and the filter on what it writes."""

    def __init__(self, text: Path, examples: Path, settings: Teaching, to: str | None) -> None:
        self._settings, self._train = settings, read_split(text, "train")
        if to not in (None, *self._train):
            raise TstError(describe_unknown("style", to, self._train))
        self._classifier = LinearClassifier(self._train)
        self._held_out = match_keys(read_split(text, "dev").values())
        self._is_caseless = {
            style: sum(map(str.islower, texts)) > 0.95 * len(texts)
            for style, texts in self._train.items()
        }
        self.chat = RememberingChat(settings.open())
        self.prompters = {
            style: Prompter(self.chat, brief)
            for style, brief in read_briefs(examples).items()
            if to in (None, style)
        }

    def tasks(self) -> list[Task]:
        """Return what is to be rewritten. Asking for more sentences only adds to the end."""
        chosen = {style: self._choose(style) for style in self._train}
        timed = [
            ((place + 1) / self._settings.effort.get(target, 1), (sentence, source, target))
            for source, target in permutations(self._train, 2)
            if target in self.prompters
            for place, sentence in enumerate(chosen[source])
        ]
        return [task for _, task in sorted(timed)[: self._settings.sentences]]

    def teach(self, tasks: Sequence[Task]) -> list[dict[str, str]]:
        """Return a pair for each task whose rewrite is good. Its source comes first."""
        settings, pairs = self._settings, {}
        for target, prompter in self.prompters.items():
            own = [task for task in tasks if task[2] == target]
            masked = [set_aside(sentence) for sentence, _, _ in own]
            choices = prompter.rewrite(
                [detokenize(one.text) for one in masked],
                settings.attempts,
                settings.sure,
                partial(self._judge, target),
                settings.least_kept,
            )
            for task, one, (text, probability, _) in zip(own, masked, choices, strict=True):
                sentence, source, _ = task
                # Or the student would take the teacher's capitals for a part of the style.
                is_caseless = self._is_caseless[target] or self._is_caseless[source]
                rewrite = one.restore(text.lower() if is_caseless and sentence.islower() else text)
                is_good = probability is not None and probability >= settings.sure
                if is_good and match_key(rewrite) not in self._held_out:
                    pairs[task] = {source: detokenize(sentence), target: rewrite}
        return [pairs[task] for task in tasks if task in pairs]

    def _choose(self, style: str) -> list[str]:
        """Best first. A style word gets sentences by the root of its count, to favour rare ones."""
        drawn = sorted(self._train[style], key=digest_value)[:_CANDIDATES_PER_STYLE]
        drawn = [text for text in drawn if len(text.split()) < _WORDS.stop]
        words = self._classifier.strongest_words(drawn, style)
        chances = self._classifier.probabilities(drawn, style)
        totals, seen, ranked = Counter(words), Counter[str](), []
        for place, (text, word, chance) in enumerate(zip(drawn, words, chances, strict=True)):
            is_poor = chance < _CLEAR_SOURCE or len(detokenize(text).split()) not in _WORDS
            seen[word] += not is_poor
            # The hash spreads a word's sentences evenly over the order.
            turn = (seen[word] - int(digest_value(word)[:4], 16) / 16**4) / totals[word] ** 0.5
            ranked.append((is_poor, turn, place, text))
        return [text for *_, text in sorted(ranked)]

    def _judge(self, target: str, rewrites: Sequence[str]) -> list[float]:
        """The teacher's verdict where it has one, unless the corpus's words speak against it."""
        linear = self._classifier.probabilities(rewrites, target)
        possible = [
            text for text, p in zip(rewrites, linear, strict=True) if p >= _POSSIBLE_REWRITE
        ]
        verdicts = dict(zip(possible, self.prompters[target].judge(possible), strict=True))
        return [
            float(p >= _CLEAR_REWRITE) if (own := verdicts.get(text, 0.0)) is None else own
            for text, p in zip(rewrites, linear, strict=True)
        ]


def teach(
    text: Path,
    examples: Path,
    settings: Teaching | None,
    to: str | None,
    out: Path,
    deadline: float | None = None,
) -> float:
    """Write the teacher's good pairs into `out`. Returns the seconds that cached replies took.

    Without `settings` no method wants pairs, and there are none. It stops early rather than pass
    the `deadline`, which is by `time.monotonic`.
    """
    if settings is None:
        with atomic_folder(out) as folder:
            write_json(folder / "pairs.json", [])
        return 0.0
    teacher = Teacher(text, examples, settings, to)
    tasks, pairs, done = teacher.tasks(), [], 0
    size = _SENTENCES_PER_ROUND if deadline is None else _SENTENCES_PER_ROUND // 6
    with tqdm(desc="teaching", total=len(tasks), unit="sentence", mininterval=2) as bar:
        while size and (part := tasks[done : done + size]):
            before = teacher.chat.seconds
            pairs += teacher.teach(part)
            done += len(part)
            bar.set_postfix(kept=len(pairs), refresh=False)
            bar.update(len(part))
            if deadline is not None:
                pace = max(1e-6, (teacher.chat.seconds - before) / len(part))
                size = min(_SENTENCES_PER_ROUND, max(0, int((deadline - time.monotonic()) / pace)))
    summary = _summary(teacher, tasks[:done], pairs)
    _check_enough(pairs, list(teacher.prompters), is_cut_short=done < len(tasks))
    with atomic_folder(out) as folder:
        write_json(folder / "pairs.json", pairs)
        # For people to read and correct.
        styles = list(read_briefs(examples))
        rows = [[as_inert_cell(pair.get(style, "")) for style in styles] for pair in pairs]
        write_sheet(folder / "pairs.csv", [list(map(as_inert_cell, styles)), *rows])
        facts = {"teacher": settings.model_name, "sentences": done, "directions": summary}
        write_json(folder / "summary.json", facts)
    return teacher.chat.seconds - teacher.chat.new_seconds


def _summary(teacher: Teacher, tasks: list[Task], pairs: list[dict[str, str]]) -> dict[str, object]:
    summary: dict[str, object] = {}
    for target, prompter in teacher.prompters.items():
        asked = sum(task[2] == target for task in tasks)
        kept = sum(list(pair)[1] == target for pair in pairs)
        faults = dict(prompter.faults.most_common())
        summary[target] = {"asked": asked, "kept": kept, "turned_down": faults}
        reasons = ", ".join(f"{count:,} {fault}" for fault, count in faults.items()) or "none"
        print(f"Towards {target}: kept {kept:,} of {asked:,}. Replies turned down: {reasons}.")
    return summary


def _check_enough(pairs: list[dict[str, str]], targets: list[str], is_cut_short: bool) -> None:
    """A pair serves both of its styles, since the student also learns it turned round."""
    untaught = [style for style in targets if not any(style in pair for pair in pairs)]
    if len(pairs) < _LEAST_PAIRS:
        fault = f"only {len(pairs)} good pairs, too few to learn from"
    elif untaught:
        fault = f"no good pair with the style {untaught[0]}"
    else:
        return
    first = "Raise --minutes, show" if is_cut_short else "Show"
    raise TstError(
        f"The teacher made {fault}. {first} it the styles with --examples, name a larger model "
        "with --llm, or use --method editor."
    )
