// A point cloud with queries for nearest neighbours. Any number of threads may ask at once.
//
// The BVH has tight boxes. A k-d tree's cells also hold the empty air, through which M3C2's
// cylinders run, and that made nanoflann about twice as slow.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scree/solver/geometry/bvh.hpp"

namespace scree::survey {

using Points = std::vector<Vec3>;

struct Neighbour {
  int index;
  double distance_squared;
};
using Neighbours = std::vector<Neighbour>;

class PointCloud {
 public:
  // It reorders the points, so that neighbours lie together in memory.
  explicit PointCloud(Points points = {});

  int size() const { return static_cast<int>(points_.size()); }
  Vec3 operator[](int index) const { return points_[index]; }
  const Points& points() const { return points_; }
  Points release() && { return std::move(points_); }
  const Box& bounds() const { return bounds_; }

  // Finds the `count` nearest points, nearest first.
  void nearest(Vec3 place, int count, Neighbours& found) const;
  // The cloud must not be empty.
  Neighbour nearest(Vec3 place) const;
  // Finds the points within the radius, in any order.
  void within(Vec3 place, double radius, Neighbours& found) const;
  bool any_within(Vec3 place, double radius) const;

  // Calls visit(first, end) for the runs of points in whose boxes meets(box) is true.
  template <class Meets, class Visit>
  void search(const Meets& meets, const Visit& visit) const {
    bvh_.view().each_leaf(meets, visit);
  }

  // The median side of the square that one point stands for, in m.
  double spacing() const;

 private:
  void seek_nearest(int n, Vec3 place, std::span<Neighbour> found) const;

  Points points_;
  Box bounds_;
  Bvh bvh_;
};

// At most `most` indices, spread evenly through a list.
std::vector<int> spread_indices(int size, int most);

// NaN is ignored, and is returned if there is nothing else.
double median(std::vector<double> values);

// Each cube of side `cell` keeps the mean of its points, or the point nearest to that mean.
enum class Thinning { kMean, kCentral };
Points voxel_downsampled(std::span<const Vec3> points, double cell, Thinning how);

}  // namespace scree::survey
