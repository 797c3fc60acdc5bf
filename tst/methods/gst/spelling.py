"""The language model's pieces back to the corpus's words."""

from collections.abc import Iterable, Sequence

from tst.methods.gst.vocabulary import Vocabulary
from tst.text.tokens import Words


def find_respellings(vocabulary: Vocabulary, words: Iterable[str]) -> dict[str, str]:
    """For words that the tokeniser does not give back: what it gives, and the word.

    GPT-1's turns "n't" into "n ' t", and "zoë" into "zoe". GPT-2's loses nothing.
    """
    spelled = {word: " ".join(_spell(vocabulary, vocabulary.encode([word]))) for word in words}
    return {
        spelling: word for word, spelling in spelled.items() if spelling and spelling not in spelled
    }


def decode(vocabulary: Vocabulary, ids: Sequence[int], respellings: dict[str, str]) -> Words:
    parts, words = _spell(vocabulary, ids), []
    while parts:
        joined = (" ".join(parts[:count]) for count in range(len(parts), 0, -1))
        longest = next((one for one in joined if one in respellings), parts[0])
        words.append(respellings.get(longest, longest))
        del parts[: longest.count(" ") + 1]
    return words


def _spell(vocabulary: Vocabulary, ids: Sequence[int]) -> Words:
    text: str = vocabulary.tokenizer.decode(list(ids), clean_up_tokenization_spaces=False)
    # GPT-1 marks no word end after its unknown token, which would swallow the next word.
    if unknown := vocabulary.tokenizer.unk_token:
        text = text.replace(unknown, f" {unknown} ")
    return text.split()
