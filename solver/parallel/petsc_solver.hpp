// Conjugate gradients with algebraic multigrid, or whatever PETSc's options ask for.
#pragma once

#include <memory>

#include "scree/solver/parallel/mpi_communicator.hpp"
#include "scree/solver/parallel/pressure_solver.hpp"

namespace scree::pressure {

// The ranks outlive it.
std::unique_ptr<Solver> petsc_solver(const MpiCommunicator& ranks);

}  // namespace scree::pressure
