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

# Makes the target fail to build if a file of the layer includes one of a later folder. A folder and
# its subfolders count as different ones, which include paths could not tell apart.
function(scree_order_folders target layer)
  list(JOIN ARGN "," folders)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${layer}/*.?pp")
  set(script "${PROJECT_SOURCE_DIR}/cmake/CheckFolderOrder.cmake")
  add_custom_command(OUTPUT folder_order.checked
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -DLAYER=${layer} -DFOLDERS=${folders}
            -P "${script}"
    COMMAND "${CMAKE_COMMAND}" -E touch folder_order.checked
    DEPENDS ${files} "${script}"
    COMMENT "Checking the order of the folders in ${layer}"
    VERBATIM
  )
  add_custom_target(${target}_order DEPENDS folder_order.checked)
  add_dependencies(${target} ${target}_order)
endfunction()
