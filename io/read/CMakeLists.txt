add_library(scree_read STATIC
  mesh_file.cpp
  obj.cpp
  ply.cpp
  points.cpp
  raster.cpp
  raster_units.cpp
  readers.cpp
  stl.cpp
  text.cpp
  vtp.cpp
)
target_link_libraries(scree_read
  PUBLIC scree_io_headers scree_geometry
  PRIVATE GDAL::GDAL VtkReader::VtkReader
)
