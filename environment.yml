# The libraries for a build without root rights. docs/building.md tells how to use it.
name: scree
channels:
  - conda-forge
dependencies:
  - c-compiler
  - cxx-compiler
  - binutils
  - cmake
  - ninja
  - ccache
  - pkg-config
  - kokkos
  - mpich
  - petsc=*=real_*
  - hdf5=*=mpi_mpich_*
  - gdal
  - qhull
  - tomlplusplus
  - cli11
  - fmt
  - nlohmann_json
  - libboost-devel
  - eigen
  - nlopt
  - gtest
  - gmock
  # Reports
  - matplotlib-base
  - jinja2
  - h5py
  # Catalyst
  - paraview>=6
  - mpi4py
  - libgl-devel
  - libopengl-devel
  - xorg-libx11
  - xorg-xorgproto
  # VTK's CMake package asks for these.
  - vtk-io-ffmpeg
  - tbb-devel
  - expat
  - liblzma-devel
  - zlib
