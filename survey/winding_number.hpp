// The generalised winding number of oriented points (Barill et al. 2018), which tells how far they
// enclose a place. It is harmonic away from them, and so spans gaps smoothly.
#pragma once

#include "scree/survey/point_cloud.hpp"

namespace scree::survey {

class WindingNumber {
 public:
  // Each piece of surface is smeared over about this length.
  explicit WindingNumber(double blur) : blur_(blur) {}

  // `area` points outward. Pieces that are added in turn should mostly lie together.
  void add(Vec3 place, Vec3 area);

  // The value is 1 inside a closed surface, and 0 outside.
  double at(Vec3 place) const;

 private:
  struct Piece {
    Vec3 place, area;
  };
  // From afar, a run of consecutive pieces counts as one dipole.
  struct Run {
    Box box;
    Piece sum;
    std::vector<Piece> pieces;
  };

  double blur_;
  std::vector<Run> runs_;
};

}  // namespace scree::survey
