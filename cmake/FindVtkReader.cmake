# Defines VtkReader::VtkReader: as much of VTK as its readers, its contours and its probes need.
# ParaView's VTK comes first, because two VTKs must never meet in one process.
#
#   VtkReader_DEBIAN_HEADERS  the folder of headers, if the VTK is that of Debian's ParaView

# Debian's ParaView is found by the names of its files. Its CMake package names files that Debian 13
# does not ship, which is an error that cannot be caught.
file(GLOB debian_packages /usr/lib/*-linux-*/cmake/paraview-* /lib/*-linux-*/cmake/paraview-*)
set(ignored_before "${CMAKE_IGNORE_PATH}")
list(APPEND CMAKE_IGNORE_PATH ${debian_packages})
# This sets VTK_DIR to the VTK that ParaView uses, be that its own or an external one.
find_package(ParaView CONFIG QUIET OPTIONAL_COMPONENTS Catalyst)
set(CMAKE_IGNORE_PATH "${ignored_before}")

set(VtkReader_DEBIAN_HEADERS "")
if(debian_packages AND NOT ParaView_DIR AND NOT CMAKE_DISABLE_FIND_PACKAGE_ParaView)
  list(GET debian_packages 0 debian_package)
  string(REGEX REPLACE ".*paraview-" "" paraview_version "${debian_package}")
  set(VtkReader_DEBIAN_HEADERS /usr/include/paraview-${paraview_version})
endif()

# Sets `libraries` to what must be linked for those modules, and `lacks` to why some are missing.
macro(scree_find_vtk_modules libraries lacks)
  set(${libraries} "")
  set(${lacks} "")
  if(VtkReader_DEBIAN_HEADERS)
    foreach(module ${ARGN} sys)
      find_library(VtkReader_${module}_LIBRARY vtk${module}-pv${paraview_version})
      list(APPEND ${libraries} "${VtkReader_${module}_LIBRARY}")
      if(NOT VtkReader_${module}_LIBRARY)
        set(${lacks} "Debian's ParaView has no library vtk${module}.")
      endif()
    endforeach()
  else()
    # The targets lead to the right files also where modules are merged into kits.
    find_package(VTK 9 CONFIG QUIET COMPONENTS ${ARGN})
    set(${libraries} ${ARGN})
    list(TRANSFORM ${libraries} PREPEND VTK::)
    if(NOT VTK_DIR)
      set(${lacks} "There is no ParaView and no VTK 9.")
    elseif(NOT VTK_FOUND)
      set(${lacks} "The VTK in ${VTK_DIR} lacks a module, or the headers of a library that it uses.")
      foreach(module ${ARGN})
        list(JOIN VTK_${module}_NOT_FOUND_MESSAGE " " reasons)
        string(STRIP "${${lacks}} ${reasons}" ${lacks})
      endforeach()
    endif()
  endif()
endmacro()

scree_find_vtk_modules(vtk_libraries VtkReader_LACKS
  IOXML IOLegacy IOCore FiltersCore CommonExecutionModel CommonDataModel CommonMisc CommonCore)

if(VtkReader_LACKS)
  set(VtkReader_FOUND FALSE)
  message(STATUS "${VtkReader_LACKS}")
  return()
endif()

set(VtkReader_FOUND TRUE)
if(NOT TARGET VtkReader::VtkReader)
  add_library(VtkReader::VtkReader INTERFACE IMPORTED)
  target_link_libraries(VtkReader::VtkReader INTERFACE ${vtk_libraries})
  target_include_directories(VtkReader::VtkReader INTERFACE ${VtkReader_DEBIAN_HEADERS})
endif()
