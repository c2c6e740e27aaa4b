"""For pvpython: starts the command in the file `job`, and attaches as Catalyst > Connect does."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

from paraview import live

with socket.socket() as probe:
    probe.bind(("127.0.0.1", 0))
    port = probe.getsockname()[1]

job = subprocess.Popen(
    Path("job").read_text().splitlines(),
    env={**os.environ, "SCREE_CATALYST_LIVE": f"127.0.0.1:{port}"},
)
while job.poll() is None and not Path("out/catalyst/running").exists():
    time.sleep(0.01)
link = live.ConnectToCatalyst("127.0.0.1", port)
Path("out/catalyst/listening").touch()

points = None
while job.poll() is None:
    live.ProcessServerNotifications()
    if points is None and link.GetInsituProxyManager().GetProxy("sources", "points"):
        points = live.ExtractCatalystData(link, "points")
    time.sleep(0.001)

if points is not None:
    received = points.GetClientSideObject().GetOutputDataObject(0)
    speed = received.GetPointData().GetArray("speed").GetRange()[1]
    print(f"received {received.GetNumberOfPoints()} points at {speed:.3g} m/s")
sys.exit(job.returncode)
