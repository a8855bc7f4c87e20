"""What a job's work is given: a runner, and ways to show and keep results."""

import json
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.db.models import QuerySet, Sum
from django.db.models.functions import Length
from django.utils.translation import gettext as _

from engine.charts.style import encode, house_style
from engine.lab.errors import LabError
from engine.lab.report import Report, Sheet
from engine.spreadsheets import BYTE_ORDER_MARK, csv_pieces
from main.jobs import attempts, limits
from main.jobs.charts import chart_files
from main.jobs.pieces import ResumingRunner
from main.jobs.process import SharedFlags
from main.models import Job, JobFile, PieceBatch

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SECONDS_BETWEEN_SAVES = 1.0
MOST_ROWS_SHOWN = 400


class JobLost(BaseException):
    """The job was cancelled, deleted or given to another worker. Work should not catch this."""


class Workbench:
    def __init__(self, job: Job, flags: SharedFlags, **runner_options: Any) -> None:
        self.runner = ResumingRunner(job, self._after_piece, progress=self._note_progress, **runner_options)
        self.when_done: list[Callable[[], None]] = []
        """Called in the transaction that stores the finished result, so never for a job that is cancelled."""
        self._job, self._flags = job, flags
        self._progress = job.progress
        self._stage_start, self._stage_size, self._next_stage = 0.0, 1.0, 0.0
        self._paced_from: tuple[float, float] | None = None
        self._saved_at = 0.0
        self._piece_bytes = _size_of(job.batches.all())
        self._file_bytes: dict[str, int] = {}
        self._unsaved_files: dict[str, bytes] = {}
        self._unsaved_fields: dict[str, Any] = {}

    @contextmanager
    def stage(self, share: float) -> Iterator[None]:
        """The runner calls within are this fraction of the job, or of the enclosing stage."""
        outer = self._stage_start, self._stage_size
        self._stage_start, self._stage_size = self._next_stage, share * self._stage_size
        end = self._stage_start + self._stage_size
        try:
            yield
        finally:
            (self._stage_start, self._stage_size), self._next_stage = outer, end

    def publish(self, result: dict[str, Any]) -> None:
        """Show the result so far."""
        is_first = not self._job.result
        self._set_result(result)
        # A replay would put older results in the place of those that are shown.
        if not self.runner.is_replaying and (is_first or self._is_save_due()):
            self._save()

    def store(self, report: Report, name: str) -> dict[str, Any]:
        """Keep a report's chart and downloads, and give what the `stored_report` macro shows."""
        for file_name, content in chart_files(report, name).items():
            self.attach(file_name, content)
        tables = [self._store_table(sheet, f"{name}-{at}.csv") for at, sheet in enumerate(report.tables(), 1)]
        return {
            "name": name,
            "heading": report.heading(),
            "tables": tables,
            "chart": f"{name}.svg",
            "chart_version": zlib.crc32(self._unsaved_files[f"{name}.svg"]),
            "png": f"{name}.png",
            "json": self.attach(f"{name}.json", json.dumps(report.as_json(), indent=1).encode()),
        }

    def attach(self, name: str, content: "Figure | bytes") -> str:
        """Keep a file, and give its name for the `job_file` route. A figure is SVG unless its name ends in .png."""
        if not isinstance(content, bytes):
            with house_style():
                content = encode(content, "png" if PurePath(name).suffix == ".png" else "svg")
        self._unsaved_files[name], self._file_bytes[name] = content, len(content)
        _check_size(sum(self._file_bytes.values()), limits.MOST_FILE_BYTES)
        return name

    def finish(self, result: dict[str, Any]) -> None:
        self._set_result(result)
        self.runner.take_unsaved()
        with transaction.atomic():
            self._save()
            attempts.end(attempts.if_current(self._job), Job.Status.DONE, progress=1)
            for action in self.when_done:
                action()

    def _store_table(self, sheet: Sheet, name: str) -> dict[str, Any]:
        text = BYTE_ORDER_MARK + "".join(csv_pieces([sheet.columns, *sheet.rows]))
        return {
            "title": sheet.title,
            "columns": list(sheet.columns),
            "numeric": [sheet.is_numeric(column) for column in range(len(sheet.columns))],
            "rows": sheet._replace(rows=sheet.rows[:MOST_ROWS_SHOWN]).written(),
            "rows_left_out": max(0, len(sheet.rows) - MOST_ROWS_SHOWN),
            "note": sheet.note,
            "csv": self.attach(name, text.encode()),
        }

    def _set_result(self, result: dict[str, Any]) -> None:
        text = json.dumps(result, allow_nan=False)
        _check_size(len(text), limits.MOST_RESULT_BYTES)
        self._job.result = json.loads(text)
        self._unsaved_fields = {"result": self._job.result, "stored_bytes": len(text) + sum(self._file_bytes.values())}

    def _note_progress(self, done: int, total: int | None) -> None:
        reached = self._stage_start + self._stage_size * (done / total if total else 0)
        self._progress = max(self._progress, min(reached, 0.99))
        if self.runner.has_played and done and not self._paced_from:
            self._paced_from = time.monotonic(), reached

    def _after_piece(self) -> None:
        is_urgent = not self._flags.may_run or not self._flags.has_saved_new_piece
        if self.runner.has_played and (is_urgent or self._is_save_due()):
            self._save()
        self._flags.wait_for_turn()

    def _is_save_due(self) -> bool:
        return time.monotonic() - self._saved_at >= SECONDS_BETWEEN_SAVES

    def _seconds_left(self) -> float | None:
        """By the clock since the first new piece, so it allows for other jobs' turns and leaves out compiling."""
        if not self._paced_from or self._progress <= self._paced_from[1]:
            return None
        began, progress_then = self._paced_from
        return (time.monotonic() - began) * (1 - self._progress) / (self._progress - progress_then)

    def _save(self) -> None:
        batch = self.runner.take_unsaved()
        outdated = self._job.batches.filter(pk__in=self.runner.take_outdated())
        if freed := _size_of(outdated):
            self._piece_bytes -= freed
            self._progress = 0.0
        self._piece_bytes += len(batch)
        _check_size(self._piece_bytes, limits.MOST_PIECE_BYTES)
        fields = self._unsaved_fields | ({"crashes": 0} if batch else {})
        fields |= {"progress": self._progress, "seconds_left": self._seconds_left(), "is_compiling": False}
        files = [JobFile(job=self._job, name=name, content=content) for name, content in self._unsaved_files.items()]
        with transaction.atomic():
            if not attempts.if_current(self._job).update(**fields):
                raise JobLost
            if freed:
                outdated.delete()
            if batch:
                PieceBatch.objects.create(job=self._job, data=batch)
            JobFile.objects.bulk_create(
                files, update_conflicts=True, update_fields=["content"], unique_fields=["job", "name"]
            )
        self._unsaved_files, self._unsaved_fields, self._saved_at = {}, {}, time.monotonic()
        self._flags.has_saved_new_piece |= bool(batch)


def _size_of(batches: QuerySet[PieceBatch]) -> int:
    return int(batches.aggregate(size=Sum(Length("data"), default=0))["size"])


def _check_size(size: int, most: int) -> None:
    if size > most:
        message = _("Its results take more than the limit of %(most)d MB. Try a smaller job.")
        raise LabError(message % {"most": most // limits.MEGABYTE})
