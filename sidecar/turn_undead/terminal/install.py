"""`turn-undead install` and `turn-undead zip`"""

from argparse import Namespace

import platformdirs

from turn_undead import module_files
from turn_undead.terminal.errors import BadInput, printable


def install(options: Namespace) -> None:
    try:
        target = module_files.install(
            options.folder or platformdirs.user_data_path("FoundryVTT", appauthor=False)
        )
    except (module_files.NotOurs, OSError) as error:
        raise BadInput(error) from None
    print(f"Installed in {printable(target)}\nRestart Foundry, then enable Turn Undead under Manage Modules.")


def write_zip(options: Namespace) -> None:
    try:
        module_files.write_archive(options.file)
    except (module_files.NotOurs, OSError) as error:
        raise BadInput(error) from None
    print(f"Wrote {printable(options.file)}")
    print("Unpack it into Data/modules/turn-undead on the host, and restart Foundry.")
