add_library(scree_checkpoint STATIC
  checkpoint_file.cpp checkpoints.cpp file_checksum.cpp input_files.cpp inputs.cpp
)
target_link_libraries(scree_checkpoint PUBLIC scree_write PRIVATE scree_case scree_read HDF5::HDF5)
