# These checks would move the kernels' temporary vectors from registers to the stack.
if(SCREE_SANITIZE)
  add_compile_options(-O2 -fno-sanitize-address-use-after-scope
                      -fno-sanitize=object-size,pointer-overflow)
endif()

scree_layer(scree_solver_headers solver scree_physics)

if(SCREE_HOST_AS_DEVICE)
  target_compile_definitions(scree_solver_headers INTERFACE SCREE_HOST_AS_DEVICE)
endif()

# Blocks break while they run, so this much of the geometry needs no other library.
add_library(scree_solids STATIC
  fragments/breaking.cpp
  fragments/cut.cpp
  fragments/fracture_map.cpp
  fragments/packed_shape.cpp
  fragments/piece.cpp
  fragments/scarred_surface.cpp
  fragments/voronoi.cpp
  geometry/clip.cpp
  geometry/mass.cpp
  geometry/polyhedron.cpp
  geometry/shape.cpp
  geometry/solid.cpp
  geometry/topology.cpp
  task.cpp
)
target_link_libraries(scree_solids PUBLIC scree_solver_headers)

# Needs Kokkos alone.
add_library(scree_solver STATIC
  backend.cpp
  check.cpp
  check_barriers.cpp
  forecast.cpp
  simulation.cpp
  timings.cpp
  world.cpp
  coupling/balance.cpp
  coupling/coupling.cpp
  crowd/border.cpp
  crowd/box_tree.cpp
  crowd/crowd.cpp
  crowd/footings.cpp
  crowd/links.cpp
  crowd/moving.cpp
  crowd/neighbours.cpp
  crowd/pairs.cpp
  crowd/solve.cpp
  crowd/stores.cpp
  crowd/sweeps.cpp
  crowd/territory.cpp
  grains/assembly.cpp
  grains/assembly_results.cpp
  grains/assembly_saved.cpp
  grains/audit.cpp
  grains/averages.cpp
  grains/border.cpp
  grains/clumps.cpp
  grains/gates.cpp
  grains/grading.cpp
  grains/memory.cpp
  grains/motion.cpp
  grains/pair_forces.cpp
  grains/pair_search.cpp
  grains/placing.cpp
  grains/readings.cpp
  grains/rules.cpp
  grains/scales.cpp
  grains/selection.cpp
  grains/sleep.cpp
  grains/store.cpp
  grains/supply.cpp
  grains/touches.cpp
  grains/walls.cpp
  grains/weather.cpp
  mpm/centres.cpp
  mpm/continuum.cpp
  mpm/fills.cpp
  mpm/grid.cpp
  mpm/halo.cpp
  mpm/inflows.cpp
  mpm/laws.cpp
  mpm/measure.cpp
  mpm/packing.cpp
  mpm/points.cpp
  mpm/profiles.cpp
  mpm/sample.cpp
  mpm/saved_points.cpp
  mpm/seed.cpp
  mpm/sleep.cpp
  mpm/sort.cpp
  mpm/transfer.cpp
  parallel/partition.cpp
  parallel/ranks.cpp
  parallel/regions.cpp
  rigid/block_set.cpp
  rigid/blocks.cpp
  rigid/fractures.cpp
  rigid/hulls.cpp
  rigid/islands.cpp
  rigid/lost.cpp
  rigid/release.cpp
  rigid/spheres.cpp
  rigid/stepping.cpp
  rigid/talus_apex.cpp
  rigid/wear.cpp
  soil/plots.cpp
  soil/waking.cpp
  terrain/cover.cpp
  terrain/embankment.cpp
  terrain/flaws.cpp
  terrain/plan_file.cpp
  terrain/resample.cpp
  terrain/sheets.cpp
  terrain/terrain.cpp
  water/effects.cpp
  water/flow.cpp
  water/gauges.cpp
  water/links.cpp
  water/pressure.cpp
  water/survey.cpp
  water/transfer.cpp
)
target_link_libraries(scree_solver PUBLIC scree_solids)
# Packing two parts of a Vec3 into a register costs more in shuffles than it saves.
set_source_files_properties(
  crowd/footings.cpp crowd/links.cpp crowd/moving.cpp crowd/neighbours.cpp crowd/pairs.cpp
  crowd/sweeps.cpp rigid/stepping.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>
)

# So does this.
add_library(scree_land STATIC
  erosion/erosion.cpp
  erosion/flow.cpp
  erosion/height_bed.cpp
  erosion/layer_bed.cpp
  erosion/voxel_bed.cpp
  erosion/voxels.cpp
  land/build.cpp
  land/edit.cpp
  land/rock_pile.cpp
  land/rock_tile.cpp
  land/shelves.cpp
  land/smooth.cpp
  land/stabilise.cpp
  land/stacks.cpp
)
target_link_libraries(scree_land PUBLIC scree_solver)

if(NOT SCREE_KERNELS_ONLY)
  add_library(scree_land_surface STATIC geometry/contour.cpp land/surface.cpp)
  target_link_libraries(scree_land_surface PUBLIC scree_land PRIVATE VtkReader::VtkReader)
  add_library(scree_mpi STATIC
    parallel/counters.cpp parallel/mpi_ranks.cpp parallel/node_memory.cpp
    pressure/petsc_solver.cpp
  )
  target_link_libraries(scree_mpi PUBLIC scree_solver MPI::MPI_CXX PRIVATE PkgConfig::PETSc)
endif()
if(SCREE_TESTS OR NOT SCREE_KERNELS_ONLY)
  add_subdirectory(ensemble)
  add_subdirectory(geometry)
endif()
