"""The hidden file in a result directory that records which files `extract` wrote, and from what."""

from pathlib import Path

from msgspec import DecodeError, Struct, json
from msgspec.structs import replace

from ufo_spacy.batch.job import Job, Result, Settings
from ufo_spacy.errors import escape_for_terminal
from ufo_spacy.output.schema import FORMAT_VERSION

MANIFEST_FILE = ".ufo-spacy.json"


class Manifest(Struct, frozen=True):
    """Describes a filing's latest export. `sizes` maps each file name to its size in bytes.

    `other_formats` describe the earlier exports in other file formats, latest first.
    """

    format_version: int
    input: str
    input_digest: str
    settings: Settings
    sizes: dict[str, int]
    counts: dict[str, int]
    other_formats: tuple[Manifest, ...] = ()


def read_manifests(directory: Path) -> dict[str, Manifest]:
    """Return the manifest of each export in `directory` by file format, latest first."""
    try:
        latest = json.decode((directory / MANIFEST_FILE).read_bytes(), type=Manifest)
    except OSError, DecodeError:
        return {}
    manifests = [replace(latest, other_formats=()), *latest.other_formats]
    return {manifest.settings.format: manifest for manifest in manifests}


def build_manifest(job: Job, result: Result, directory: Path) -> Manifest:
    """Return the manifest for adding `result` to the exports in `directory`."""
    others = read_manifests(directory)
    others.pop(job.settings.format, None)
    return Manifest(
        FORMAT_VERSION,
        escape_for_terminal(str(job.path)),
        result.input_digest,
        job.settings,
        {file_name: len(content) for file_name, content in result.files.items()},
        result.counts,
        tuple(others.values()),
    )
