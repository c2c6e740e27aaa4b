#include "scree/io/read/placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scree/io/read/text.hpp"

namespace scree::io::reading {
namespace {

using Kind = StatedCrs::Kind;

// An edge of 100 m bends by less than a millimetre between two map projections.
constexpr double kLongestEdge = 100, kMostPieces = 10'000;
constexpr double kEarthRadius = 6.371e6;

Error unknown_crs(std::string_view name, std::string_view reason = "") {
  return bad_input(fmt::format(
      R"(its CRS ({}) is unknown{}; set the layer's crs key to the true one, such as "EPSG:2056", )"
      R"(or to "local" if it is the terrain's)",
      name, reason));
}

Error misfit(std::string_view name) {
  return unknown_crs(name, " or wrong, as the coordinates cannot be transformed from it");
}

bool is_on_map(const OGRSpatialReference& system) {
  return system.IsProjected() || system.IsGeographic();
}

StatedCrs from_key(const std::string& key) {
  if (lower_case(key) == "local") return {Kind::kCannotState};
  const auto system = try_parse_crs(key);
  if (!system) throw unknown_crs(in_quotes(key) + ", from the crs key");
  return {Kind::kKnown, system, in_quotes(key)};
}

}  // namespace

Placement::Placement(StatedCrs stated, const std::optional<std::string>& key, const Box& extent,
                     const Georeference& terrain, const Warn& warn) {
  const std::optional<double> unit = stated.unit;
  if (key) stated = from_key(*key);
  stated.unit = unit;
  name_ = stated.name;
  if (stated.kind == Kind::kUnknown) throw unknown_crs(name_);
  const bool is_local = terrain.crs.empty();
  if (stated.kind == Kind::kImplied)
    stated.kind = !is_local && fits_degrees(extent) ? Kind::kKnown : Kind::kNone;

  if (stated.kind != Kind::kKnown) {
    name_.clear();
    after_ = unit.value_or(terrain.unit);
    if (stated.kind == Kind::kNone && !is_local) {
      warn(
          "the file states no CRS, and is taken to be in the terrain's; set the layer's crs key to "
          "the true one, or to \"local\" to confirm this");
    }
  } else if (is_local) {
    take_as_local(stated);
  } else {
    reproject(stated, extent, terrain);
  }
}

void Placement::take_as_local(const StatedCrs& stated) {
  if (stated.system->IsGeographic()) {
    throw bad_input(
        fmt::format("its CRS ({}) is in degrees, but the terrain has no CRS to transform it to; "
                    "give the terrain's crs key or, if the numbers are the terrain's own, set the "
                    "layer's crs key to \"local\"",
                    name_));
  }
  if (!is_on_map(*stated.system)) throw unknown_crs(name_, " on the map");
  after_ = stated.unit.value_or(stated.system->GetLinearUnits());
}

void Placement::reproject(const StatedCrs& stated, const Box& extent, const Georeference& terrain) {
  const OGRSpatialReference from = in_plan(*stated.system);
  const OGRSpatialReference to =
      in_plan(try_parse_crs(terrain.crs).value_or(OGRSpatialReference()));
  const bool in_degrees = from.IsGeographic();
  const double metres = in_degrees ? kEarthRadius * from.GetAngularUnits() : from.GetLinearUnits();
  before_ = stated.unit.value_or(metres) / metres;
  after_ = terrain.unit;
  longest_edge_ = kLongestEdge / (before_ * metres);
  if (from.IsSame(&to)) return;

  if (!is_on_map(from)) throw unknown_crs(name_, " on the map");
  if (in_degrees && !fits_degrees(extent)) throw misfit(name_);
  forward_.reset(OGRCreateCoordinateTransformation(&from, &to));
  if (forward_) backward_.reset(forward_->GetInverse());
  if (!backward_) throw unknown_crs(name_, " in relation to the terrain's");
}

std::optional<double> Placement::plain_scale() const {
  return forward_ ? std::nullopt : std::optional(before_ * after_);
}

std::string Placement::crs_text() const {
  if (forward_) return fmt::format("transformed from {}", name_);
  const std::string system = name_.empty() ? "the terrain's coordinates" : name_;
  return fmt::format("in {}, with units of {:.7g} m", system, before_ * after_);
}

void Placement::to_case(std::span<Vec2> points) const {
  apply(forward_.get(), before_, after_, points);
}

void Placement::to_file(std::span<Vec2> points) const {
  apply(backward_.get(), 1 / after_, 1 / before_, points);
}

void Placement::line_to_case(Polyline& line) const {
  if (forward_) {
    Polyline dense{line.front()};
    for (std::size_t k = 1; k < line.size(); ++k) {
      const Vec2 edge = line[k] - line[k - 1];
      const double pieces = std::min(std::ceil(norm(edge) / longest_edge_), kMostPieces);
      for (int piece = 1; piece < pieces; ++piece)
        dense.push_back(line[k - 1] + (piece / pieces) * edge);
      dense.push_back(line[k]);
    }
    line = std::move(dense);
  }
  to_case(line);
}

void Placement::apply(OGRCoordinateTransformation* way, double before, double after,
                      std::span<Vec2> points) const {
  for (Vec2& point : points) {
    point = before * point;
    if (way && !(way->Transform(1, &point.x, &point.y) && std::isfinite(point.x + point.y)))
      throw misfit(name_);
    point = after * point;
  }
}

}  // namespace scree::io::reading
