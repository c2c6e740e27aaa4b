add_library(scree_read STATIC
  byte_stream.cpp
  cloud_file.cpp
  columns.cpp
  deposit.cpp
  file.cpp
  flow_file.cpp
  frame_file.cpp
  gdal.cpp
  hdf5_values.cpp
  land_surface.cpp
  las.cpp
  las_units.cpp
  layer.cpp
  layer_crs.cpp
  layer_features.cpp
  layer_mask.cpp
  layer_table.cpp
  legacy_vtk_cursor.cpp
  legacy_vtk_guard.cpp
  map_file.cpp
  mesh_file.cpp
  number_table.cpp
  obj.cpp
  placement.cpp
  ply.cpp
  points.cpp
  raster.cpp
  raster_units.cpp
  readers.cpp
  stl.cpp
  text.cpp
  text_grid.cpp
  value_raster.cpp
  vtk_guards.cpp
  vtp.cpp
)
target_link_libraries(scree_read
  PUBLIC scree_io_headers scree_geometry scree_land_surface
  PRIVATE
    GDAL::GDAL HDF5::HDF5 MPI::MPI_CXX
    $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> VtkReader::VtkReader
)
