scree_layer(scree_solver_headers solver scree_physics)

# Needs Kokkos alone.
add_library(scree_solver STATIC
  parallel/ranks.cpp
)
target_link_libraries(scree_solver PUBLIC scree_solver_headers)

if(NOT SCREE_KERNELS_ONLY)
  add_library(scree_mpi STATIC parallel/mpi_ranks.cpp)
  target_link_libraries(scree_mpi PUBLIC scree_solver MPI::MPI_CXX PRIVATE PkgConfig::PETSc)
  add_subdirectory(geometry)
endif()
