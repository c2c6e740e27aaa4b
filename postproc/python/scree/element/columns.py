"""The columns and the results of element tests, in a laboratory's words and units."""

_PER_CENT, _KILO, _MEGA = 100, 1e-3, 1e-6
_P = "p\N{PRIME}"

# Each has its title, and the factor from the file's unit to the title's.
_AXES = {
    "time": ("Time (s)", 1),
    "cycle": ("Cycles", 1),
    "axial_strain": ("Axial strain (%)", _PER_CENT),
    "radial_strain": ("Radial strain (%)", _PER_CENT),
    "volumetric_strain": ("Volumetric strain (%)", _PER_CENT),
    "shear_strain": ("Shear strain (%)", _PER_CENT),
    "axial_stress": ("Effective axial stress (kPa)", _KILO),
    "radial_stress": ("Effective radial stress (kPa)", _KILO),
    "out_of_plane_stress": ("Effective stress out of plane (kPa)", _KILO),
    "shear_stress": ("Shear stress (kPa)", _KILO),
    "p": (f"Mean effective stress {_P} (kPa)", _KILO),
    "q": ("Deviator stress q (kPa)", _KILO),
    "excess_pore_pressure": ("Excess pore pressure (kPa)", _KILO),
    "pore_pressure_ratio": ("Pore pressure ratio", 1),
    "void_ratio": ("Void ratio", 1),
    "friction_angle": ("Mobilised friction angle (°)", 1),
    "initial_modulus": ("Initial modulus (MPa)", _MEGA),
    "peak_stress": ("Peak stress (kPa)", _KILO),
    "strain_at_peak": ("Strain at the peak (%)", _PER_CENT),
    "last_stress": ("Last stress (kPa)", _KILO),
    "last_strain": ("Last strain (%)", _PER_CENT),
    "peak_friction_angle": ("Peak friction angle (°)", 1),
    "dilatancy_angle": ("Dilatancy angle (°)", 1),
    "k0": ("K0 at the greatest load", 1),
    "secant_modulus": ("Secant modulus of the last loop (MPa)", _MEGA),
    "damping_ratio": ("Damping ratio of the last loop (%)", _PER_CENT),
}


def axis_of(name: str) -> tuple[str, float]:
    return _AXES.get(name, (name.replace("_", " ").capitalize(), 1))
