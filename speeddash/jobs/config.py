"""The server's settings. Each has a variable: `time_limit` is `SPEEDDASH_TIME_LIMIT`."""

import ipaddress
import os
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path

from speeddash.errors import InputError


@dataclass(frozen=True)
class Config:
    host: str = "127.0.0.1"
    port: int = 8050
    """0 takes any free port."""
    data_dir: Path = field(default_factory=lambda: user_data_path("speeddash", appauthor=False))
    password: str = field(default="", repr=False)
    url: str = ""
    """The address that people type, where a proxy stands in front."""
    redis_url: str = field(default="", repr=False)
    workers: int = 2
    large_fits: int = 1
    """How many large fits may run at once. The other workers stay free for small ones."""
    queue: int = 20
    """How many fits may wait."""
    time_limit: int = 1800
    """Seconds that one fit may take."""
    cache_mb: int = 2000

    def __post_init__(self) -> None:
        if not 0 <= self.port <= 65535:
            raise InputError(f"The port must be from 0 to 65535, not {self.port}.")
        for name in ("workers", "large_fits", "queue", "time_limit", "cache_mb"):
            if getattr(self, name) < 1:
                raise InputError(f"{_variable(name)} must be 1 or more.")
        if self.url and not self.url.startswith(("http://", "https://")):
            raise InputError(
                "SPEEDDASH_URL must be a whole address, such as https://example.org/speeddash."
            )
        if self.redis_url and not self.redis_url.startswith(("redis://", "rediss://")):
            raise InputError("SPEEDDASH_REDIS_URL must look like redis://localhost:6379/0.")

    @classmethod
    def load(cls, **given: Any) -> Self:
        """From the environment, except what is given and not None."""
        values = {name: value for name, value in given.items() if value is not None}
        for setting in fields(cls):
            text = os.environ.get(_variable(setting.name))
            if text and setting.name not in values:
                kind: Any = setting.type
                try:
                    values[setting.name] = kind(text)
                except ValueError:
                    raise InputError(
                        f"{_variable(setting.name)} must be a whole number, not '{text}'."
                    ) from None
        if "data_dir" in values:
            values["data_dir"] = values["data_dir"].expanduser().absolute()
        return cls(**values)

    @property
    def needs_login(self) -> bool:
        """Whether anyone but the people at this computer may reach the server."""
        return bool(self.password or self.url) or not is_loopback(self.host)

    @property
    def prefix(self) -> str:
        return urlsplit(self.url).path.rstrip("/")

    @property
    def tls(self) -> bool:
        return self.url.startswith("https://")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _variable(name: str) -> str:
    return f"SPEEDDASH_{name.upper()}"
