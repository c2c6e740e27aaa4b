scree_layer(scree_io_headers io scree_solver_headers fmt::fmt)

add_subdirectory(read)
add_subdirectory(case)
add_subdirectory(checkpoint)
add_subdirectory(write)
add_subdirectory(catalyst)
