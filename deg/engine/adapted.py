"""The default model under `--generate base+lora`: a second Flan-T5 writes, the first decides."""

from collections.abc import Generator

from deg.api import FillOptions
from deg.api.response import Answer
from deg.engine.places import RowPlace
from deg.engine.reader_poll import ReaderPoll
from deg.engine.slots import Slot
from deg.engine.study import Study
from deg.engine.writing import write
from deg.model.writer import Writer
from deg.schema.plan import FillPlan, Leaf


class AdaptedPoll(ReaderPoll):
    def __init__(self, study: Study, plan: FillPlan, writer: Writer) -> None:
        super().__init__(study, plan)
        self._writer = writer

    def write(
        self, slot: Slot, options: FillOptions, place: RowPlace | None
    ) -> Generator[Leaf, None, Answer]:
        query, within = self.queries[slot.leaf], place.passage if place else None
        return write(self._study, slot, query, options, within, self._writer)
