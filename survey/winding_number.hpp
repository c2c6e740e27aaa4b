// How far some pieces of surface enclose a place: their winding number. It is the solution of
// Poisson's equation that surface reconstruction is named after, and spans gaps like a soap film.
#pragma once

#include "scree/survey/point_cloud.hpp"

namespace scree::survey {

class WindingNumber {
 public:
  // Each piece is smeared over about that length.
  explicit WindingNumber(double blur) : blur_(blur) {}

  // `area` points outward. Pieces that are added in turn should mostly lie together.
  void add(Vec3 place, Vec3 area);

  // 1 inside a closed surface, and 0 outside.
  double at(Vec3 place) const;

 private:
  struct Piece {
    Vec3 place, area;
  };
  // Counts as one piece from afar.
  struct Run {
    Box box;
    Piece sum;
    std::vector<Piece> pieces;
  };

  double blur_;
  std::vector<Run> runs_;
};

}  // namespace scree::survey
