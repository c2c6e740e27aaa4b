# Defines VtkReader::VtkReader: as much of VTK as its readers, its contours and its probes need.
#
# ParaView's own VTK comes first, because two VTKs must never meet in one process. Its libraries
# are found by name, since its CMake package asks for dozens of others that the readers never load.
set(vtk_modules IOXML IOLegacy IOCore FiltersCore CommonExecutionModel CommonDataModel CommonMisc
                CommonCore)

set(paraview_folders "")
foreach(prefix IN LISTS ParaView_ROOT CMAKE_PREFIX_PATH CMAKE_SYSTEM_PREFIX_PATH)
  file(GLOB folders "${prefix}/include/paraview-*")
  list(APPEND paraview_folders ${folders})
endforeach()
find_path(VtkReader_INCLUDE_DIR vtkXMLPolyDataReader.h PATHS ${paraview_folders} NO_DEFAULT_PATH)

set(VtkReader_LIBRARIES "")
if(VtkReader_INCLUDE_DIR MATCHES "^(.*)/include/paraview-([0-9.]+)$")
  set(paraview_prefix "${CMAKE_MATCH_1}")
  set(paraview_version "${CMAKE_MATCH_2}")
  foreach(module IN LISTS vtk_modules ITEMS sys)
    find_library(VtkReader_${module}_LIBRARY vtk${module}-pv${paraview_version}
                 HINTS "${paraview_prefix}" PATH_SUFFIXES lib lib64)
    list(APPEND VtkReader_LIBRARIES "${VtkReader_${module}_LIBRARY}")
  endforeach()
else()
  find_package(VTK 9 QUIET COMPONENTS ${vtk_modules})
  if(VTK_FOUND)
    set(VtkReader_LIBRARIES ${VTK_LIBRARIES})
  endif()
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(VtkReader
  REQUIRED_VARS VtkReader_LIBRARIES
  REASON_FAILURE_MESSAGE
    "Scree needs ParaView's VTK or VTK 9 (Debian: paraview and paraview-dev, or else libvtk9-dev)."
)

if(VtkReader_FOUND AND NOT TARGET VtkReader::VtkReader)
  add_library(VtkReader::VtkReader INTERFACE IMPORTED)
  target_link_libraries(VtkReader::VtkReader INTERFACE ${VtkReader_LIBRARIES})
  if(VtkReader_INCLUDE_DIR)
    target_include_directories(VtkReader::VtkReader INTERFACE "${VtkReader_INCLUDE_DIR}")
  endif()
endif()
