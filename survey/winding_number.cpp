#include "scree/survey/winding_number.hpp"

namespace scree::survey {
namespace {

constexpr double kWidestRun = 16;  // in lengths of the blur

}  // namespace

void WindingNumber::add(Vec3 place, Vec3 area) {
  Box widened = runs_.empty() ? Box{} : runs_.back().box;
  widened.include(place);
  if (runs_.empty() || norm(widened.size()) > kWidestRun * blur_) runs_.emplace_back();
  Run& run = runs_.back();
  run.box.include(place);
  run.pieces.push_back({place, area});
  run.sum.place += (place - run.sum.place) / static_cast<double>(run.pieces.size());
  run.sum.area += area;
}

double WindingNumber::at(Vec3 place) const {
  double solid_angle = 0;
  const auto take = [&](const Piece& piece) {
    const Vec3 way = piece.place - place;
    const double squared = max(norm_squared(way), square(blur_));
    solid_angle += dot(way, piece.area) / (squared * sqrt(squared));
  };
  for (const Run& run : runs_) {
    if (norm_squared(run.sum.place - place) > 2 * norm_squared(run.box.size())) {
      take(run.sum);
    } else {
      for (const Piece& piece : run.pieces) take(piece);
    }
  }
  return solid_angle / (4 * kPi);
}

}  // namespace scree::survey
