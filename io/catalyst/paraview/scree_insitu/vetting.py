"""What can be told about a script without running it, and before ParaView has started."""

import ast
import importlib.util
import sys
from pathlib import Path

# The functions of paraview.simple that may make a view.
RENDERING = {
    "CreateRenderView",
    "CreateView",
    "FindViewOrCreate",
    "GetActiveViewOrCreate",
    "GetRenderView",
    "Render",
    "SaveScreenshot",
    "Show",
}


def check_modules() -> None:
    for module in ("paraview", "mpi4py"):
        if importlib.util.find_spec(module) is None:
            raise RuntimeError(
                f"{sys.executable} has no module {module}. Install ParaView's Python modules "
                "(Debian: python3-paraview and python3-mpi4py), or add them to PYTHONPATH."
            )


def vet_and_tell_if_renders(script: str) -> bool:
    names = names_in(parsed(script))
    if "DoCoProcessing" in names:
        raise RuntimeError(
            f"{script}: this is a script of ParaView 5.8 or earlier. Export it again from a later "
            "ParaView, with File > Save Catalyst State."
        )
    return bool(names & RENDERING)


def parsed(script: str) -> ast.Module:
    if not script.endswith(".py"):
        raise RuntimeError(f"{script}: a Catalyst script must be a .py file. Save it as one.")
    try:
        tree = ast.parse(Path(script).read_bytes(), script)
        # Some mistakes, as a stray `return`, show only now.
        compile(tree, script, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        line, cause = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise RuntimeError(f"{script}:{line}: not valid Python: {cause}. Correct it.") from error
    return tree


def names_in(tree: ast.Module) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            names.add(node.id)
        elif isinstance(node, ast.Attribute):
            names.add(node.attr)
        elif isinstance(node, ast.FunctionDef):
            names.add(node.name)
    return names
