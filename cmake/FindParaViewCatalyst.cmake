# Defines ParaViewCatalyst::ParaViewCatalyst: ParaView's Catalyst and the Python it was built for.
#
#   ParaViewCatalyst_PYTHON    that Python's interpreter
#   ParaViewCatalyst_USES_X    whether ParaView renders through an X display
#   ParaViewCatalyst_MODULES   where its Python modules are once installed, if not beside Python's
#
# It is the ParaView that VtkReader found, because two VTKs must never meet in one process. As
# there, libraries are found by name, since the CMake package asks for dozens of others.
find_package(VtkReader QUIET)
set(catalyst_needs ParaViewCatalyst_INCLUDE_DIR)
set(catalyst_libraries "")

if(VtkReader_INCLUDE_DIR MATCHES "^(.*)/include/paraview-([0-9.]+)$")
  set(paraview_prefix "${CMAKE_MATCH_1}")
  set(paraview_version "${CMAKE_MATCH_2}")
  find_path(ParaViewCatalyst_INCLUDE_DIR vtkCPPythonScriptV2Helper.h
            PATHS "${VtkReader_INCLUDE_DIR}" NO_DEFAULT_PATH)
endif()

if(ParaViewCatalyst_INCLUDE_DIR)
  # The name of one library tells the version of Python, which need not be the first on the path.
  get_filename_component(paraview_libraries "${VtkReader_CommonCore_LIBRARY}" DIRECTORY)
  file(GLOB wrapping "${paraview_libraries}/libvtkWrappingPythonCore*")
  set(python_version "")
  if(wrapping MATCHES "PythonCore([0-9]+\\.[0-9]+)")
    set(python_version "${CMAKE_MATCH_1}")
    find_program(Python3_EXECUTABLE python${python_version} HINTS "${paraview_prefix}/bin")
    find_package(Python3 ${python_version} EXACT QUIET COMPONENTS Interpreter Development.Embed)
  endif()
  list(APPEND catalyst_needs Python3_FOUND)
  set(ParaViewCatalyst_PYTHON "${Python3_EXECUTABLE}")
  set(ParaViewCatalyst_MODULES "${paraview_libraries}/python${python_version}/site-packages")

  foreach(module PVCatalyst ParallelMPI ParallelCore PythonInterpreter
                 WrappingPythonCore${python_version} CommonDataModel CommonCore sys)
    find_library(ParaViewCatalyst_${module}_LIBRARY vtk${module}-pv${paraview_version}
                 HINTS "${paraview_libraries}")
    list(APPEND catalyst_needs ParaViewCatalyst_${module}_LIBRARY)
    list(APPEND catalyst_libraries "${ParaViewCatalyst_${module}_LIBRARY}")
  endforeach()

  file(STRINGS "${ParaViewCatalyst_INCLUDE_DIR}/vtkRenderingOpenGLConfigure.h" uses_x
       REGEX "^#define VTK_USE_X$")
  if(uses_x)
    set(ParaViewCatalyst_USES_X ON)
    find_package(X11 QUIET)
    find_package(OpenGL QUIET COMPONENTS GLX)
    list(APPEND catalyst_needs X11_FOUND OpenGL_GLX_FOUND)
    list(APPEND catalyst_libraries X11::X11 OpenGL::GLX)
  endif()
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(ParaViewCatalyst REQUIRED_VARS ${catalyst_needs})

if(ParaViewCatalyst_FOUND AND NOT TARGET ParaViewCatalyst::ParaViewCatalyst)
  add_library(ParaViewCatalyst::ParaViewCatalyst INTERFACE IMPORTED)
  target_include_directories(ParaViewCatalyst::ParaViewCatalyst
    INTERFACE "${ParaViewCatalyst_INCLUDE_DIR}")
  target_link_libraries(ParaViewCatalyst::ParaViewCatalyst
    INTERFACE ${catalyst_libraries} Python3::Python)
endif()
