"""Where the site's own files and its data are kept."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries these folders inside the package; a checkout keeps them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

TEMPLATES = _ROOT / "templates"
STATIC = _ROOT / "static"
DOCS = _ROOT / "docs"


def data_folder() -> Path:
    folder = Path(os.environ.get("STORMCOURT_DATA_DIR") or user_data_path("stormcourt")).expanduser()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder.resolve()


def secret_key(folder: Path) -> str:
    """Made on the first start, and readable only by its owner."""
    path = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
    return path.read_text().strip()
