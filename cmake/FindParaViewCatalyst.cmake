# Defines ParaViewCatalyst::ParaViewCatalyst: ParaView's Catalyst and the Python it was built for.
#
#   ParaViewCatalyst_PYTHON    that Python's interpreter
#   ParaViewCatalyst_USES_MPI  whether ParaView can run on several ranks
#   ParaViewCatalyst_USES_X    whether ParaView renders through an X display
#   ParaViewCatalyst_MODULES   where its Python modules are
#
# It is the ParaView that VtkReader has found, because two VTKs must never meet in one process.
set(ParaViewCatalyst_FOUND FALSE)

macro(catalyst_needs what)
  if(NOT (${ARGN}))
    message(STATUS "The Catalyst plug-in needs ${what}")
    return()
  endif()
endmacro()

if(VtkReader_DEBIAN_HEADERS)
  find_library(ParaViewCatalyst_LIBRARY vtkPVCatalyst-pv${paraview_version})
  catalyst_needs("a ParaView with Catalyst." ParaViewCatalyst_LIBRARY)
  set(catalyst_file "${ParaViewCatalyst_LIBRARY}")
  cmake_path(GET catalyst_file PARENT_PATH paraview_libraries)
  file(GLOB wrapping "${paraview_libraries}/libvtkWrappingPythonCore*-pv${paraview_version}.so")
  set(paraview_prefix /usr)
  set(ParaViewCatalyst_MODULES /usr/lib/python3/dist-packages)
  set(ParaViewCatalyst_USES_MPI ON)
else()
  catalyst_needs("a ParaView with Catalyst and Python." TARGET ParaView::PythonCatalyst)
  # The library's file, and not its target, which may ask for the headers of all that ParaView can
  # read or draw. A module that is merged into a kit has no file of its own.
  get_target_property(catalyst_target ParaView::Catalyst INTERFACE_vtk_module_kit)
  if(NOT TARGET "${catalyst_target}")
    set(catalyst_target ParaView::Catalyst)
  endif()
  get_target_property(catalyst_file ${catalyst_target} LOCATION)
  get_target_property(wrapping VTK::WrappingPythonCore LOCATION)
  set(paraview_prefix "${ParaView_PREFIX_PATH}")
  set(ParaViewCatalyst_MODULES "${paraview_prefix}/${PARAVIEW_PYTHONPATH}")
  set(ParaViewCatalyst_USES_MPI ${PARAVIEW_USE_MPI})
endif()

file(GLOB header_folders "${paraview_prefix}/include/paraview*" "${VTK_PREFIX_PATH}/include/vtk*")
find_path(ParaViewCatalyst_INCLUDE_DIR vtkCPProcessor.h PATHS ${header_folders} NO_DEFAULT_PATH)
catalyst_needs("ParaView's headers." ParaViewCatalyst_INCLUDE_DIR)

# The name of one library tells the version of Python, which need not be the first on the path.
string(REGEX REPLACE ".*PythonCore([0-9.]*).*" "\\1" python_version "${wrapping}")
find_program(ParaViewCatalyst_PYTHON python${python_version} HINTS "${paraview_prefix}/bin")
set(Python3_EXECUTABLE "${ParaViewCatalyst_PYTHON}")
find_package(Python3 QUIET COMPONENTS Interpreter Development.Embed)
catalyst_needs("Python ${python_version} and its headers (Debian: python3-dev)." Python3_FOUND)

set(modules ParallelCore PythonInterpreter CommonDataModel CommonCore WrappingPythonCore)
if(VtkReader_DEBIAN_HEADERS)
  string(APPEND modules ${python_version})
endif()
if(ParaViewCatalyst_USES_MPI)
  list(PREPEND modules ParallelMPI)
endif()
scree_find_vtk_modules(catalyst_libraries lacks ${modules})
catalyst_needs("more of VTK. ${lacks}" NOT lacks)

find_file(ParaViewCatalyst_OPENGL_HEADER vtkRenderingOpenGLConfigure.h
          PATHS ${header_folders} NO_DEFAULT_PATH)
set(ParaViewCatalyst_USES_X "")
if(ParaViewCatalyst_OPENGL_HEADER)
  file(STRINGS "${ParaViewCatalyst_OPENGL_HEADER}" ParaViewCatalyst_USES_X
       REGEX "^#define VTK_USE_X$")
endif()
if(ParaViewCatalyst_USES_X)
  find_package(X11 QUIET)
  find_package(OpenGL QUIET COMPONENTS GLX)
  catalyst_needs("the headers of X11 (Debian: libx11-dev)." TARGET X11::X11)
  catalyst_needs("the headers of OpenGL and GLX (Debian: libgl-dev and libopengl-dev)."
                 TARGET OpenGL::GLX)
  list(APPEND catalyst_libraries X11::X11 OpenGL::GLX)
endif()

set(ParaViewCatalyst_FOUND TRUE)
if(NOT TARGET ParaViewCatalyst::ParaViewCatalyst)
  add_library(ParaViewCatalyst::ParaViewCatalyst INTERFACE IMPORTED)
  target_include_directories(ParaViewCatalyst::ParaViewCatalyst
    INTERFACE "${ParaViewCatalyst_INCLUDE_DIR}")
  target_link_libraries(ParaViewCatalyst::ParaViewCatalyst
    INTERFACE "${catalyst_file}" ${catalyst_libraries} Python3::Python)
endif()
