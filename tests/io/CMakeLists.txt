add_subdirectory(read)
add_subdirectory(case)
