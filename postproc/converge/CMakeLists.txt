add_library(scree_converge STATIC
  bed.cpp
  block_gauge.cpp
  cells.cpp
  deposit.cpp
  folder.cpp
  probes.cpp
  reading.cpp
  richardson.cpp
  table.cpp
)
target_compile_options(scree_converge PRIVATE -O1)
target_link_libraries(scree_converge
  PUBLIC scree_case scree_validate scree_write
  PRIVATE scree_checkpoint scree_read
)
