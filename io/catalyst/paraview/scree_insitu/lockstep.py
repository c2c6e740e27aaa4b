"""Makes a script that fails on one rank fail on all.

Left alone, the other ranks would wait for that one in their next collective call, and nothing can
take a rank out of such a call. So they do not enter one unless all are coming: the ranks meet
before each collective call that a script makes, and again when its code has returned or raised.
"""

import os
import sys
import time
from array import array
from collections.abc import Callable
from types import CodeType, FrameType, MethodType
from typing import Any, TypeVar

from mpi4py import MPI
from paraview import servermanager, simple
from vtkmodules.vtkParallelCore import vtkMultiProcessController

Result = TypeVar("Result")

# Methods of mpi4py's communicators and VTK's controllers, in lower case and without a final v.
COLLECTIVE_METHODS = {
    "allgather",
    "allreduce",
    "alltoall",
    "barrier",
    "bcast",
    "broadcast",
    "exscan",
    "gather",
    "reduce",
    "scan",
    "scatter",
}
COLLECTIVE_FUNCTIONS = {
    function.__code__
    for function in (
        servermanager.Fetch,
        simple.Render,
        simple.RenderAllViews,
        simple.ResetCamera,
        simple.SaveData,
        simple.SaveScreenshot,
        simple.Show,
    )
}

# The profiler is not told of calls to the methods of mpi4py 4, which are not built-in functions.
# From Python 3.12 on, a monitor is. Python reserves the numbers 0, 1, 2 and 5 for others.
MONITORING: Any = getattr(sys, "monitoring", None)
MONITOR = 4

# What a rank brings to a meeting.
RETURNED, CALLING, FAILED = range(3)


class Abandoned(BaseException):
    """Unwinds a script that has failed on another rank. `except Exception` lets it pass."""


class Lockstep:
    def __init__(self, ranks: MPI.Intracomm) -> None:
        self._ranks = ranks.Dup()
        self._patience = float(os.environ.get("SCREE_CATALYST_PATIENCE", 300))
        self._broken = False
        self._counts = array("i")  # of the ranks in each state, at the last meeting
        if MONITORING:
            MONITORING.use_tool_id(MONITOR, "scree")
            MONITORING.register_callback(MONITOR, MONITORING.events.CALL, self._on_monitored_call)

    def run(self, work: Callable[[], Result], describe: Callable[[BaseException], str]) -> Result:
        """Returns on all ranks, or raises on all: Abandoned on those that are not at fault."""
        if self._ranks.size == 1:
            return work()
        self._broken = False
        try:
            result = self._watched(work)
            self._meet(RETURNED)
        except BaseException as error:
            deadline = time.monotonic() + self._patience
            if not self._broken:
                self._wait(self._announce(FAILED), deadline, describe(error))
            # A script may catch even Abandoned, and go on to wait for the others.
            self._wait(self._ranks.Ibarrier(), deadline, describe(error))
            raise
        return result

    def before_collective(self, name: str) -> None:
        if self._ranks.size > 1:
            self._meet(CALLING, name)

    def _watched(self, work: Callable[[], Result]) -> Result:
        if MONITORING:
            MONITORING.set_events(MONITOR, MONITORING.events.CALL)
        sys.setprofile(self._on_call)
        try:
            return work()
        finally:
            sys.setprofile(None)
            if MONITORING:
                MONITORING.set_events(MONITOR, MONITORING.events.NO_EVENTS)

    def _on_call(self, frame: FrameType, event: str, callee: Any) -> None:
        if event == "call" and frame.f_code in COLLECTIVE_FUNCTIONS:
            self._meet(CALLING, frame.f_code.co_name)
        elif event == "c_call" and self._is_collective(callee.__name__, callee.__self__):
            self._meet(CALLING, callee.__name__)

    def _on_monitored_call(self, code: CodeType, offset: int, callee: Any, first: Any) -> None:
        if isinstance(callee, MethodType):
            callee, first = callee.__func__, callee.__self__
        is_cython = type(callee).__name__ == "cython_function_or_method"
        if is_cython and self._is_collective(callee.__name__, first):
            self._meet(CALLING, callee.__name__)

    def _is_collective(self, method: str, group: Any) -> bool:
        if method.lower().removesuffix("v") not in COLLECTIVE_METHODS:
            return False
        if isinstance(group, vtkMultiProcessController):
            return bool(group.GetNumberOfProcesses() == self._ranks.size)
        return isinstance(group, MPI.Intracomm) and group.size == self._ranks.size

    def _announce(self, state: int) -> MPI.Request:
        self._counts = array("i", (each == state for each in (RETURNED, CALLING, FAILED)))
        return self._ranks.Iallreduce(MPI.IN_PLACE, self._counts)

    def _meet(self, state: int, call: str = "") -> None:
        if self._broken:
            raise Abandoned
        self._announce(state).Wait()
        if self._counts[state] == self._ranks.size:
            return
        self._broken = True
        if state == CALLING and not self._counts[FAILED]:
            raise RuntimeError(f"all ranks must call {call}, and only some did")
        raise Abandoned

    def _wait(self, request: MPI.Request, deadline: float, failure: str) -> None:
        """The last resort, for ranks that are in a call which is not known to be collective."""
        while not request.Test():
            if time.monotonic() > deadline:
                print(
                    f"scree: error: {failure}. This was on rank {self._ranks.rank}, and others "
                    f"have not left the script {self._patience:g} s later, so the job is ended. "
                    "Correct the script, or raise SCREE_CATALYST_PATIENCE if it is only slow.",
                    file=sys.stderr,
                )
                self._ranks.Abort(1)
            time.sleep(0.001)
