"""Rewrites with B-GST and G-GST, which delete, retrieve and generate.

The Delete Transformer then chooses among the generator's beams.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tst.attributes.attention import AttentionDeleter
from tst.attributes.classifier import StyleClassifier
from tst.attributes.deleters import load_deleter
from tst.attributes.language_model import LanguageModel
from tst.attributes.retrieval import Index
from tst.config import describe_unknown
from tst.errors import TstError
from tst.methods.gst.beam_search import search
from tst.methods.gst.declaration import Decoding, GuidedDecoding
from tst.methods.gst.network import PieceGenerator, PieceVocabulary
from tst.methods.interface import TRAINED
from tst.methods.words import WordRewriter, divide, rewrite_in_parts
from tst.storage.files import read_json
from tst.storage.model_folder import read_model
from tst.text.tokens import Words, words_of


class Candidate(NamedTuple):
    """One beam's words, with the generator's and the Delete Transformer's scores for them."""

    words: Words
    log_likelihood: float
    style_log_probability: float
    holes: int = 0  # how many words fewer it has than its source
    fluency: float = 0  # the language model's log-likelihood, scaled to the source's length


def choose(
    candidates: Sequence[Candidate],
    style_weight: float | None,
    hole_cost: float = 0,
    fluency_weight: float = 0,
) -> Candidate:
    """Return the best candidate by all its scores or, with no `style_weight`, by style alone."""
    if style_weight is None:
        return max(candidates, key=lambda one: one.style_log_probability)
    return max(
        candidates,
        key=lambda one: (
            one.log_likelihood
            + style_weight * one.style_log_probability
            - hole_cost * one.holes
            + fluency_weight * one.fluency
        ),
    )


class _GstRewriter(WordRewriter):
    """What both methods share. They differ in their prompts, and in the attributes in them."""

    def __init__(self, folder: Path, settings: Decoding) -> None:
        manifest = read_model(folder / TRAINED)
        self.styles = manifest.styles
        self._classifier = StyleClassifier.load(folder / "classifier")
        self._trained_deleter = load_deleter(folder / "deleter", self._classifier)
        self._head = read_model(folder / "deleter").settings
        self._generator = PieceGenerator.load(folder / TRAINED, self.styles)
        self._vocabulary = self._generator.vocabulary
        words = read_json(folder / TRAINED / "words.json")
        self._corpus_pieces = set(self._vocabulary.encode(words))
        self._corpus_pieces.discard(self._vocabulary.tokenizer.unk_token_id)
        self._respellings = find_respellings(self._vocabulary, words)
        # A training example holds its sentence twice, and at most four markers.
        self._longest_sentence = (manifest.details["max_tokens"] - 4) // 2
        # Older model folders hold none.
        language = folder / "language-model"
        self._language = LanguageModel.load(language) if language.exists() else None
        self.configure(settings)

    def configure(self, settings: Any) -> None:
        if settings.fluency_weight and self._language is None:
            raise TstError("fluency_weight needs a language model. Train this model again.")
        self._settings, self._deleter = settings, self._trained_deleter
        if settings.gamma is not None:
            layer, head = self._head["layer"], self._head["head"]
            self._deleter = AttentionDeleter(self._classifier, layer, head, settings.gamma)

    def rewrite_words(
        self, sentences: Sequence[Words], source: str | None, target: str
    ) -> list[Words]:
        def rewrite(parts: Sequence[Words]) -> list[Words]:
            own = self._settings
            weights = own.style_weight, own.hole_cost, own.fluency_weight
            return [
                choose(candidates, *weights).words if candidates else []
                for candidates in self.propose(parts, source, target)
            ]

        return rewrite_in_parts(sentences, self._fits, rewrite)

    def propose(
        self, sentences: Sequence[Words], source: str | None, target: str
    ) -> list[list[Candidate]]:
        """Return each sentence's candidate rewrites, likeliest first and without empty ones."""
        contents = self._contents(sentences, source, target)
        tries = [(i, one) for i, own in enumerate(self._guides(contents, target)) for one in own]
        prompts = [self._prompt(guide, contents[place], target) for place, guide in tries]
        beams = search(self._generator, prompts, self._corpus_pieces, self._settings.beams)
        written = []
        for (place, guide), group in zip(tries, beams, strict=True):
            given = sentences[place] + guide
            respellings = self._respellings | find_respellings(self._vocabulary, given)
            for beam in group:
                if words := decode(self._vocabulary, beam.ids, respellings):
                    written.append((place, words, beam.log_likelihood))
        written.sort(key=lambda one: -one[2])
        rewrites = [words for _, words, _ in written]
        number = self._classifier.styles.index(target)
        styles = self._classifier.log_probabilities(rewrites)[:, number].tolist()
        fluencies = [0.0] * len(rewrites)
        if self._language and self._settings.fluency_weight:
            fluencies = [read[number].mean().item() for read in self._language.read(rewrites)]
        found: list[list[Candidate]] = [[] for _ in sentences]
        for (place, words, likelihood), style, mean in zip(written, styles, fluencies, strict=True):
            length = len(sentences[place])
            holes = max(0, length - len(words))
            found[place].append(Candidate(words, likelihood, style, holes, mean * length))
        return found

    def _contents(self, sentences: Sequence[Words], source: str | None, target: str) -> list[Words]:
        """A source of no trained style is all content, so only a given `gamma` deletes from it."""
        gamma, below = self._settings.gamma, self._settings.one_word_below
        if source not in (None, *self.styles) and gamma is None:
            return list(sentences)
        contents = [one.content for one in self._deleter.delete(sentences, source)]
        if gamma is not None or not below or not isinstance(self._deleter, AttentionDeleter):
            return contents
        # The smallest share is still one word.
        rests = [one.content for one in replace(self._deleter, gamma=0).delete(sentences, source)]
        chances = self._classifier.log_probabilities(rests).exp()
        chances[:, self._classifier.styles.index(target)] = 0
        is_enough = (chances.amax(-1) < below).tolist()
        return [
            rest if enough else content
            for rest, content, enough in zip(rests, contents, is_enough, strict=True)
        ]

    def _guides(self, contents: list[Words], target: str) -> list[list[Words]]:
        """Return the attributes for each of a content's searches."""
        return [[[]] for _ in contents]

    def _prompt(self, guide: Words, content: Words, target: str) -> list[int]:
        raise NotImplementedError

    def _fits(self, words: Words) -> bool:
        return 0 < len(self._vocabulary.encode(words)) <= self._longest_sentence


