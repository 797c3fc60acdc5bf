"""Training contents to a retrieval index."""

from pathlib import Path

from tst.attributes.deletion import read_deletions
from tst.attributes.retrieval.index import Encoder, Index
from tst.attributes.retrieval.settings import IndexSettings
from tst.storage.digests import digest_folder
from tst.storage.model_folder import Manifest, write_model
from tst.text.tokens import Words


def build_index(contents: Path, settings: IndexSettings, out: Path) -> None:
    train = read_deletions(contents / "train.json")
    encoder = _make_encoder([one.content for group in train.values() for one in group], settings)
    # A sentence without attributes has none to lend.
    lenders = {style: [one for one in group if one.positions] for style, group in train.items()}
    manifest = Manifest("index", list(train), settings.model_dump(), digest_folder(contents))
    with write_model(out, manifest) as folder:
        Index.build(encoder, lenders).save(folder)


def _make_encoder(contents: list[Words], settings: IndexSettings) -> Encoder:
    # Imported here, because transformers takes seconds to load and TF-IDF does not need it.
    if settings.retriever == "tfidf":
        from tst.attributes.retrieval.tfidf import TfidfEncoder

        return TfidfEncoder.fit(contents)
    if settings.retriever == "sentence-encoder":
        from tst.attributes.retrieval.sentence_encoder import SentenceEncoder

        return SentenceEncoder(settings.encoder)
    from tst.attributes.retrieval.word_vectors import WordVectorEncoder

    vocabulary = {word for words in contents for word in words}
    if settings.glove_file is not None:
        return WordVectorEncoder.from_glove(Path(settings.glove_file).expanduser(), vocabulary)
    return WordVectorEncoder.from_encoder(settings.encoder, vocabulary)
