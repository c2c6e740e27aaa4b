"""The Python half of the Catalyst plug-in. Scripts have no need to import it."""

import contextlib

# mpi4py would otherwise stop MPI's errors from ending the job, on which the solver relies.
# Its absence is reported later, with the cure.
with contextlib.suppress(ImportError):
    import mpi4py

    mpi4py.rc(errors="default")
