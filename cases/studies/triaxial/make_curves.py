"""Writes the synthetic curves: the closed form of a Mohr-Coulomb sand, with Gaussian noise."""

import math
import random
from pathlib import Path

YOUNG, POISSON = 40e3, 0.25  # kPa
FRICTION, DILATANCY = (math.sin(math.radians(angle)) for angle in (38, 10))

noise = random.Random(1)
for cell in (100, 300):  # kPa
    strength = cell * 2 * FRICTION / (1 - FRICTION)
    lines = [
        "# SYNTHETIC, from make_curves.py. These are no measurements.",
        "Axial strain (%),Deviator stress (kPa),Volumetric strain (%)",
    ]
    for row in range(1, 61):
        strain = row / 1000
        # The closed form is in logarithmic strains, and a laboratory reports engineering ones.
        axial = -math.log(1 - strain)
        elastic = min(axial, strength / YOUNG)
        volume = (1 - 2 * POISSON) * elastic - 2 * DILATANCY / (1 - DILATANCY) * (axial - elastic)
        q = YOUNG * elastic + noise.gauss(0, 0.05 * cell)
        lost = 1 - math.exp(-volume) + noise.gauss(0, 3e-4)
        lines.append(f"{100 * strain:.1f},{q:.1f},{100 * lost:.3f}")
    Path(__file__).with_name(f"synthetic-{cell}.csv").write_text("\n".join(lines) + "\n")
