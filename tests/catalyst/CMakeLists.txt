if(NOT TARGET scree_paraview)
  return()
endif()
add_compile_definitions(SCREE_PARAVIEW_HAS_MPI=$<BOOL:${ParaViewCatalyst_USES_MPI}>)

scree_test(catalyst_test
  SOURCES display_test.cpp failure_test.cpp framing_test.cpp land_test.cpp parallel_read_test.cpp
          paraview_test.cpp script_files_test.cpp shipped_scripts_test.cpp whole_slope_test.cpp
  LIBRARIES scree_test_program GDAL::GDAL GTest::gmock_main
)
# On its own, because it starts MPI and ParaView in the test's process, which can be done once.
scree_test(catalyst_embedding_test
  SOURCES embedding_test.cpp
  LIBRARIES scree_catalyst scree_test_program GTest::gmock_main
)
