"""The constants that Python and the page's scripts share. Both read them from `shared.json`.

Its patterns must mean the same in both languages, so their groups are numbered and not named.
"""

import json
from importlib.resources import files
from typing import Any

SHARED: dict[str, Any] = json.loads(files(__package__).joinpath("shared.json").read_bytes())