class BlindRewriter(_GstRewriter):
    """B-GST: the generator is told only the target style."""

    def _prompt(self, guide: Words, content: Words, target: str) -> list[int]:
        return self._vocabulary.blind_prompt(target, content)


class GuidedRewriter(_GstRewriter):
    """G-GST: the generator is given attributes, by the user or from the nearest sentences."""

    def __init__(self, folder: Path, settings: GuidedDecoding) -> None:
        super().__init__(folder, settings)
        self._index = Index.load(folder / "index")

    def configure(self, settings: GuidedDecoding) -> None:
        super().configure(settings)
        self._given = {style: words_of(text) for style, text in settings.attributes.items()}
        for style, words in self._given.items():
            if style not in self.styles:
                raise TstError(f"attributes: {describe_unknown('style', style, self.styles)}")
            if not self._fits(words):
                limit = self._longest_sentence
                raise TstError(f"attributes.{style}: give between 1 and {limit} word pieces.")

    def _guides(self, contents: list[Words], target: str) -> list[list[Words]]:
        if target in self._given:
            return [[self._given[target]]] * len(contents)
        return [
            [divide(one.sentence.attributes, self._fits)[0] for one in own] or [[]]
            for own in self._index.nearest_few(contents, target, self._settings.neighbours)
        ]

    def _prompt(self, guide: Words, content: Words, target: str) -> list[int]:
        return self._vocabulary.guided_prompt(guide, content)


def find_respellings(vocabulary: PieceVocabulary, words: Iterable[str]) -> dict[str, str]:
    """Return a map from the tokeniser's spelling to the word, for the `words` that it alters.

    GPT-1's turns "n't" into "n ' t", and "zoë" into "zoe". GPT-2's loses nothing.
    """
    spelled = {word: " ".join(_spell(vocabulary, vocabulary.encode([word]))) for word in words}
    return {
        spelling: word for word, spelling in spelled.items() if spelling and spelling not in spelled
    }


def decode(vocabulary: PieceVocabulary, ids: Sequence[int], respellings: dict[str, str]) -> Words:
    """Return the words that the pieces `ids` spell, with the tokeniser's alterations undone."""
    parts, words = _spell(vocabulary, ids), []
    while parts:
        joined = (" ".join(parts[:count]) for count in range(len(parts), 0, -1))
        longest = next((one for one in joined if one in respellings), parts[0])
        words.append(respellings.get(longest, longest))
        del parts[: longest.count(" ") + 1]
    return words


def _spell(vocabulary: PieceVocabulary, ids: Sequence[int]) -> Words:
    text: str = vocabulary.tokenizer.decode(list(ids), clean_up_tokenization_spaces=False)
    # GPT-1 marks no word end after its unknown token, which would swallow the next word.
    if unknown := vocabulary.tokenizer.unk_token:
        text = text.replace(unknown, f" {unknown} ")
    return text.split()
