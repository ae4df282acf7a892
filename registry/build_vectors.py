"""The hatchling build hook that turns WordLlama's table into the file that `ranking/vectors.py` maps.

Run as a script, it writes that file to the path given.
"""

import importlib.util
import json
import sys
import tempfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from numpy.typing import NDArray
from safetensors.numpy import load_file

FILE_NAME = "vectors.bin"
MAGIC = b"callslip vectors 1\n".ljust(32, b"\0")
SLOTS = 1 << 16


class VectorsHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._folder = tempfile.TemporaryDirectory()
        path = Path(self._folder.name, FILE_NAME)
        path.write_bytes(convert())
        editable = version == "editable"
        included = build_data["force_include_editable" if editable else "force_include"]
        if editable:
            # Once it has an item, the editable list replaces the configured one.
            included.update(self.build_config.force_include)
        included[str(path)] = f"callslip_data/{FILE_NAME}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._folder.cleanup()


def convert() -> bytes:
    """The file's bytes; `ranking/vectors.py` describes the layout."""
    pieces, table = _read_wordllama()
    scales = np.abs(table).max(axis=1) / 127
    rows = np.rint(table / scales[:, None]).astype(np.int8)
    # A row's length says how much its piece matters; evened out a little, it ranks better.
    scales /= np.linalg.norm(table, axis=1) ** 0.3
    ends = np.cumsum([0, *map(len, pieces)])
    return b"".join(
        [
            MAGIC,
            np.array([len(pieces)], "<u4").tobytes(),
            _hash_table(pieces).tobytes(),
            ends.astype("<u4").tobytes(),
            scales.astype("<f4").tobytes(),
            rows.tobytes(),
            *pieces,
        ]
    )


def _read_wordllama() -> tuple[list[bytes], NDArray[np.float32]]:
    # Importing the package would load its thirty dependencies for the sake of two data files.
    spec = importlib.util.find_spec("wordllama")
    if spec is None or spec.origin is None:
        raise RuntimeError("building Callslip needs the wordllama package")
    folder = Path(spec.origin).parent
    tokenizer = json.loads((folder / "tokenizers" / "l2_supercat_tokenizer_config.json").read_bytes())
    (table,) = load_file(folder / "weights" / "l2_supercat_256.safetensors").values()
    rows = {piece.replace("▁", " "): row for piece, row in tokenizer["model"]["vocab"].items()}
    # Only words are looked up, so pieces with punctuation are left out.
    kept = sorted((row, piece) for piece, row in rows.items() if piece.removeprefix(" ").isalnum())
    return [piece.encode() for _, piece in kept], table[[row for row, _ in kept]].astype(np.float32)


def _hash_table(pieces: list[bytes]) -> NDArray[np.uint16]:
    slots = np.zeros(SLOTS, "<u2")
    for number, piece in enumerate(pieces, 1):
        slot = zlib.crc32(piece) % SLOTS
        while slots[slot]:
            slot = (slot + 1) % SLOTS
        slots[slot] = number
    return slots


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(convert())
