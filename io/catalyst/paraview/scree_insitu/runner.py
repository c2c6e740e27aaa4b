"""Runs Catalyst scripts, and makes only the channels that they use.

ParaView says neither which channels a script uses, nor why it failed, nor that it is about to need
a display. Runner learns all three by wrapping the functions through which ParaView goes.
"""

import functools
import os
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from types import TracebackType
from typing import Any

from mpi4py import MPI
from paraview import servermanager
from paraview.catalyst import detail, importers, v2_internals
from paraview.modules.vtkPVCatalyst import vtkCPDataDescription
from paraview.modules.vtkPVPythonCatalyst import vtkCPPythonScriptV2Helper
from vtkmodules.vtkCommonCore import vtkDoubleArray
from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkUnstructuredGrid
from vtkmodules.vtkParallelCore import vtkMultiProcessController

from .lockstep import Abandoned, Lockstep

# The functions of v2_internals that run a script's own code.
ENTRANCES = (
    "import_and_validate",
    "do_catalyst_initialize",
    "do_request_data_description",
    "do_catalyst_execute",
    "do_catalyst_finalize",
)

# What this rank has to say about a script, and whether the script has been stopped.
Trouble = tuple[str, bool]


@dataclass
class Script:
    file: str
    module: str
    helper: Any = field(default_factory=vtkCPPythonScriptV2Helper)
    channels: set[str] = field(default_factory=set)  # that it has made a source of
    stopped: bool = False
    message: str = ""

    def describe(self, error: BaseException) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f"line {frame.lineno}: " for frame in frames if frame.filename == self.file]
        return "".join([*lines[-1:], type(error).__name__, f": {error}" if str(error) else ""])


def wrap(module: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """Has the module's function call the wrapper, with the original as its first argument."""
    setattr(module, name, functools.partial(wrapper, getattr(module, name)))


def paraview_ranks() -> MPI.Intracomm:
    controller = vtkMultiProcessController.GetGlobalController()
    if controller.GetNumberOfProcesses() == 1:
        return MPI.COMM_SELF
    # A ParaView without MPI lacks this module.
    from vtkmodules.vtkParallelMPI4Py import vtkMPI4PyCommunicator

    ranks: MPI.Intracomm = vtkMPI4PyCommunicator.ConvertToPython(controller.GetCommunicator())
    return ranks


class Runner:
    def __init__(self, fill: Callable[[str, Any], None], provide_display: Callable[[], None]):
        self._fill = fill
        self._provide_display = provide_display
        self._description = vtkCPDataDescription()
        self._channels: dict[str, Any] = {}
        self._fresh: set[str] = set()  # the channels that hold the present state
        self._scripts: list[Script] = []
        self._running: Script

        self._lockstep = Lockstep(paraview_ranks())
        detail.InitializePythonEnvironment()
        for entrance in ENTRANCES:
            wrap(v2_internals, entrance, self._enter_script)
        wrap(detail, "CreateProducer", self._create_source)
        wrap(servermanager, "_create_view", self._create_view)
        v2_internals.register_module = self._register_module
        sys.excepthook = self._note_error

    def add_channel(self, name: str) -> None:
        self._channels[name] = vtkUnstructuredGrid()
        self._description.AddInput(name)
        self._description.GetInputDescriptionByName(name).SetGrid(self._channels[name])

    def add_script(self, file: str) -> None:
        # Under its own name, a script called time.py would lose to Python's module.
        self._running = script = Script(file, f"catalyst_script_{len(self._scripts)}")
        self._scripts.append(script)
        sys.path.append(str(Path(file).parent))
        if not script.helper.PrepareFromScript(file):
            raise RuntimeError(f"{file}: ParaView cannot take this script: {script.message}")

    def advance(self, step: int, time: float) -> None:
        self._description.SetTimeData(time, step)
        self._fresh.clear()

    def execute(self, index: int) -> Trouble:
        return self._attempt(self._scripts[index], self._execute)

    def finish(self, index: int) -> Trouble:
        return self._attempt(self._scripts[index], self._finalize)

    def _attempt(self, script: Script, work: Callable[[Script], None]) -> Trouble:
        self._running = script
        script.message = ""
        if not script.stopped:
            work(script)
        return script.message, script.stopped

    def _execute(self, script: Script) -> None:
        helper, description = script.helper, self._description
        if not helper.IsImported():
            if not (helper.Import(description) and helper.CatalystInitialize(description)):
                return
            self._check_use_of_channels(script)

        inputs = {name: description.GetInputDescriptionByName(name) for name in self._channels}
        for each in inputs.values():
            each.Reset()
        helper.RequestDataDescription(description)
        asked = [name for name, each in inputs.items() if each.GetIfGridIsNecessary()]
        if script.stopped or not asked:
            return
        # A script without sources reads the description itself, or leaves it to Catalyst Live.
        for name in asked:
            if name in script.channels or not script.channels:
                self._refresh(name)
        helper.CatalystExecute(description)

    def _finalize(self, script: Script) -> None:
        script.helper.CatalystFinalize()

    def _check_use_of_channels(self, script: Script) -> None:
        live = script.helper.GetOptions().GetProperty("EnableCatalystLive").GetElement(0)
        if not (script.channels or live or hasattr(sys.modules[script.module], "catalyst_execute")):
            script.message = (
                "it uses no channel. Before exporting it, rename each source to one of "
                + ", ".join(self._channels)
            )

    def _refresh(self, name: str) -> None:
        if name in self._fresh:
            return
        dataset, time = self._channels[name], self._description.GetTime()
        dataset.Initialize()
        self._fill(name, dataset)
        # ParaView's writers and annotations look for the time in these two places.
        stamp = vtkDoubleArray()
        stamp.SetName("TimeValue")
        stamp.InsertNextValue(time)
        dataset.GetFieldData().AddArray(stamp)
        dataset.GetInformation().Set(vtkDataObject.DATA_TIME_STEP(), time)
        self._fresh.add(name)

    def _register_module(self, file: str) -> Any:
        importers.install_pathfinder()
        return importers.add_file(file, self._running.module)

    def _enter_script(self, entrance: Callable[..., Any], *arguments: Any) -> Any:
        script = self._running
        try:
            return self._lockstep.run(
                functools.partial(entrance, *arguments),
                lambda error: f"{script.file}: {script.describe(error)}",
            )
        except BaseException as error:
            script.stopped, script.message = True, ""
            self._note_error(type(error), error, error.__traceback__)
            # Not the error itself: for a SystemExit, ParaView would end the process.
            raise Abandoned from None

    def _create_source(self, create: Callable[[str], Any], name: str) -> Any:
        if name not in self._fresh:
            self._lockstep.before_collective(f"TrivialProducer for {name}")
            self._refresh(name)
        self._running.channels.add(name)
        return create(name)

    def _create_view(self, create: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        """For a script whose own text does not show that it renders."""
        self._provide_display()
        self._lockstep.before_collective("CreateView")
        return create(*arguments, **keywords)

    def _note_error(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """Also gets the errors that ParaView survives, as those of programmable filters."""
        if isinstance(error, Abandoned):
            return
        self._running.message = self._running.message or self._running.describe(error)
        if "SCREE_CATALYST_LOG" in os.environ:
            traceback.print_exception(kind, error, trace)
