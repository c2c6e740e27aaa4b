add_subdirectory(read)
add_subdirectory(case)
add_subdirectory(write)
add_subdirectory(fuzz)
