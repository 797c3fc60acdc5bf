"""Encode once, edit the latent, decode."""

from collections.abc import Sequence
from pathlib import Path

import torch

from tst.config import parse
from tst.methods.ale.editing import edit
from tst.methods.ale.network import LatentModel
from tst.methods.ale.train_settings import AutoencoderTraining
from tst.methods.ale.transfer_settings import Editing
from tst.methods.interface import TRAINED
from tst.methods.seq2seq.batch import Batch
from tst.methods.seq2seq.rewriting import WordRewriter
from tst.methods.seq2seq.saving import load_weights
from tst.text.tokens import Words


class LatentEditor(WordRewriter):
    def __init__(self, folder: Path, settings: Editing) -> None:
        super().__init__(folder)
        self._settings = settings
        sizes = parse(AutoencoderTraining, self._trained_with, "train")
        model = LatentModel(sizes, len(self.vocabulary), len(self.styles))
        self._model = load_weights(model, folder / TRAINED)

    def configure(self, settings: Editing) -> None:
        self._settings = settings

    def transfer(self, sentences: Sequence[Words], source: str | None, target: str) -> list[Words]:
        def decode(parts: list[Words]) -> list[list[int]]:
            autoencoder = self._model.autoencoder
            _, edited = self.latents(parts, target)
            return autoencoder.decode_greedily(autoencoder.as_memory(edited), self.batch_of(parts))

        return self._rewrite_with(decode, sentences)

    def latents(self, sentences: Sequence[Words], target: str) -> tuple[torch.Tensor, torch.Tensor]:
        autoencoder, style = self._model.autoencoder, self.styles.index(target)
        batch = self.batch_of(list(filter(self.fits, sentences)))

        def reencode(edited: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
            sources = Batch(batch.ids[rows], batch.mask[rows])
            decoded = autoencoder.decode_greedily(autoencoder.as_memory(edited), sources)
            return autoencoder.encode(Batch.of(decoded, autoencoder.device))

        encoded = autoencoder.encode(batch)
        return encoded, edit(encoded, self._model.classifier, style, self._settings, reencode)
