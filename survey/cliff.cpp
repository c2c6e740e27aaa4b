#include "scree/survey/cliff.hpp"

#include <algorithm>

#include "scree/physics/noise.hpp"
#include "scree/physics/tensor.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/survey/simulated_scan.hpp"

namespace scree::survey {
namespace {

constexpr double kMostBlocks = 2e7;
constexpr double kConeSlope = 30;  // degrees

void add_quad(TriangleMesh& mesh, Vec3 corner, Vec3 a, Vec3 b) {
  append(mesh, {{corner, corner + a, corner + a + b, corner + b}, {{0, 1, 2}, {0, 2, 3}}});
}

// The cone is a pyramid of many sides.
void add_cone(TriangleMesh& mesh, Vec3 foot, double radius, double volume) {
  constexpr int kSides = 48;
  const double step = 2 * kPi / kSides, base = 0.5 * kSides * std::sin(step) * square(radius);
  const auto rim = [&](int k) {
    return foot + radius * Vec3{std::cos(k * step), std::sin(k * step), 0};
  };
  for (int k = 0; k < kSides; ++k)
    append(mesh, {{rim(k), rim(k + 1), foot + Vec3{0, 0, 3 * volume / base}}, {{0, 1, 2}}});
}

// Blocks are numbered along the three normals, and have whole numbers at their centres.
class JointedRock {
 public:
  explicit JointedRock(const CliffPlan& plan)
      : plan_(plan),
        numbering_{plan.normals[0] / plan.spacings.x, plan.normals[1] / plan.spacings.y,
                   plan.normals[2] / plan.spacings.z},
        edges_(transpose(inverse(numbering_))) {}

  double volume() const { return fabs(determinant(edges_)); }
  double size() const { return norm(edges_.x) + norm(edges_.y) + norm(edges_.z); }

  bool is_rock(Vec3 centre) const {
    const double wave = 4 * std::cbrt(volume());
    const double relief =
        0.3 * wave * value_noise({centre.x / wave, centre.z / wave}, plan_.seed).value;
    return centre.z < plan_.height && centre.y > centre.z / tan(radians(plan_.slope)) + relief;
  }

  // No block leaves from behind one that stays.
  bool falls(Vec3 centre) const {
    const Vec3 edge = std::ranges::max({edges_.x, edges_.y, edges_.z}, {},
                                       [](Vec3 each) { return fabs(unit(each).y); });
    const Vec3 in_front = centre - copysign(1.0, edge.y) * edge;
    return plan_.fall.contains(centre) && is_rock(centre) &&
           (!is_rock(in_front) || falls(in_front));
  }

  template <class Visit>
  void each_centre(const Box& region, const Visit& visit) const {
    Box numbers;
    for (int k = 0; k < 8; ++k) {
      const Vec3 corner{1.0 * (k & 1), 1.0 * (k >> 1 & 1), 1.0 * (k >> 2)};
      numbers.include(numbering_ * (region.low + each_product(corner, region.size())));
    }
    if (numbers.grown(1).volume() > kMostBlocks)
      throw bad_input("the cliff would have too many blocks. Widen the spacings of cliff.sets");
    const auto first = [&](int axis) { return static_cast<int>(floor(numbers.low[axis])); };
    for (int i = first(0); i <= numbers.high.x; ++i) {
      for (int j = first(1); j <= numbers.high.y; ++j) {
        for (int k = first(2); k <= numbers.high.z; ++k) {
          const Vec3 centre = Vec3{1.0 * i, 1.0 * j, 1.0 * k} * edges_;
          if (region.contains(centre)) visit(centre);
        }
      }
    }
  }

  // The faces between rock and air.
  template <class IsSolid>
  TriangleMesh faces(const Box& region, const IsSolid& is_solid) const {
    TriangleMesh mesh;
    each_centre(region, [&](Vec3 centre) {
      for (int face = 0; face < 6 && is_solid(centre); ++face) {
        const Vec3 out = (face < 3 ? 1 : -1) * edges_[face % 3];
        Vec3 a = edges_[(face + 1) % 3], b = edges_[(face + 2) % 3];
        if (dot(cross(a, b), out) < 0) std::swap(a, b);
        if (!is_solid(centre + out) || !region.contains(centre + out))
          add_quad(mesh, centre + 0.5 * (out - a - b), a, b);
      }
    });
    return mesh;
  }

 private:
  const CliffPlan& plan_;
  Mat3 numbering_, edges_;  // the rows of `edges_` are a block's edges
};

}  // namespace

Cliff make_cliff(const CliffPlan& plan) {
  const JointedRock blocks(plan);
  const double depth = plan.height / tan(radians(plan.slope)) + blocks.size();
  Cliff cliff{.window = {{-plan.width / 2, -plan.height, -1e-6},
                         {plan.width / 2, depth, plan.height + blocks.size()}}};
  const Box region = cliff.window.grown(blocks.size());
  blocks.each_centre(region, [&](Vec3 centre) {
    if (blocks.falls(centre)) cliff.fallen += blocks.volume();
  });
  if (cliff.fallen == 0)
    throw bad_input("cliff.fall holds no block's centre. Move it onto the face");

  cliff.before = blocks.faces(region, [&](Vec3 centre) { return blocks.is_rock(centre); });
  cliff.after = blocks.faces(
      region, [&](Vec3 centre) { return blocks.is_rock(centre) && !blocks.falls(centre); });
  for (TriangleMesh* mesh : {&cliff.before, &cliff.after})
    add_quad(*mesh, at_height(scree::plan(region.low), 0), {region.size().x, 0, 0},
             {0, region.size().y, 0});
  const double radius = std::cbrt(3 * cliff.fallen / (kPi * tan(radians(kConeSlope))));
  add_cone(cliff.after, {plan.fall.centre().x, -radius - blocks.size() / 2, 0}, radius,
           cliff.fallen);
  return cliff;
}

}  // namespace scree::survey
