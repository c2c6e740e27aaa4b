if(NOT SCREE_KERNELS_ONLY)
  scree_layer(scree_app_headers app)
  add_executable(scree
    check.cpp
    console.cpp
    launch.cpp
    machine.cpp
    main.cpp
    prepared_case.cpp
    run.cpp
  )
  target_compile_definitions(scree PRIVATE
    SCREE_VERSION="${PROJECT_VERSION}"
    SCREE_MPIEXEC="${MPIEXEC_EXECUTABLE}"
    SCREE_MPIEXEC_RANKS_FLAG="${MPIEXEC_NUMPROC_FLAG}"
  )
  # CLI11 is slow to optimise, and runs once.
  set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
  target_link_libraries(scree PRIVATE scree_app_headers scree_case scree_write CLI11::CLI11)
endif()

include(${CMAKE_CURRENT_SOURCE_DIR}/time_kernels.cmake OPTIONAL)
