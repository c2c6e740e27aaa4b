file(GLOB sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.cpp)
add_library(scree_read STATIC ${sources})
target_link_libraries(scree_read
  PUBLIC scree_io_headers scree_solver
  PRIVATE
    GDAL::GDAL HDF5::HDF5 MPI::MPI_CXX
    $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> VtkReader::VtkReader Iconv::Iconv
)
