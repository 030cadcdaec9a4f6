"""Teaching the model in the background, and deciding whether to keep what it learned."""

import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from deg import registry
from deg.api.events import Progress
from deg.project import Refused, TeachingScores
from deg.project import operations as ops
from deg.teaching.schedule import must_learn_again
from deg.teaching.sizes import FEWEST_CASES_FOR_DEEP
from deg.wording import counted

from ..state.notices import NoticeAction
from ..state.notifier import Notifier, listen_all
from ..state.workspace import Workspace
from . import jobs
from .fill_controller import FillController
from .model_downloader import ModelDownloader
from .teach_job import TeachResult, teach
from .worker import Worker

_TIMED_SHARE = 0.02


@dataclass
class ActiveTeaching:
    worker: Worker
    job: int
    is_deep: bool
    progress: Progress
    seconds_left: float | None = None
    _timed_from: tuple[float, float] | None = None

    def advance(self, progress: Progress, now: float) -> None:
        """The first readings say nothing of how long tuning will take, so they are not timed."""
        self.progress, done = progress, progress.fraction
        if self._timed_from and done:
            began, was_done = self._timed_from
            if done - was_done >= _TIMED_SHARE:
                self.seconds_left = (now - began) * (1 - done) / (done - was_done)
        elif done and (not self.is_deep or progress.stage.startswith("Tuning")):
            self._timed_from = now, done


class TeachController:
    """Quick teaching uses the engine that is loaded; deep teaching has a worker of its own."""

    def __init__(
        self,
        workspace: Workspace,
        engine: Worker,
        own: Worker,
        downloader: ModelDownloader,
        filling: FillController,
    ) -> None:
        self.run: ActiveTeaching | None = None
        self.refusal = ""
        """Why the last teaching was not kept."""
        self.has_scored = False
        """Whether that teaching got as far as a score."""
        self.offer: TeachResult | None = None
        """A result that beat the untaught model, but not the taught model that the project has."""
        self.obstacle: str | None = None
        """Why the project's taught model is not used."""
        self.is_watched = False
        self.changed: Notifier[[]] = Notifier()
        self.wanted: Notifier[[]] = Notifier()
        self._workspace, self._downloader, self._filling = workspace, downloader, filling
        self._engine, self._own = engine, own
        self._project, self._taught = workspace.project, workspace.project.taught
        self._model: str | None = None
        listen_all(self._follow, workspace.documents.listed, workspace.changes.history.changed)
        workspace.project_changed.listen(self._follow)

    @property
    def can_tune(self) -> bool:
        """Whether the reader can be tuned too, and not only the ranker fitted."""
        with suppress(registry.RegistryError):
            is_backbone = registry.find_model(self._project.settings.model).is_backbone
            reviewed = self._workspace.documents.listing.reviewed
            return reviewed >= FEWEST_CASES_FOR_DEEP and not is_backbone
        return False

    def start(self, *, is_deep: bool | None = None) -> None:
        """By default, as deeply as the reviewed documents allow."""
        is_deep = self.can_tune if is_deep is None else is_deep
        workspace, worker = self._workspace, self._own if is_deep else self._engine
        self.cancel()
        self.refusal, self.offer, self.has_scored = "", None, False
        workspace.notices.withdraw("teach")
        job = partial(teach, workspace.project, is_deep, workspace.preferences.device)
        job_id = worker.submit(job, self._on_report)
        self.run = ActiveTeaching(worker, job_id, is_deep, Progress("Starting", None))
        self.changed()
        self.wanted()

    def cancel(self) -> None:
        if self.run:
            self.run.worker.cancel(self.run.job)
            self.run = None
            self.changed()

    def take_offer(self) -> None:
        if self.offer:
            self._keep(self.offer)

    def forget(self) -> None:
        self._workspace.changes.perform(lambda: ops.forget_taught(self._project))

    def _follow(self) -> None:
        project, notices = self._workspace.project, self._workspace.notices
        is_other, model = project is not self._project, project.settings.model
        is_new = project.taught != self._taught
        if not (is_other or is_new or model != self._model):
            return
        self._project, self._taught, self._model = project, project.taught, model
        self.refusal, self.offer, self.has_scored = "", None, False
        self.obstacle = project.taught.obstacle(model) if project.taught else None
        notices.withdraw("teach")
        if self.obstacle:
            notices.info("teach", self.obstacle, NoticeAction("Show", self.wanted))
        if is_other:
            self.cancel()
        elif is_new:
            self._workspace.refresh()
            self._filling.fill_if_wanted()
        if project.taught and self.run is None and must_learn_again(project):
            has_enough = len(project.taught.sources) >= FEWEST_CASES_FOR_DEEP
            self.start(is_deep=project.taught.gain.is_deep and has_enough)
        self.changed()

    def _on_report(self, report: object) -> None:
        assert self.run, "the worker drops the reports of a cancelled job"
        if isinstance(report, Progress):
            self.run.advance(report, time.monotonic())
            self.changed()
            return
        self.run, held = None, self._taught if self._taught and self._taught.is_current else None
        self.has_scored = isinstance(report, TeachResult)
        match report:
            case TeachResult(gain, None):
                self._refuse(f"Training made it no better, so nothing changed. {gain_words(gain)}")
            case TeachResult(gain) if held and held.gain.after > gain.after:
                self.offer = report
                earlier = f"The earlier training scored {held.gain.after:.0%}, so that stays."
                self._refuse(f"{gain_words(gain)} {earlier}")
            case TeachResult():
                self._keep(report)
            case jobs.PartsMissing(parts):
                self._refuse("The model is not on this computer yet.")
                self._downloader.ask(parts)
            case jobs.Failed(message):
                self._refuse(f"Training stopped. {message}")

    def _keep(self, result: TeachResult) -> None:
        assert result.learned
        try:
            if self._workspace.changes.perform(partial(ops.learn, self._project, *result.learned)):
                self._notify(f"The model is trained on your reviews. {gain_words(result.gain)}")
            else:
                self.offer = result
                self._refuse("What it learned could not be saved in the project.")
        except Refused as reason:
            self._refuse(str(reason))

    def _refuse(self, words: str) -> None:
        self.refusal = words
        self._notify(words)

    def _notify(self, words: str) -> None:
        if not self.is_watched:
            self._workspace.notices.info("teach", words, NoticeAction("Show", self.wanted))
        self.changed()


def gain_words(gain: TeachingScores) -> str:
    return (
        f"On {counted(gain.held_aside, 'document')} held aside, it scored {gain.before:.0%} before "
        f"training and {gain.after:.0%} after."
    )
