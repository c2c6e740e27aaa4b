add_library(scree_write STATIC
  channels.cpp
  folder_lock.cpp
  frames.cpp
  hdf5_file.cpp
  recorder.cpp
  result_folder.cpp
  summary.cpp
  tables.cpp
  text_file.cpp
  vtkhdf.cpp
)
target_link_libraries(scree_write
  PUBLIC scree_io_headers scree_mpi
  PRIVATE HDF5::HDF5 $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
)
