#include "scree/solver/terrain/plan_index.hpp"

namespace scree {

void PlanIndex::add_edge(Vec2 from, Vec2 to, double station) {
  if (from == to) return;
  const PlanEdge& edge =
      edges_.host.emplace_back(PlanEdge{from - origin_, to - origin_, owners_, polygons_, station});
  bounds_.include(at_height(edge.from, 0));
  bounds_.include(at_height(edge.to, 0));
}

void PlanIndex::add(const Area& area) {
  for (const Polygon& polygon : area.polygons) {
    for (const Polyline& ring : polygon.rings) {
      for (std::size_t k = 0; k < ring.size(); ++k)
        add_edge(ring[k], ring[(k + 1) % ring.size()], 0);
    }
    ++polygons_;
  }
  if (const std::vector<bool>& chosen = area.mask.chosen; !chosen.empty()) {
    const std::size_t first = bits_.host.size();
    masks_.host.push_back(
        {area.mask.grid.shifted(-1 * origin_), owners_, 64 * static_cast<std::int64_t>(first)});
    bits_.host.resize(first + chosen.size() / 64 + 1);
    for (std::size_t cell = 0; cell < chosen.size(); ++cell)
      bits_.host[first + cell / 64] |= std::uint64_t{chosen[cell]} << (cell % 64);
  }
  ++owners_;
}

void PlanIndex::add(const std::vector<Polyline>& lines) {
  double station = 0;
  for (const Polyline& line : lines) {
    for (std::size_t k = 1; k < line.size(); ++k) {
      add_edge(line[k - 1], line[k], station);
      station += norm(line[k] - line[k - 1]);
    }
  }
  ++owners_;
}

void PlanIndex::close() {
  masks_.to_device();
  bits_.to_device();
  if (edges_.host.empty()) return;

  // The number of bands is chosen so that the average edge lies in about four of them.
  constexpr double kBandsPerEdge = 4;
  double rise = 1e-9;
  for (const PlanEdge& edge : edges_.host) rise += fabs(edge.to.y - edge.from.y);
  const double count = edges_.size();
  const PlanIndexView index{
      bounds_,
      static_cast<int>(clamp(kBandsPerEdge * count * bounds_.size().y / rise, 1.0, count))};

  std::vector<std::vector<PlanEdge>> bands(index.band_count);
  for (const PlanEdge& edge : edges_.host) {
    const int last = index.band_of(max(edge.from.y, edge.to.y));
    for (int band = index.band_of(min(edge.from.y, edge.to.y)); band <= last; ++band)
      bands[band].push_back(edge);
  }
  edges_.host.clear();
  band_starts_.host = {0};
  for (const std::vector<PlanEdge>& band : bands) {
    edges_.host.insert(edges_.host.end(), band.begin(), band.end());
    band_starts_.host.push_back(edges_.size());
  }
  edges_.to_device();
  band_starts_.to_device();
}

PlanIndexView PlanIndex::view(Side side) const {
  return {bounds_,           max(band_starts_.size() - 1, 0),
          masks_.size(),     band_starts_.data(side),
          edges_.data(side), masks_.data(side),
          bits_.data(side)};
}

}  // namespace scree
