#include "scree/solver/terrain/embankment.hpp"

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/terrain/terrain.hpp"

namespace scree {
namespace {

struct CrossSection {
  Vec2 place;
  Vec2 left;  // longer than 1 at a bend, to keep the width
};

// There is a cross section at each corner, and about every `spacing` in between.
std::vector<CrossSection> sections_along(const Polyline& line, double spacing) {
  const auto left_of = [&](std::size_t edge) {
    const Vec2 span = line[edge + 1] - line[edge];
    if (norm(span) == 0) throw bad_input("two of its points are the same. Remove one");
    return (1 / norm(span)) * Vec2{-span.y, span.x};
  };
  std::vector<CrossSection> sections{{line.front(), left_of(0)}};
  for (std::size_t edge = 0; edge + 1 < line.size(); ++edge) {
    const Vec2 span = line[edge + 1] - line[edge], left = left_of(edge);
    const int count = max(static_cast<int>(norm(span) / spacing), 1);
    for (int n = 1; n <= count; ++n)
      sections.push_back({line[edge] + (1.0 * n / count) * span, left});
    if (edge + 2 == line.size()) break;
    const Vec2 next = left_of(edge + 1);
    if (dot(left, next) < -1e-9)
      throw bad_input("it bends by more than 90 degrees. Round the bend");
    sections.back().left = (1 / (1 + dot(left, next))) * (left + next);
  }
  return sections;
}

}  // namespace

TriangleMesh build_embankment(const Embankment& bank, const Scene& scene) {
  constexpr int kStrides = 8, kMostStrides = 400;  // steps down a side: per height, and at most
  const Vec3 origin = at_height(bank.line.front(), 0);
  const Terrain terrain(scene, origin);
  const TerrainView surface = terrain.view(Side::kHost);
  const double sky = terrain.bounds().high.z + 1;
  const auto ground = [&](Vec2 place) {
    return surface.ground_below(at_height(place, sky) - origin);
  };
  double height = bank.height;
  for (const auto& section :
       bank.crest ? sections_along(bank.line, bank.width) : std::vector<CrossSection>()) {
    if (ground(section.place) > -kInfinity)
      height = max(height, *bank.crest - ground(section.place));
  }
  if (height <= 0) throw bad_input("its crest is nowhere above the ground. Raise it");
  const double run = 1 / tan(radians(bank.side_slope));
  const auto toe_of = [&](Vec3 top, Vec2 outward) {
    const Vec3 stride = (height / kStrides) * at_height(run * outward, -1);
    Vec3 toe = top + stride;
    for (int n = 0; n < kMostStrides && toe.z > ground(plan(toe)); ++n) {
      if (ground(plan(toe)) == -kInfinity) break;
      toe += stride;
    }
    return toe + 2 * stride;
  };

  TriangleMesh mesh;
  const auto add_quad = [&](int a, int b, int c, int d) {
    mesh.triangles.insert(mesh.triangles.end(), {{a, b, c}, {a, c, d}});
  };
  // Closer sections would cross on the inside of a bend.
  const double spacing = bank.width + 2 * height * max(run, 0.5);
  for (const auto& [place, left] : sections_along(bank.line, spacing)) {
    if (ground(place) == -kInfinity) {
      throw bad_input(
          text(std::fixed, "at (", place.x, ", ", place.y,
               ") it is on nodata or off the pieces before it. Move it, or list it last"));
    }
    const double crest = bank.crest.value_or(ground(place) + height);
    const Vec3 right_top = at_height(place - 0.5 * bank.width * left, crest),
               left_top = at_height(place + 0.5 * bank.width * left, crest);
    const int first = mesh.vertex_count();
    mesh.vertices.insert(mesh.vertices.end(), {toe_of(right_top, -1 * left), right_top, left_top,
                                               toe_of(left_top, left)});
    for (int k = 0; k < 3 && first > 0; ++k)
      add_quad(first - 4 + k, first + k, first + k + 1, first - 3 + k);
  }
  const int last = mesh.vertex_count() - 4;
  add_quad(0, 1, 2, 3);
  add_quad(last + 3, last + 2, last + 1, last);
  return mesh;
}

}  // namespace scree
