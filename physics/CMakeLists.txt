scree_layer(scree_physics physics Kokkos::kokkos)
