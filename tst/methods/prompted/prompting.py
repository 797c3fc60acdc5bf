"""Asks a chat model for rewrites, checks each reply, and asks in another way where one fails."""

from collections import Counter
from collections.abc import Callable, Sequence

from tst.chat.interface import Chat, turn
from tst.methods.pieces import Choice
from tst.methods.prompted.briefs import Brief
from tst.methods.prompted.judging import as_prose, verdicts_on
from tst.methods.prompted.replies import has_stray_quotes, is_chatter, unwrap
from tst.text.faults import find_fault, kept_share, lost_names

# Added to the source's label from the second attempt on. A server takes no `boldness`.
URGINGS = ("", " (reword it freely)", " (change it completely)")
_NAMES_SHOWN = {
    "Lisbon": "name",
    "Twit": "common",
    "Ghastly": "common",
    "Rose": "name",
    "Subway": "name",
    "Damned": "common",
    "Friday": "name",
    "Scumbag": "common",
}


class Prompter:
    """Rewrites into one style. `faults` counts why its replies were turned down."""

    def __init__(self, chat: Chat, brief: Brief, keeps_names: bool = True) -> None:
        self._chat, self._brief = chat, brief
        # Words with a capital that the model takes for no names.
        self._common_words = set[str]() if keeps_names else None
        self.faults = Counter[str]()

    def rewrite(
        self,
        pieces: Sequence[str],
        attempts: Sequence[float],
        sure: float,
        judge: Callable[[Sequence[str]], Sequence[float | None]] | None = None,
        least_kept: float = 0.0,
    ) -> list[Choice]:
        """Return each piece's first rewrite that is `sure` to have the style, or else its best.

        `attempts` has each one's boldness. `judge` replaces the model's own verdict on the style.
        """
        best, waiting = [Choice(piece, None) for piece in pieces], list(range(len(pieces)))
        for number, boldness in enumerate(attempts):
            lead = self._brief.last_resort if 0 < number == len(attempts) - 1 else ""
            asked = [pieces[i] for i in waiting]
            replies = self._sound_replies(asked, number, boldness, lead, least_kept)
            sound = {waiting[i]: x for i, x in replies.items() if x != best[waiting[i]].text}
            verdicts = (judge or self.judge)(list(sound.values()))
            for (place, reply), probability in zip(sound.items(), verdicts, strict=True):
                if probability is None or probability > (best[place].probability or -1):
                    best[place] = Choice(reply, probability)
                if probability is None or probability >= sure:
                    waiting.remove(place)
                else:
                    self.faults["style"] += 1
        return best

    def attempt(self, pieces: Sequence[str], number: int, boldness: float) -> dict[int, Choice]:
        """Return the sound replies of the attempt with this number, by their pieces' places."""
        sound = self._sound_replies(pieces, number, boldness)
        verdicts = zip(sound.items(), self.judge(list(sound.values())), strict=True)
        return {place: Choice(reply, probability) for (place, reply), probability in verdicts}

    def judge(self, pieces: Sequence[str]) -> Sequence[float | None]:
        """Return the model's probability that each piece wholly has the style, if it can tell."""
        return [verdict.probability for verdict in verdicts_on(self._chat, self._brief, pieces)]

    def _sound_replies(
        self,
        pieces: Sequence[str],
        attempt: int,
        boldness: float,
        lead: str = "",
        least_kept: float = 0.0,
    ) -> dict[int, str]:
        replies = self._ask(pieces, attempt, boldness, lead)
        self._ask_about_names(pieces, replies)
        faults = [self._find_fault(*one, least_kept) for one in zip(pieces, replies, strict=True)]
        self.faults.update(filter(None, faults))
        return {place: reply for place, reply in enumerate(replies) if not faults[place]}

    def _ask_about_names(self, pieces: Sequence[str], replies: Sequence[str]) -> None:
        """No corpus says that `Idiot` is no name, so the model is asked of each word it drops."""
        if self._common_words is None:
            return
        pairs = [(piece, reply) for piece, reply in zip(pieces, replies, strict=True) if reply]
        words = sorted({word for pair in pairs for word in lost_names(*pair)} - self._common_words)
        start = [turn("system", "Say whether each word is a name or a common word.")]
        for word, answer in _NAMES_SHOWN.items():
            start += [turn("user", word), turn("assistant", answer)]
        asked = [word.capitalize() for word in words]
        chances = self._chat.choose(start, asked, ["common", "name"]) if words else []
        self._common_words |= {x for x, row in zip(words, chances, strict=True) if row[0] > 0.8}

    def _ask(self, pieces: Sequence[str], attempt: int, boldness: float, lead: str) -> list[str]:
        brief, start = self._brief, [turn("system", self._brief.instruction)]
        for source, rewrite, *labels in brief.examples:
            before, after = labels or brief.labels
            start += [
                turn("user", f'{before}: "{source}"'),
                turn("assistant", f'{after}: "{rewrite}"'),
            ]
        urging = (
            f" (begin the reply with: {lead})" if lead else URGINGS[min(attempt, len(URGINGS) - 1)]
        )
        label = brief.labels[0] + urging
        questions = [f'{label}: "{as_prose(piece)}"' for piece in pieces]
        opening = f"{brief.labels[1]}:"
        # Forced words already lead away from the source.
        push = brief.boldness + (0 if lead else boldness)
        replies = self._chat.reply(start, questions, opening, push, lead and f'"{lead}')
        answered = zip(replies, pieces, strict=True)
        return [unwrap(reply, piece, brief.labels[1]) for reply, piece in answered]

    def _find_fault(self, piece: str, reply: str, least_kept: float) -> str | None:
        if is_chatter(piece, reply):
            return "chatter"
        examples = self._brief.examples
        if any(reply == one[1] and kept_share(piece, one[0]) < 0.5 for one in examples):
            return "example"
        if has_stray_quotes(piece, reply):
            return "quotes"
        fault = find_fault(as_prose(piece), reply, self._common_words)
        return fault or ("content" if kept_share(piece, reply) < least_kept else None)
