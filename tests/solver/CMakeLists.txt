add_subdirectory(geometry)
