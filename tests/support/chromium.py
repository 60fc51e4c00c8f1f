"""How Chromium is started: the one on PATH if there is one, and never reaching past loopback."""

import shutil

LAUNCH = {
    "executable_path": shutil.which("chromium"),
    "args": [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ],
}
