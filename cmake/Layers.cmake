# A layer's headers are included as "scree/<layer>/...". Each layer has an include folder that
# links to its own sources alone, so including a layer that is not linked fails to compile.
function(scree_layer target layer)
  set(folder "${PROJECT_BINARY_DIR}/layers/${layer}")
  file(MAKE_DIRECTORY "${folder}/scree")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${layer}" "${folder}/scree/${layer}" SYMBOLIC)
  add_library(${target} INTERFACE)
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  target_link_libraries(${target} INTERFACE ${ARGN})
endfunction()
