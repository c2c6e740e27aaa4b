file(GLOB sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.cpp)
add_library(scree_case STATIC ${sources})
target_link_libraries(scree_case
  PUBLIC scree_io_headers scree_solver
  PRIVATE scree_read tomlplusplus::tomlplusplus
)

# nvcc 12.9 cannot translate toml++ 3.3, so these go straight to the host's compiler. They use no more
# of Kokkos than its macros, and the definition keeps CUDA's keywords out of those. Keep the list
# short: the two compilers may order a lambda's captures differently, so these files must share no
# inline function that captures with [&] or [=] with any other file.
if("CUDA" IN_LIST Kokkos_DEVICES AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set_source_files_properties(
    document.cpp earlier_run.cpp read_case.cpp read_element.cpp read_study.cpp read_survey.cpp
    read_tables.cpp read_validation.cpp read_value.cpp toml_text.cpp
    PROPERTIES COMPILE_OPTIONS --host-only COMPILE_DEFINITIONS KOKKOS_CUDA_SETUP_HPP_
  )
endif()
