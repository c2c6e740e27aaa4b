// The slopes of a pile, and what erosion has moved.
#include <algorithm>

#include "scree/postproc/report/land.hpp"
#include "scree/postproc/validate/subject.hpp"

namespace scree::validate {
namespace {

using report::Field;

double height_at(const Field& heights, Vec2 place) {
  const Vec2 at = heights.grid.in_cells(place) - Vec2{0.5, 0.5};
  const Vec2 first{floor(at.x), floor(at.y)};
  const auto corner = [&](double i, double j) -> double {
    const int cell = heights.grid.cell_of(first + Vec2{i + 0.5, j + 0.5});
    return cell < 0 ? NAN : heights.values[cell];
  };
  return std::lerp(std::lerp(corner(0, 0), corner(1, 0), at.x - first.x),
                   std::lerp(corner(0, 1), corner(1, 1), at.x - first.x), at.y - first.y);
}

// Along rays from the summit, between nine tenths and one tenth of the way up from the lowest
// ground.
Curve slope(const Subject& subject) {
  constexpr int kDegreesApart = 5;
  const Field heights = report::land_map(subject.folder, "height");
  double low = kInfinity, high = -kInfinity;
  Vec2 summit;
  for (int cell = 0; cell < heights.grid.size(); ++cell) {
    low = min(low, heights.values[cell]);
    if (heights.values[cell] > high)
      high = heights.values[cell], summit = heights.grid.centre(cell);
  }
  const double step = 0.01 * heights.grid.next_column.x;
  Curve curve;
  for (int azimuth = 0; azimuth < 360; azimuth += kDegreesApart) {
    const Vec2 way{std::sin(radians(azimuth)), std::cos(radians(azimuth))};
    const auto distance_to = [&](double share) -> double {
      double distance = 0;
      while (height_at(heights, summit + distance * way) > std::lerp(low, high, share))
        distance += step;
      return std::isnan(height_at(heights, summit + distance * way)) ? NAN : distance;
    };
    curve.push_back(
        {1.0 * azimuth,
         atan(0.8 * (high - low) / (distance_to(0.1) - distance_to(0.9))) / radians(1)});
  }
  return curve;
}

// The gain in volume for each metre along the axis.
Curve change(const Subject& subject) {
  constexpr int kBins = 8;
  const Field gains = report::land_map(subject.folder, "change");
  const auto station = [&](int cell) { return subject.axis.station(gains.grid.centre(cell)); };
  const double cell_size = gains.grid.next_column.x;
  double first = kInfinity, last = -kInfinity;
  for (int cell = 0; cell < gains.grid.size(); ++cell)
    first = min(first, station(cell)), last = max(last, station(cell));
  first -= cell_size / 2, last += cell_size / 2;
  const double bin = (last - first) / kBins;
  Curve curve(kBins);
  for (int n = 0; n < kBins; ++n) curve[n].x = first + (n + 0.5) * bin;
  for (int cell = 0; cell < gains.grid.size(); ++cell) {
    if (!std::isnan(gains.values[cell]))
      curve[static_cast<int>((station(cell) - first) / bin)].y +=
          gains.values[cell] * square(cell_size) / bin;
  }
  return curve;
}

double total(const Subject& subject, const std::string& column) {
  double sum = 0;
  for (const report::Json& row : report::volume_rows(subject.folder))
    sum += row[column].get<double>();
  return sum;
}

// By the land's own volumes, and not by what the particles say that they have moved.
Curve imbalance(const Subject& subject) {
  const report::Json rows = report::volume_rows(subject.folder);
  const auto solid = [](const report::Json& row) {
    return row["bedrock"].get<double>() + row["weak"].get<double>() + row["rocks"].get<double>() +
           row["sand"].get<double>();
  };
  const auto sum = [&](const char* column) { return total(subject, column); };
  const double loss =
      solid(rows.front()) - solid(rows.back()) + sum("edited") - sum("released") + sum("returned");
  return {{NAN, fabs(loss + sum("supplied") - sum("carried") - sum("left")) /
                    (sum("eroded") + sum("supplied"))}};
}

}  // namespace

void add_land_quantities(std::vector<Quantity>& known) {
  known.push_back(
      Quantity{"slope", "Slope", "degrees", slope}.against(Form::kCurve, "Azimuth (degrees)"));
  known.push_back(Quantity{"change", "Gain", "m3/m", change}.against(Form::kCurve, "Distance (m)"));
  known.push_back({"imbalance", "Volume unaccounted for, over that moved", "", imbalance});
  for (const std::string column : {"eroded", "deposited", "carried", "left"})
    known.push_back({column, "Volume " + column, "m3",
                     [=](const Subject& subject) { return Curve{{NAN, total(subject, column)}}; }});
}

}  // namespace scree::validate
