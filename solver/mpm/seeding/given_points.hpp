// Points that a table gives one by one. Every rank reads the table a piece at a time, and keeps
// only its own points.
#pragma once

#include "scree/solver/mpm/seeding/seed_sites.hpp"

namespace scree::mpm {

// Refuses points that lie under the terrain, off it or outside the domain, or that are too coarse
// for the grid.
void check_given_points(const Scene& scene, const World& world);

// Returns the groups that the points make in this rank's share of the tiles.
std::vector<Batch> count_given_points(const Space& space, const Scene& scene,
                                      const FillLattices& lattices, const SeedSites& sites,
                                      Vec3 origin, const Communicator& ranks);

// Makes those that lie in this rank's batches, in the last lanes of each.
void make_given_points(const Space& space, const Scene& scene, const FillLattices& lattices,
                       const SeedSites& sites, Vec3 origin, const Points& points);

}  // namespace scree::mpm
