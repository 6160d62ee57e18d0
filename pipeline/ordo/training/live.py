"""Curves that grow while a model trains, in the form that DVCLive writes and `dvc plots` reads."""

from pathlib import Path

from ordo.training.curves import CurvePoint


class LiveLog:
    """A TSV file for the training loss, and one for the validation measure.

    With no folder, nothing is written.
    """

    def __init__(self, folder: Path | None, measure: str):
        self._folder = folder
        self._measure = measure

    def resume(self, step: int) -> None:
        """Drop the rows after `step`, which a killed run will write again. At 0, drop them all."""
        for path in sorted(self._folder.glob("*.tsv")) if self._folder else ():
            # A kill may have left the last row without its end.
            rows = path.read_text(encoding="utf-8").split("\n")[1:-1] if step else []
            path.unlink()
            for row in rows:
                logged_step, value = row.split("\t")
                if int(logged_step) <= step:
                    self._append(path.stem, int(logged_step), float(value))

    def add_loss(self, step: int, loss: float) -> None:
        self._append("train_loss", step, loss)

    def add_validation(self, point: CurvePoint) -> None:
        self._append(f"valid_{self._measure}", point.step, point.valid)

    def _append(self, name: str, step: int, value: float) -> None:
        if self._folder is None:
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        with (self._folder / f"{name}.tsv").open("a", encoding="utf-8", newline="\n") as file:
            if not file.tell():
                file.write(f"step\t{name}\n")
            file.write(f"{step}\t{value}\n")
