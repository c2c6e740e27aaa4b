# Fails if a file of a layer includes a folder that comes after its own.
#
#   cmake -DROOT=<source tree> -DLAYER=solver -DFOLDERS=core,parallel,... -P CheckFolderOrder.cmake
cmake_minimum_required(VERSION 3.22)

string(REPLACE "," ";" folders "${FOLDERS}")
file(GLOB_RECURSE files RELATIVE "${ROOT}/${LAYER}" "${ROOT}/${LAYER}/*.?pp")
set(faults "")
foreach(file IN LISTS files)
  cmake_path(GET file PARENT_PATH folder)
  list(FIND folders "${folder}" place)
  if(place EQUAL -1)
    string(APPEND faults "\n  ${LAYER}/${file} is in none of the folders.")
    continue()
  endif()
  file(STRINGS "${ROOT}/${LAYER}/${file}" includes REGEX "^ *# *include")
  foreach(line IN LISTS includes)
    if(line MATCHES "\\.\\./" OR (line MATCHES "\"[^\"]*/" AND NOT line MATCHES "\"scree/"))
      string(APPEND faults "\n  ${LAYER}/${file} has a relative path: ${line}")
    elseif(line MATCHES "scree/${LAYER}/(([^\">]*)/[^\">/]*)")
      list(FIND folders "${CMAKE_MATCH_2}" other)
      if(other GREATER place)
        string(APPEND faults "\n  ${LAYER}/${file} includes ${LAYER}/${CMAKE_MATCH_1}, "
                             "but ${CMAKE_MATCH_2} comes after ${folder}.")
      endif()
    endif()
  endforeach()
endforeach()
if(faults)
  message(FATAL_ERROR "A folder may include only itself and those before it in the list `folders` of "
                      "${LAYER}/CMakeLists.txt.${faults}")
endif()
