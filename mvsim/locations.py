"""Where the shipped files and the site's data are, in a checkout and once installed."""

import hashlib
import os
import re
import secrets
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

import django
from django.core.exceptions import ImproperlyConfigured

_PACKAGE = Path(__file__).resolve().parent
IS_INSTALLED = (_PACKAGE / "assets").is_dir()
ASSETS = _PACKAGE / "assets" if IS_INSTALLED else _PACKAGE.parent


def package_folder(name: str) -> Path:
    spec = find_spec(name)
    if not spec or not spec.origin:
        raise ImproperlyConfigured(f"The package {name} is not installed.")
    return Path(spec.origin).parent


def presenters_folders(name: str) -> list[Path]:
    """The folder of this name in each package that brings a presenter. None is imported, so none can stop the site."""
    packages = {re.split(r"[.:]", one.value)[0].strip() for one in entry_points(group="mvsim.presenters")}
    specs = [find_spec(package) for package in sorted(packages) if package.isidentifier()]
    folders = [Path(place, name) for spec in specs if spec for place in spec.submodule_search_locations or ()]
    return [folder for folder in folders if folder.is_dir()]


def edition_of(paths: Iterable[Path]) -> str:
    """A short name that changes with these files, and with Django, which has the admin's."""
    digest = hashlib.sha256(django.__version__.encode())
    for path in sorted(filter(Path.is_file, paths)):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:10]


def data_folder() -> Path:
    default = Path.home() / ".mvsim" if IS_INSTALLED else ASSETS / "data"
    folder = Path(os.environ.get("MVSIM_DATA_DIR") or default).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise _unusable(folder, error) from None
    return folder


def stored_secret_key(folder: Path) -> str:
    """Generate the key on first use. Of several processes that start at once, all end up with the same one."""
    path = folder / "secret_key"
    try:
        if not path.exists():
            descriptor, draft = tempfile.mkstemp(dir=folder)
            with open(descriptor, "w") as file:
                file.write(secrets.token_urlsafe(50))
            try:
                os.link(draft, path)
            except FileExistsError:
                pass
            except OSError:  # The file system has no hard links.
                os.replace(draft, path)
            with suppress(FileNotFoundError):
                os.unlink(draft)
        return path.read_text().strip()
    except OSError as error:
        raise _unusable(folder, error) from None


def _unusable(folder: Path, error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"Cannot keep data in {folder}: {error.strerror}. Set MVSIM_DATA_DIR to another folder."
    )
