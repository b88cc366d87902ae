from collections.abc import Sequence
from typing import Any, final

__all__ = [
    "VERSION",
    "Pieces",
    "decode",
    "detect",
    "explain",
    "export",
    "export_flags",
    "open",
    "panic_in_work",
    "repair",
    "repair_in_list",
    "run_command",
]

VERSION: str

@final
class Pieces:
    def take(self) -> bytes: ...

def repair(text: str) -> str: ...
def repair_in_list(values: list[Any]) -> None: ...
def explain(text: str) -> tuple[str, bool, list[dict[str, str]], list[str], str]: ...
def detect(
    data: bytes, content_type: str | None
) -> tuple[str, list[str], float, str | None, bool, bool] | None: ...
def decode(
    data: bytes, content_type: str | None, encoding: str | None, allow_loss: bool
) -> str: ...
def open(path: str, content_type: str | None, encoding: str | None, allow_loss: bool) -> Pieces: ...
def export_flags() -> list[tuple[str, bool]]: ...
def export(arguments: Sequence[str]) -> list[str]: ...
def run_command(arguments: Sequence[str]) -> int: ...
def panic_in_work(size: int) -> None: ...
