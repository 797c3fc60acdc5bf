"""Puts every text on a sheet into one form, or case and spacing would give a system away."""

import regex

from tst.evaluation.forms import natural_form

# A private-use character, which is no word, so that no neighbour is joined to it.
_STAND_IN = "\ue000"
_ADDRESS = regex.compile(
    r"""
    (?: \b[a-z][a-z0-9+]{0,20}:// | \bwww\. | \bmailto: ) (?&rest)
    | (?<![\w.+%-]) [\w.+%-]+ @ [\w-]+ (?:\.[\w-]+)*
    | (?<![\w@]) @\w+
    # Only well-known endings, since `good.the` is two sentences that lack a space.
    | (?<![\w-]) (?:[\w-]+\.){1,8} (?:com|org|net|edu|gov|info|io|ai|dev|app|co|uk|de|fr|eu|ca|au)\b
      (?: (?::\d+)? /(?&rest)? )?
    | \ue000
    # Closing punctuation is the sentence's, and so is a bracket that the address did not open.
    (?(DEFINE) (?<rest>
        (?: [^\s<>"“”()] | \([^\s<>"()]*\) )* (?: [^\s<>"“”()\]'’.,;:!?] | \([^\s<>"()]*\) )
    ))
    """,
    regex.VERBOSE,
)
# A tokenised corpus writes `yelp . com` where a language model writes `yelp.com`.
_SPACED_DOT = regex.compile(r"(?<=\w) \. (?=(?:com|org|edu|gov)\b)")


def blind_form(text: str) -> str:
    """Return `text` lower-cased and detokenised, with URLs, e-mail addresses and handles whole."""
    text = _SPACED_DOT.sub(".", " ".join(text.lower().split()))
    addresses = [match[0] for match in _ADDRESS.finditer(text)]
    first, *rest = natural_form(_ADDRESS.sub(_STAND_IN, text)).split(_STAND_IN)
    return first + "".join(one + after for one, after in zip(addresses, rest, strict=True))
