"""What `explain` and `detect` give. Importing `dataclasses` takes longer than all of Mojiscope."""


class _Result:
    __match_args__: tuple[str, ...]

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in self.__match_args__)
        return f"{type(self).__name__}({fields})"

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if type(other) is type(self) else NotImplemented


class Explanation(_Result):
    """What happened to a text. `str()` of it is a sentence for people."""

    __module__ = "mojiscope"
    __match_args__ = ("text", "lossy", "steps", "suggestions")

    def __init__(
        self,
        text: str,
        lossy: bool,
        steps: list[dict[str, str]],
        suggestions: list[str],
        sentence: str,
    ) -> None:
        self.text = text
        """What `repair` gives."""
        self.lossy = lossy
        """Whether characters were lost before the text got here."""
        self.steps = steps
        """The layers that were taken off, the latest first, as `repair --jsonl` gives them."""
        self.suggestions = suggestions
        """Other results that are not sure, best first."""
        self._sentence = sentence

    def __str__(self) -> str:
        return self._sentence


class Detection(_Result):
    """Which encoding some bytes are in."""

    __module__ = "mojiscope"
    __match_args__ = ("encoding", "codec", "confidence", "declared", "conflict", "mixed")

    def __init__(
        self,
        encoding: str,
        codec: str | None,
        confidence: float,
        declared: str | None,
        conflict: bool,
        mixed: bool,
    ) -> None:
        self.encoding = encoding
        """Its WHATWG name, or IANA's where WHATWG has none."""
        self.codec = codec
        """The name for `bytes.decode`, which also drops a BOM. None where Python has no codec."""
        self.confidence = confidence
        """From 0 to 1."""
        self.declared = declared
        """What a BOM, the header or a declaration in the text says, if any does."""
        self.conflict = conflict
        """Whether the bytes clearly contradict that declaration."""
        self.mixed = mixed
        """Whether parts are in another encoding. Then no one codec is right, but `decode` is."""

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))
