#include "scree/solver/terrain/terrain.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "scree/solver/parallel/communicator.hpp"
#include "scree/solver/terrain/back_faces.hpp"

namespace scree {
namespace {

constexpr int kLeafSize = 4;
// A larger group is too large beside a block for its disc to be worth finding.
constexpr int kMostFacetsInDisc = 2048;

// Gives the node and those below it their discs, and returns its facets.
std::span<const Facet> fit_discs(const FacetMesh& mesh, int index, std::span<BoundingDisc> discs) {
  const BvhNode& node = mesh.tree.nodes[index];
  std::span<const Facet> facets;
  if (node.count > 0) {
    facets = {mesh.facets + node.first, static_cast<std::size_t>(node.count)};
  } else {
    facets = fit_discs(mesh, node.first, discs);
    facets = {facets.data(), facets.size() + fit_discs(mesh, node.first + 1, discs).size()};
  }
  if (facets.size() > kMostFacetsInDisc) return facets;
  const auto each_corner = [&](const auto& visit) {
    for (const Facet& facet : facets) {
      for (const int corner : facet.corner) visit(mesh.vertices[corner]);
    }
  };
  Vec3 normal;
  for (const Facet& facet : facets) normal += facet.normal;
  if (norm(normal) > 0.1)
    discs[index] = bounding_disc(node.box.centre(), unit(normal), each_corner);
  return facets;
}

}  // namespace

Terrain::Terrain(const Scene& scene, Vec3 origin, TerrainLevel level, const Communicator* ranks,
                 std::span<const TerrainPiece> barriers)
    : origin_(origin), zones_(origin) {
  std::vector<MeshPiece> meshes;
  int entry = -1;
  const auto add = [&](const TerrainPiece& piece) {
    ++entry;
    if (level == TerrainLevel::kForWater && piece.is_permeable) return;
    if (!piece.heights.empty()) add_raster(piece.heights);
    if (piece.heights.empty() && piece.mesh.triangle_count() > 0)
      meshes.push_back({&piece, pieces_.size()});
    if (piece.grounds.empty()) pieces_.host.push_back({piece.ground, piece.is_built, entry});
    for (const Ground& ground : piece.grounds)
      pieces_.host.push_back({ground, piece.is_built, entry});
  };
  const bool is_stripped = level != TerrainLevel::kTop && !scene.mantle.empty();
  for (const TerrainPiece& top : scene.terrain)
    add(is_stripped && entry < 0 ? scene.mantle.bed : top);
  for (const TerrainPiece& barrier : barriers) add(barrier);
  for (const Zone& zone : scene.zones) {
    if (!zone.ground) continue;
    zones_.add(zone.area);
    zone_grounds_.host.push_back(*zone.ground);
  }
  zones_.close();
  zone_grounds_.to_device();
  pieces_.to_device();
  if (meshes.empty()) return;

  if (ranks && ranks->max(ranks->size_on_node()) > 1)
    share_mesh(*ranks, [&] { build_mesh(scene, meshes); });
  else
    build_mesh(scene, meshes);
  if constexpr (kHostSeesDevice) return;
  const auto copy_to_gpu = []<class T>(MeshArray<T>& array) {
    array.copy = uninitialised_array<T>("scree::terrain::mesh", array.size());
    upload(Space(), array.values().data(), array.copy.data(), array.copy.size());
  };
  copy_to_gpu(vertices_), copy_to_gpu(facets_), copy_to_gpu(nodes_), copy_to_gpu(discs_);
}

void Terrain::build_mesh(const Scene& scene, std::span<const MeshPiece> meshes) {
  for (const MeshPiece& piece : meshes) add_mesh(piece);
  build_bvh();
  link_shared_edges();
  link_seams();
  prepend_back_faces(scene);
  mark_exposed_edges();
}

// Whichever ranks write a node's memory build the mesh, and they first tell the others its sizes.
void Terrain::share_mesh(const Communicator& ranks, const std::function<void()>& build) {
  bool is_built = false;
  const auto build_once = [&] {
    if (!std::exchange(is_built, true)) build();
  };
  std::array<int, 5> sizes{};
  const auto told = ranks.share_on_node(sizeof sizes, [&](std::byte* bytes) {
    build_once();
    sizes = {vertices_.size(), facets_.size(), nodes_.size(), discs_.size(), first_front_};
    std::memcpy(bytes, sizes.data(), sizeof sizes);
  });
  std::memcpy(sizes.data(), told.get(), sizeof sizes);

  // Each array starts on a cache line. They are freed as they are copied, to keep the peak low.
  const auto each_array = [&](const auto& visit) {
    std::size_t at = 0;
    const auto next = [&]<class T>(MeshArray<T>& array, std::size_t count) {
      visit(array, at, count);
      at += (count * sizeof(T) + 63) / 64 * 64;
    };
    next(vertices_, sizes[0]), next(facets_, sizes[1]), next(nodes_, sizes[2]),
        next(discs_, sizes[3]);
    return at;
  };
  const std::size_t size = each_array([](auto&, std::size_t, std::size_t) {});
  shared_memory_ = ranks.share_on_node(size, [&](std::byte* bytes) {
    build_once();
    each_array([&]<class T>(MeshArray<T>& array, std::size_t at, std::size_t count) {
      std::memcpy(bytes + at, std::exchange(array.host, {}).data(), count * sizeof(T));
    });
  });
  each_array([&]<class T>(MeshArray<T>& array, std::size_t at, std::size_t count) {
    array.shared = {reinterpret_cast<const T*>(shared_memory_.get() + at), count};
  });
  first_front_ = sizes[4];
}

std::size_t Terrain::mesh_bytes() const {
  return vertices_.values().size_bytes() + facets_.values().size_bytes() +
         nodes_.values().size_bytes() + discs_.values().size_bytes();
}

void Terrain::add_mesh(const MeshPiece& added) {
  const TerrainPiece& piece = *added.given;
  const TriangleMesh& mesh = piece.mesh;
  const int first = vertices_.size();
  const std::vector<Vec3>& given = mesh.vertices;
  for (const Vec3& vertex : given) vertices_.host.push_back(vertex - origin_);
  facets_.host.reserve(facets_.host.size() + mesh.triangles.size());
  for (int t = 0; t < mesh.triangle_count(); ++t) {
    const auto [a, b, c] = mesh.triangles[t];
    facets_.host.push_back({triangle_of(given[a], given[b], given[c]).normal,
                            {first + a, first + b, first + c},
                            {kNoFacet, kNoFacet, kNoFacet},
                            added.first_ground + (piece.grounds.empty() ? 0 : piece.ground_of[t])});
  }
}

void Terrain::add_raster(const HeightField& heights) {
  raster_ = heights;
  raster_piece_ = pieces_.size();
  if constexpr (kHostSeesDevice) return;
  const std::span levels = heights.heights();
  const std::span tiles = heights.tiles();
  heights_ = copy_to_device("scree::terrain::heights", std::vector(levels.begin(), levels.end()));
  tiles_ = copy_to_device("scree::terrain::tiles", std::vector(tiles.begin(), tiles.end()));
}

TerrainView Terrain::view(Side side) const {
  Raster raster;
  if (!raster_.empty()) {
    raster = side == Side::kHost || kHostSeesDevice
                 ? raster_.view(origin_)
                 : Raster(raster_.grid(), heights_.data(), tiles_.data(), origin_);
  }
  return {{vertices_.data(side),
           facets_.data(side) + first_front_,
           {nodes_.size() == 0 ? nullptr : nodes_.data(side)},
           discs_.data(side),
           facets_.size() - first_front_},
          raster,
          raster_piece_,
          pieces_.data(side),
          zones_.view(side),
          zone_grounds_.data(side)};
}

Box Terrain::bounds() const {
  Box box = nodes_.size() == 0 ? Box{} : nodes_.values()[0].box;
  if (!raster_.empty()) box.include(raster_.bounds().shifted(-origin_));
  return box;
}

// The facets are stored in the order of the leaves.
void Terrain::build_bvh() {
  std::vector<Vec3> centres(facets_.size());
  const FacetMesh unsorted{vertices_.host.data(), facets_.host.data()};
  for (int f = 0; f < facets_.size(); ++f) centres[f] = unsorted.triangle(f).centre();
  Bvh tree(centres, kLeafSize);
  centres = std::vector<Vec3>();
  tree.fit([&](int item) { return bounds_of(unsorted.triangle(tree.order[item]).corners); });

  std::vector<Facet> sorted(tree.order.size());
  std::ranges::transform(tree.order, sorted.begin(), [&](int f) { return facets_.host[f]; });
  facets_.host = std::move(sorted);
  nodes_.host = std::move(tree.nodes);
  discs_.host.resize(nodes_.size());
  fit_discs(view(Side::kHost).mesh, 0, discs_.host);
}

// Finds neighbours by their common edge, along which they run in opposite directions.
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

// Links pieces that meet without sharing vertices, so that their seam does not trip a block.
void Terrain::link_seams() {
  const TerrainView surface = view(Side::kHost);
  for (int f = 0; f < facets_.size(); ++f) {
    for (int k = 0; k < 3; ++k) {
      int& neighbour = facets_.host[f].neighbour[k];
      if (neighbour == kNoFacet) neighbour = surface.across_seam(f, k);
    }
  }
}

void Terrain::prepend_back_faces(const Scene& scene) {
  const bool has_floor = scene.domain && scene.domain->floor != Wall::kOpen;
  std::vector<Facet> backs = add_back_faces(
      view(Side::kHost), facets_.host, has_floor ? scene.domain->box.shifted(-origin_) : Box{});
  if (backs.empty()) return;
  std::ranges::reverse(backs);
  backs.emplace_back();
  first_front_ = static_cast<int>(backs.size());
  facets_.host.insert(facets_.host.begin(), backs.begin(), backs.end());
}

void Terrain::mark_exposed_edges() {
  const TerrainView surface = view(Side::kHost);
  for (int f = -first_front_; f < surface.mesh.facet_count; ++f) {
    if (f == kNoFacet) continue;
    Facet& facet = facets_.host[first_front_ + f];
    for (int k = 0; k < 3; ++k) {
      const int next = facet.neighbour[k];
      facet.exposed[k] = true;
      if (next == kNoFacet) continue;
      const bool welded = surface.in_mesh(next) &&
                          std::ranges::count(surface.mesh.facets[next].corner, facet.corner[k]) > 0;
      facet.exposed[k] =
          (!welded || f < next) && surface.triangle(f).is_convex(k, surface.triangle(next).normal);
    }
  }
}

}  // namespace scree
