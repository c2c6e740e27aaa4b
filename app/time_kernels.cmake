add_executable(scree-time-kernels time_kernels.cpp)
target_link_libraries(scree-time-kernels PRIVATE scree_solver)
