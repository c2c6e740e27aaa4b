add_library(scree_geometry STATIC
  convex_hull.cpp
  corners.cpp
  crossing.cpp
  cut_search.cpp
  height_field.cpp
  parts.cpp
  polygon.cpp
  primitives.cpp
  profile.cpp
  repair.cpp
  roughen.cpp
  weld.cpp
  winding.cpp
)
# The kit runs on hosts that have no Qhull.
set(qhull Qhull::qhull_r)
if(SCREE_KERNELS_ONLY AND TARGET Qhull::qhullstatic_r)
  set(qhull Qhull::qhullstatic_r)
endif()
target_link_libraries(scree_geometry PUBLIC scree_solids PRIVATE ${qhull})
