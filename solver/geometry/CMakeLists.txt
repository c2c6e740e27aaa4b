add_library(scree_geometry STATIC
  convex_hull.cpp
  mass.cpp
  polygon.cpp
  primitives.cpp
  profile.cpp
  repair.cpp
  roughen.cpp
  shape.cpp
  topology.cpp
  weld.cpp
  winding.cpp
)
target_link_libraries(scree_geometry PUBLIC scree_solver_headers PRIVATE Qhull::qhull_r)
