"""Whether the database's folder can be trusted."""

import shutil
from pathlib import Path

from fextask.play.records import Check, Verdict

NAME = "database folder"
LEAST_FREE_MB = 200
_SYNCED = (
    "dropbox",
    "onedrive",
    "google drive",
    "googledrive",
    "icloud",
    "mobile documents",
    "cloudstorage",
    "nextcloud",
    "owncloud",
)
_NETWORK_FILE_SYSTEMS = ("nfs", "nfs4", "cifs", "smb3", "smbfs", "fuse.sshfs", "fuse.rclone", "davfs")


def folder_check(path: Path) -> Check:
    """SQLite's locks and journal do not hold in a synced or a network folder."""
    path = path.expanduser().resolve()
    synced = any(name in part.casefold() for part in path.parent.parts for name in _SYNCED)
    if synced or path.drive.startswith("\\\\") or _file_system(path) in _NETWORK_FILE_SYSTEMS:
        kind = "synced" if synced else "network"
        risk = f"{path} is in a {kind} folder, where records can be lost and data leaves this machine."
        return Check(NAME, Verdict.WARN, risk, "Move it to a local folder.")
    free_mb = shutil.disk_usage(next(folder for folder in path.parents if folder.exists())).free / 1e6
    if free_mb < LEAST_FREE_MB:
        return Check(NAME, Verdict.WARN, f"Its disk has only {free_mb:.0f} MB free.", "Free some space.")
    return Check(NAME, Verdict.OK, f"Local, with {free_mb / 1000:.1f} GB free.")


def _file_system(path: Path) -> str | None:
    try:
        mounts = [line.split() for line in Path("/proc/mounts").read_text(errors="replace").splitlines()]
    except OSError:
        return None
    above = [mount for mount in mounts if path.is_relative_to(mount[1].replace("\\040", " "))]
    return max(above, key=lambda mount: len(mount[1]))[2] if above else None
