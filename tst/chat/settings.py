"""Says which chat model is asked, and opens it."""

from pydantic import PositiveFloat, PositiveInt, field_validator

from tst.chat.interface import Chat
from tst.chat.server import ServerChat
from tst.chat.transport import check_url
from tst.config import Settings

DEFAULT_LLM = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


class ChatSettings(Settings):
    """A model on this machine, or with `url` one on a server. No key is among these."""

    # None is the default model, or the only one that the server lists.
    llm: str | None = None
    url: str | None = None
    concurrency: PositiveInt = 4
    timeout: PositiveFloat = 120.0

    @field_validator("url")
    @classmethod
    def _is_safe_to_store(cls, url: str | None) -> str | None:
        return None if url is None else check_url(url)

    @property
    def model_name(self) -> str:
        """For people to read. It never holds the server's address."""
        return self.llm or ("a chat server's model" if self.url else DEFAULT_LLM)

    def open(self) -> Chat:
        """Return the model. Nothing is loaded or sent until it is asked."""
        if self.url:
            return ServerChat(self.url, self.llm, self.concurrency, self.timeout)
        # Imported here, because a server's users need not wait for torch.
        from tst.chat.local import LocalChat

        return LocalChat(self.llm or DEFAULT_LLM)
