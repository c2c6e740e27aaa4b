file(GLOB sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.cpp)
add_library(scree_write STATIC ${sources})
target_link_libraries(scree_write
  PUBLIC scree_io_headers scree_solver scree_mpi
  PRIVATE GDAL::GDAL HDF5::HDF5 $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> VtkReader::VtkReader
)
