add_library(scree_write STATIC
  channels.cpp
  deposit.cpp
  features.cpp
  folder_lock.cpp
  frames.cpp
  gdal_file.cpp
  geometry_files.cpp
  geopackage.cpp
  geotiff.cpp
  hdf5_file.cpp
  land_files.cpp
  land_volume.cpp
  own_files.cpp
  path_grid.cpp
  recorder.cpp
  result_folder.cpp
  result_names.cpp
  script_files.cpp
  stage_tables.cpp
  summary.cpp
  csv_reader.cpp
  tables.cpp
  text_file.cpp
  unrecorded_files.cpp
  vtkhdf.cpp
)
target_link_libraries(scree_write
  PUBLIC scree_io_headers scree_solver scree_mpi
  PRIVATE GDAL::GDAL HDF5::HDF5 $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> VtkReader::VtkReader
)
