"""The lecturer's repository, and the links that follow from its address."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote
from urllib.request import url2pathname

BRANCH = "main"
_REMOTE = re.compile(
    r"(?:https://(?P<host>\w[\w.-]*(?::\d+)?)/|git@(?P<ssh_host>\w[\w.-]*):)"
    r"(?P<path>[\w.~-]+(?:/[\w.~-]+?)+?)(?:\.git)?/?"
)


@dataclass(frozen=True)
class Address:
    """`given` is where the lecturer pushes. `public` is where students read, with no account."""

    given: str
    public: str

    @classmethod
    def read(cls, text: str) -> "Address":
        if found := _REMOTE.fullmatch(text):
            host = (found["host"] or found["ssh_host"]).lower().replace("www.github", "github")
            if host != "github.com" or found["path"].count("/") == 1:
                return cls(text, f"https://{host}/{found['path']}")
        elif re.fullmatch(r"file:///[\w/.:%~-]+", text):
            return cls(text, text)
        elif (folder := Path(text).expanduser()).is_dir():
            return cls(str(folder.resolve()), folder.resolve().as_uri())
        raise ValueError(  # The text is not repeated, since it may hold a password.
            "Give the address that you would clone your repository from, with no name or password "
            "in it: https://HOST/OWNER/REPO, git@HOST:OWNER/REPO, or a local repository's folder."
        )

    @property
    def folder(self) -> Path | None:
        """The repository's folder, if it is on this computer."""
        scheme, _, path = self.public.partition("://")
        return Path(url2pathname(path)) if scheme == "file" else None

    @property
    def on_github(self) -> str | None:
        """OWNER/REPO, if that is where it is."""
        return self.public.partition("https://github.com/")[2] or None

    def links(self, chapter: str) -> dict[str, str]:
        """Colab opens notebooks from GitHub alone, and Binder cannot reach a local folder."""
        path = quote(f"notebooks/{chapter}")
        if self.on_github:
            colab = "https://colab.research.google.com/github"
            return {
                "Colab": f"{colab}/{self.on_github}/blob/{BRANCH}/{path}",
                "Binder": _binder(f"gh/{self.on_github}", path),
            }
        if self.public.startswith("https:"):
            return {"Binder": _binder(f"git/{quote(self.public, safe='')}", path)}
        return {}


def _binder(repository: str, path: str) -> str:
    return f"https://mybinder.org/v2/{repository}/{BRANCH}?urlpath=lab/tree/{path}"
