#include <algorithm>
#include <numeric>

#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/dem/crowd/crowd.hpp"
#include "scree/solver/dem/observers/wear.hpp"

namespace scree::dem {
namespace {

constexpr const char* kDebris = "debris/kinds";  // may be absent

// The shape and the scale of each block of debris, which tell one heap from another.
std::vector<double> debris_kinds(const Releases& releases) {
  std::vector<double> kinds;
  for (const auto& block : releases) {
    if (block->kind == BlockKind::kDebris && block->parent < 0)
      kinds.insert(kinds.end(), {static_cast<double>(block->shape), block->scale});
  }
  return kinds;
}

// Settling is chaotic, so on another build other blocks may leave the terrain meanwhile.
void require_same_blocks(const SavedState& saved, const Releases& releases) {
  const auto are_alike = [](double a, double b) { return fabs(a - b) <= 1e-9 * fabs(a); };
  if (saved.rows("blocks/position") == std::ssize(releases) &&
      (saved.rows(kDebris) == 0 ||
       std::ranges::equal(saved.read_all(kDebris, 2), debris_kinds(releases), are_alike)))
    return;
  throw bad_input(
      "The checkpoint holds other blocks than this run, as when debris has settled otherwise on "
      "another build. Restart with the build that wrote it");
}

}  // namespace

void Blocks::save(Snapshot& snapshot) {
  adopt_replica();
  set_.bodies.each_field([&]<class Field>(const std::vector<Field>& field) {
    snapshot.add_lazily<Field>("blocks", field, owners().size() > 1);
  });
  if (std::vector<double> kinds = debris_kinds(releases_); !kinds.empty())
    snapshot.add(kDebris, 2, std::move(kinds));
  if (fractures_) fractures_->save(snapshot);
  if (wear_) wear_->save(snapshot);
  probes_.save(snapshot);
  crowd_ ? crowd_->save(snapshot) : islands_->save(snapshot);
}

void Blocks::restore(const SavedState& saved) {
  if (fractures_) fractures_->restore(saved);
  require_same_blocks(saved, releases_);
  const std::vector<bool> is_own = own_blocks(&saved);
  set_.bodies.resize(0);
  set_.bodies.resize(static_cast<int>(std::ranges::count(is_own, true)));
  const std::span own = set_.bodies.blocks();
  for (std::size_t id = 0, i = 0; id < is_own.size(); ++id) {
    // A brittle block's release has been scaled since, which would round its mass otherwise.
    const BlockRelease& given = id < given_->size() ? (*given_)[id] : *releases_[id];
    if (is_own[id]) own[i++] = make_block(static_cast<int>(id), given, scene_, set_.hulls, world_);
  }
  // Scree 0.1 stored no ids, and had its rows in their order.
  std::vector<double> ids(releases_.size());
  std::iota(ids.begin(), ids.end(), 0);
  if (saved.rows("blocks/id") > 0) ids = saved.read_all("blocks/id");
  set_.bodies.each_field([&]<class Field>(std::vector<Field>& field) {
    saved.restore_rows<Field>("blocks", std::ssize(ids), [&](std::int64_t row) {
      const int i = set_.bodies.find(static_cast<int>(ids[row]));
      return i < 0 ? nullptr : &field[i];
    });
  });
  if (wear_) wear_->restore(saved);
  probes_.restore(saved);
  // Another version may have chosen another origin.
  const std::vector<double> origin = saved.read_all("simulation/origin", 3);
  for (Block& block : set_.bodies.blocks())
    block.position += Vec3{origin.at(0), origin.at(1), origin.at(2)} - world_.origin();
  crowd_ ? crowd_->restore(saved, is_own) : islands_->restore(saved);
  census_.reset();
  replicate();
}

}  // namespace scree::dem
