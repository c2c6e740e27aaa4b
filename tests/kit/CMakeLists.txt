add_executable(scree-kit benchmarks.cpp main.cpp profile.cpp table.cpp)
target_compile_options(scree-kit PRIVATE -O1)
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(scree-kit PRIVATE scree_kernel_tests CLI11::CLI11)
