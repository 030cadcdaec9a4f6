"""The tokens that a model expects around a user's message, and its way of taking pictures."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PIL import Image
from torch import Tensor

from deg.documents import Raster
from deg.model.causal.lexicon import Lexicon
from deg.registry import RegistryError

_MESSAGE = "DEGMESSAGE"


class Chat:
    """Only the template's own text is read for control tokens; no document passes through it."""

    def __init__(self, tokenizer: Any, processor: Any, lexicon: Lexicon, stops: set[int]) -> None:
        self._processor = processor
        template = tokenizer if tokenizer.chat_template else processor
        if template is not None and template.chat_template:
            opening, closing = _around(template, _MESSAGE)
        else:
            opening, closing = tokenizer.bos_token or "", "\n\nAnswer:\n"
            stops = stops | set(lexicon.starting_with(b"\n").tolist())
        self.opening, self.closing = lexicon.marked_ids(opening), lexicon.marked_ids(closing)
        """Before the user's message, and from its end to the start of the reply."""
        # The token that ends the user's turn ends the model's too, whatever its config says.
        ends = [token for token in self.closing if lexicon.inventory[token].is_control][:1]
        self.stops = {token for token in (*stops, *ends) if token < len(lexicon.inventory)}
        self.ending = ends or sorted(self.stops)[:1]
        """What a reply should end with."""

    @property
    def takes_images(self) -> bool:
        return self._processor is not None

    def opening_with(self, pages: Sequence[Raster]) -> dict[str, Tensor]:
        """The model's inputs for the start of a message that has those pictures."""
        processor = self._processor
        content = [*({"type": "image"} for _ in pages), {"type": "text", "text": _MESSAGE}]
        opening, _ = _around(processor if processor.chat_template else processor.tokenizer, content)
        images = [Image.frombytes("RGB", (page.width, page.height), page.data) for page in pages]
        inputs = processor(
            images=images, text=[opening], add_special_tokens=False, return_tensors="pt"
        )
        return {name: tensor for name, tensor in inputs.items() if name != "attention_mask"}


def _around(template: Any, content: object) -> tuple[str, str]:
    text: str = template.apply_chat_template(
        [{"role": "user", "content": content}],
        tokenize=False,
        add_generation_prompt=True,
        enable_thinking=False,
    )
    if text.count(_MESSAGE) != 1:
        raise RegistryError("The model's chat template does not show the user's message.")
    opening, _, closing = text.partition(_MESSAGE)
    return opening, closing


def load_processor(folder: Path, config: Any) -> Any:
    """None unless the model takes images."""
    from transformers import MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING, PROCESSOR_MAPPING

    settings = ("preprocessor_config.json", "processor_config.json")
    mappings = MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING, PROCESSOR_MAPPING
    takes_images = all(type(config) in mapping for mapping in mappings)
    if not takes_images or not any((folder / name).is_file() for name in settings):
        return None
    base: Any = PROCESSOR_MAPPING[type(config)]

    class WithoutVideo(base):  # type: ignore[misc]
        """The video processor would need torchvision."""

        @classmethod
        def get_attributes(cls) -> list[str]:
            return [name for name in base.get_attributes() if name != "video_processor"]

    return WithoutVideo.from_pretrained(folder, local_files_only=True, trust_remote_code=False)
