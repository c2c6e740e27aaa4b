#include <fmt/format.h>

#include "scree/io/case/cross_checks.hpp"
#include "scree/io/case/suggest.hpp"

namespace scree::io {
namespace {

void check_fracture(const Case& input, const BlockEntry& block, const std::string& key) {
  const FractureEntry& entry = block.fracture;
  if (!entry.fracture) return;
  if (block.shape == Primitive::kSphere)
    refuse(input, key + ".fracture.breaks",
           "is given for a sphere, which cannot break. Take another shape.");
  const double crack = entry.crack.value_or(*entry.fracture / 2);
  if (crack >= *entry.fracture)
    refuse(input, key + ".fracture.cracks", "must be under `breaks`. Lower it.");
  if (entry.dent > crack)
    refuse(input, key + ".fracture.dents", "must not exceed `cracks`. Lower it.");
}

void check_cut(const Case& input, const BlockEntry& block, const std::string& key) {
  if (block.is_cut() && block.shape == Primitive::kSphere)
    refuse(input, key + ".shape", "is a sphere, which cannot be cut. Take another shape.");
  const auto check_dip = [&](const char* name, double dip) {
    if (dip < 0 || dip > 90)
      refuse(input, key + name, fmt::format("has a dip of {}. Give one from 0 to 90.", dip));
  };
  for (const std::vector<double>& plane : block.cut.planes.values)
    check_dip(".cut.planes", plane[3]);
  for (const std::vector<double>& set : block.cut.sets.values) {
    check_dip(".cut.sets", set[0]);
    if (set[2] <= 0 || set[3] < 0 || set[3] > 45)
      refuse(input, key + ".cut.sets", "needs a spacing above 0, and a scatter from 0 to 45.");
  }
}

void check_place(const Case& input, const BlockEntry& block, const std::string& key) {
  constexpr double kMostCopies = 1e7;
  double copies = 1;
  for (const std::int64_t count : block.copies) copies *= static_cast<double>(count);
  if (block.copies.size() > 3 || copies > kMostCopies)
    refuse(input, key + ".copies", "takes up to three numbers, and ten million blocks in all.");
  const BlockRelease& release = block.recipe.release;
  if (release.is_fixed &&
      (release.velocity != Vec3{} || release.spin != Vec3{} || block.recipe.thrown.speed > 0))
    refuse(input, key + ".fixed",
           "is true, so it has no velocity or spin. To move it, give a `path`.");
  const auto& path = block.path.values;
  if (path.empty()) return;
  if (block.position || block.source || copies > 1 || block.recipe.scatter > 0)
    refuse(input, key + ".path",
           "places the block. Remove `position`, `source`, `scatter` and `copies`.");
  for (std::size_t n = 0; n < path.size(); ++n) {
    if (n == 0 ? path[0][0] < 0 : path[n][0] <= path[n - 1][0])
      refuse(input, key + ".path", "needs times from 0 on, each later than the one before.");
  }
}

}  // namespace

void check_fragments(const Case& input) {
  for (std::size_t n = 0; n < input.blocks.size(); ++n) {
    const std::string key = fmt::format("block.{}", n);
    check_place(input, input.blocks[n], key);
    check_cut(input, input.blocks[n], key);
    check_fracture(input, input.blocks[n], key);
  }
  for (std::size_t n = 0; n < input.debris.size(); ++n) {
    const DebrisEntry& debris = input.debris[n];
    const std::string key = fmt::format("debris.{}", n);
    check_fracture(input, debris.block, key);
    if (debris.from) continue;
    if (input.terrain.empty()) refuse(input, key, "needs ground to lie on. Add a [[terrain]].");
    if (debris.polygon.empty() != debris.zone.has_value())
      refuse(input, key, "needs either `polygon` or `zone`. Give one of them.");
    if (debris.zone && std::ranges::count(input.zones, *debris.zone, &ZoneEntry::name) == 0) {
      refuse(input, key + ".zone",
             fmt::format("is \"{}\", but no [[zone]] has that name. {}", *debris.zone,
                         suggest(*debris.zone, names_of(input.zones))));
    }
  }
}

}  // namespace scree::io
