"""Where tsterm keeps its files, and the user's settings."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs


def cache_dir() -> Path:
    """Return the folder for what can be made again: compiled kernels and downloaded prices."""
    return platformdirs.user_cache_path("tsterm")


def config_dir() -> Path:
    """Return the folder for what the user writes: settings and themes."""
    return platformdirs.user_config_path("tsterm")


def state_dir() -> Path:
    """Return the folder for what tsterm remembers: recent sources and the last analysis."""
    return platformdirs.user_state_path("tsterm")


@dataclass(frozen=True)
class Settings:
    """What the user's settings file says. A mistake in it is named, and the rest still applies."""

    theme: str | None = None
    ascii: bool = False
    mouse: bool = True
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """Values for options that are not given, by option name."""
    keys: Mapping[str, str] = field(default_factory=dict)
    """Keys separated by spaces, by command name."""
    mistakes: tuple[str, ...] = ()


_KINDS = {"theme": str, "ascii": bool, "mouse": bool, "defaults": dict, "keys": dict}
_IN_WORDS = {str: "a name in quotes", bool: "true or false", dict: "a [section]"}


def settings_path() -> Path:
    return config_dir() / "settings.toml"


def read_settings() -> Settings:
    try:
        written = tomllib.loads(settings_path().read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return Settings()
    except (OSError, ValueError, RecursionError) as error:
        return Settings(mistakes=(f"It cannot be read: {error}.",))
    good: dict[str, Any] = {}
    mistakes = []
    for name, value in written.items():
        if name not in _KINDS:
            mistakes.append(f"There is no setting {name!r}; there are {', '.join(_KINDS)}.")
        elif not isinstance(value, _KINDS[name]):
            mistakes.append(f"{name} must be {_IN_WORDS[_KINDS[name]]}.")
        else:
            good[name] = value
    for command, keys in list(good.get("keys", {}).items()):
        if not isinstance(keys, str):
            mistakes.append(f'[keys] {command} must be in quotes, such as "ctrl+k" or "j down".')
            del good["keys"][command]
    return Settings(**good, mistakes=tuple(mistakes))
