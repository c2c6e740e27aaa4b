#include "scree/solver/terrain/terrain.hpp"

#include <algorithm>
#include <numeric>

namespace scree {
namespace {

constexpr int kLeafSize = 4;
// Open edges closer to another facet than this fraction of their length are joined to it.
constexpr double kSeamWidth = 1e-3;
// rad; an edge that bends less is flat.
constexpr double kFlat = 1e-6;

struct Placed {
  Vec3 centre;
  int facet;
};

// Halves the facets along their longest side until they fit in a leaf.
void divide(std::vector<TreeNode>& tree, int node, std::span<Placed> all, int first, int count) {
  if (count <= kLeafSize) {
    tree[node] = {{}, first, count};
    return;
  }
  const std::span<Placed> items = all.subspan(first, count);
  Box box;
  for (const Placed& item : items) box.include(item.centre);
  const int axis = longest_axis(box.size());
  const int half = count / 2;
  std::ranges::nth_element(items, items.begin() + half, {},
                           [axis](const Placed& item) { return item.centre[axis]; });

  const int children = static_cast<int>(tree.size());
  tree[node] = {{}, children, 0};
  tree.resize(children + 2);
  divide(tree, children, all, first, half);
  divide(tree, children + 1, all, first + half, count - half);
}

// The facet that carries the surface on from an open edge, or kRim.
SCREE_FUNCTION int facet_across_seam(const Surface& surface, int f, int k) {
  const Segment edge = surface.edge(surface.facets[f], k);
  const Vec3 middle = edge.at(0.5), along = unit(edge.span());
  const Vec3 outward = cross(along, surface.facets[f].normal);
  double nearest = kSeamWidth * norm(edge.span());
  int found = Facet::kRim;
  surface.near(middle, nearest, [&](int g) {
    const Facet& other = surface.facets[g];
    const bool doubles_back =
        dot(unit(across(surface.centre(other) - middle, along)), outward) < -0.7;
    const double distance = norm(surface.nearest_on(other, middle).point - middle);
    if (doubles_back || distance > nearest) return;
    nearest = distance;
    found = g;
  });
  return found;
}

}  // namespace

Terrain::Terrain(std::span<const TerrainPiece> pieces, Vec3 origin) {
  for (const TerrainPiece& piece : pieces) {
    const int first = vertices_.size();
    const std::vector<Vec3>& given = piece.mesh.vertices;
    for (const Vec3& vertex : given) vertices_.host.push_back(vertex - origin);
    facets_.host.reserve(facets_.host.size() + piece.mesh.triangles.size());
    for (const auto& [a, b, c] : piece.mesh.triangles) {
      facets_.host.push_back({unit(cross(given[b] - given[a], given[c] - given[a])),
                              {first + a, first + b, first + c},
                              {Facet::kRim, Facet::kRim, Facet::kRim},
                              grounds_.size()});
    }
    grounds_.host.push_back(piece.ground);
  }
  if (facets_.host.empty()) return;

  build_tree();
  link_shared_edges();
  link_seams();
  mark_exposed_edges();
  vertices_.to_device();
  facets_.to_device();
  tree_.to_device();
  grounds_.to_device();
}

Surface Terrain::on_host() const {
  return {vertices_.host.data(), facets_.host.data(), tree_.host.data(), grounds_.host.data(),
          facets_.size()};
}

Surface Terrain::on_device() const {
  return {vertices_.device().data(), facets_.device().data(), tree_.device().data(),
          grounds_.device().data(), facets_.size()};
}

void Terrain::build_tree() {
  std::vector<Placed> order(facets_.size());
  for (int f = 0; f < facets_.size(); ++f) order[f] = {on_host().centre(facets_.host[f]), f};
  std::vector<TreeNode>& tree = tree_.host;
  tree.resize(1);
  divide(tree, 0, order, 0, facets_.size());

  std::vector<Facet> sorted;
  sorted.reserve(order.size());
  for (const Placed& item : order) sorted.push_back(facets_.host[item.facet]);
  facets_.host = std::move(sorted);

  // Children come after their parent.
  for (int n = tree_.size() - 1; n >= 0; --n) {
    TreeNode& node = tree[n];
    for (int f = node.first; f < node.first + node.count; ++f) {
      for (const int corner : facets_.host[f].corner) node.box.include(vertices_.host[corner]);
    }
    if (node.count > 0) continue;
    node.box.include(tree[node.first].box);
    node.box.include(tree[node.first + 1].box);
  }
}

// Neighbours run along their common edge in opposite directions.
void Terrain::link_shared_edges() {
  std::vector<Facet>& facets = facets_.host;
  std::vector<int> start(vertices_.size() + 1);
  for (const Facet& facet : facets) {
    for (const int corner : facet.corner) ++start[corner];
  }
  std::inclusive_scan(start.begin(), start.end(), start.begin());
  std::vector<int> leaving(3 * facets.size());  // the edges out of each vertex, as 3 f + k
  for (int e = 0; e < 3 * facets_.size(); ++e) leaving[--start[facets[e / 3].corner[e % 3]]] = e;

  for (Facet& facet : facets) {
    for (int k = 0; k < 3; ++k) {
      const int to = facet.corner[(k + 1) % 3];
      for (int slot = start[to]; slot < start[to + 1]; ++slot) {
        const int e = leaving[slot];
        if (facets[e / 3].corner[(e + 1) % 3] == facet.corner[k]) facet.neighbour[k] = e / 3;
      }
    }
  }
}

// Pieces that meet without sharing vertices must not trip a block.
void Terrain::link_seams() {
  const Surface surface = on_host();
  for (int f = 0; f < facets_.size(); ++f) {
    for (int k = 0; k < 3; ++k) {
      int& neighbour = facets_.host[f].neighbour[k];
      if (neighbour == Facet::kRim) neighbour = facet_across_seam(surface, f, k);
    }
  }
}

void Terrain::mark_exposed_edges() {
  const Surface surface = on_host();
  for (int f = 0; f < facets_.size(); ++f) {
    Facet& facet = facets_.host[f];
    for (int k = 0; k < 3; ++k) {
      facet.exposed[k] = true;
      if (facet.neighbour[k] == Facet::kRim) continue;
      const Facet& other = facets_.host[facet.neighbour[k]];
      const bool convex =
          dot(cross(facet.normal, other.normal), unit(surface.edge(facet, k).span())) > kFlat;
      const bool welded = std::ranges::count(other.corner, facet.corner[k]) > 0;
      facet.exposed[k] = convex && (!welded || f < facet.neighbour[k]);
    }
  }
}

}  // namespace scree
