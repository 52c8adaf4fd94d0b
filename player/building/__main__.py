import argparse
import subprocess
import sys
from pathlib import Path

from player.building.site import site_files, write_site

parser = argparse.ArgumentParser(prog="scripts/build-player", description="Write the player as static files.")
parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder, or one with an earlier build")
folder = parser.parse_args().folder
try:
    files = site_files()
    write_site(files, folder)
except subprocess.CalledProcessError:
    sys.exit("The build did not finish; the reason is above. If a download failed, check the connection.")
except OSError as error:
    sys.exit(f"The build did not finish: {error}")
print(f"Wrote the player to {folder}: {len(files)} files, {sum(map(len, files.values())) / 1e6:.1f} MB.")
