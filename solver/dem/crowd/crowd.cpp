#include "scree/solver/dem/crowd/crowd.hpp"

#include <algorithm>

#include "scree/solver/dem/crowd/narrow_phase.hpp"

namespace scree::crowd {
namespace {

// Steps between two dealings of the blocks to the ranks, and two builds of the tree.
constexpr int kDealEvery = 16;
constexpr int kFewestSlots = 12;

bool is_loaded(const Block& block) {
  return norm_squared(block.load.force) + norm_squared(block.load.torque) > 0;
}

struct BoxOfSphere {
  const BoundingSphere* spheres;

  SCREE_INLINE Box operator()(int id) const { return spheres[id].box(); }
};

void rebuild(DynamicBvh& tree, std::span<const int> ids, std::span<const BoundingSphere> spheres) {
  std::vector<Vec3> centres(ids.size());
  std::ranges::transform(ids, centres.begin(), [&](int id) { return spheres[id].centre; });
  tree.build(centres, ids);
}

}  // namespace

Crowd::Crowd(dem::BlockSet& set, std::span<const BlockRelease> releases, const RunSettings& run,
             const Communicator& ranks)
    : set_(set),
      ranks_(ranks),
      sweeps_(static_cast<int>(run.sweeps)),
      may_sleep_(run.may_sleep),
      stores_(set),
      loads_(releases.size()),
      is_news_(releases.size()),
      border_(ranks, owners_),
      followed_(set, false) {
  const Space space;
  stores_.ensure_capacity(space, kFewestSlots);
  MigrationBuffer anchors;
  for (int id = 0; id < std::ssize(releases); ++id) {
    // Even what lies still must find its forces once.
    stores_.wake_levels.host[id] = releases[id].is_fixed ? 0 : kSlow;
    if (releases[id].anchor.holds())
      anchors.owners.push_back({.id = id, .footing = {.anchor = {releases[id].anchor}}});
  }
  stores_.unpack(space, anchors);
  owners_ = divided();
  list_own();
}

std::optional<int> Crowd::step(const Space& space, double time, double dt) {
  if (!ranks_.any(find_active())) {
    at_rest_ = true;
    return std::nullopt;
  }
  if (steps_ % kDealEvery == 0) {
    deal(space);
    find_active();
  }
  prepare_bodies(space, dt);
  wake(space, dt);
  solve(space, dt);
  if (set_.watch.slowest_impact < kInfinity) note_impacts(space, time, dt);
  const std::optional<int> failed = move_all(space, time, dt);
  settle();
  ++steps_;
  return agree(failed);
}

// Returns whether this rank has any.
bool Crowd::find_active() {
  std::vector<int>& wake_levels = stores_.wake_levels.host;
  active_.host.clear();
  for (const int id : own_) {
    const Block& block = set_.blocks.host[id];
    if (block.is_fixed ? block.calm == 0 : !may_sleep_ || is_loaded(block))
      wake_levels[id] = max(wake_levels[id], block.is_fixed ? kFast : kSlow);
    if (wake_levels[id] > 0) active_.host.push_back(id);
  }
  return !active_.host.empty();
}

void Crowd::prepare_bodies(const Space& space, double dt) {
  set_.blocks.to_device();
  const View view = stores_.view(dt);
  chosen_.host = is_stale_ ? own_ : active_.host;
  update_frames(space, view, chosen_.to_device(), set_.around.gravity);
  std::vector<BoundingSphere>& balls = stores_.balls.to_host(space);
  if (is_stale_ || steps_ % kDealEvery == 0) rebuild(own_tree_, own_, balls);
  is_stale_ = false;
  if (!is_divided()) return;

  border_.find_ghosts(own_, set_.blocks.host, balls, stores_.wake_levels.host);
  set_.blocks.to_device();
  chosen_.host = border_.ghosts();
  update_frames(space, view, chosen_.to_device(), set_.around.gravity);
  rebuild(ghost_tree_, border_.ghosts(), balls);
}

// Lists the pairs of the active blocks, and then of those that they wake, until no more do.
void Crowd::wake(const Space& space, double dt) {
  // A block that is awake passes on a rise of its stir in the next step, unless it is this great.
  constexpr int kAlarm = 8;
  std::vector<int>&wake_levels = stores_.wake_levels.host, &heard = stores_.heard.host;
  const BoxOfSphere boxes{stores_.balls.device().data()};
  const DynamicBvhView own = own_tree_.refit(space, boxes),
                       ghosts = ghost_tree_.refit(space, boxes);
  const auto rises = [&](int id) {
    const bool is_due = heard[id] > wake_levels[id] + (wake_levels[id] > kFringe ? kAlarm : 0) &&
                        stores_.balls.host[id].size < kInfinity;
    if (is_due) wake_levels[id] = heard[id];
    return is_due;
  };
  std::ranges::fill(heard, 0);
  for (chosen_.host = active_.host;;) {
    stores_.wake_levels.to_device();
    stores_.heard.to_device();
    for (int wanted = 1; wanted > 0;) {
      broad_phase(space, stores_.view(dt), chosen_.to_device(), own, ghosts,
                  stores_.heard.device().data(), flag_.zeroed(space, 1).data());
      wanted = flag_.to_host(space)[0];
      stores_.ensure_capacity(space, wanted);
    }
    stores_.heard.to_host(space);
    if (is_divided()) border_.take_greatest(heard);
    chosen_.host.clear();
    std::ranges::copy_if(own_, std::back_inserter(chosen_.host), rises);
    for (const int id : border_.ghosts()) rises(id);
    if (!ranks_.any(!chosen_.host.empty())) break;
  }
  stores_.wake_levels.to_device();
  active_.host.clear();
  std::ranges::copy_if(own_, std::back_inserter(active_.host),
                       [&](int id) { return wake_levels[id] > 0; });
  local_.host = active_.host;
  local_.host.insert(local_.host.end(), border_.ghosts().begin(), border_.ghosts().end());
  active_.to_device();
  local_.to_device();
}

std::optional<int> Crowd::move_all(const Space& space, double time, double dt) {
  const View view = stores_.view(dt);
  const Array<Move> moves = moves_.resize(active_.size());
  move(space, view, active_.device(), set_.around, moves);
  std::vector<Block>& blocks = set_.blocks.to_host(space);
  if (dem::Observer::is_needed(set_.around, {.map = set_.watch.map})) {
    std::vector<Block> before;
    before.reserve(active_.size());
    for (const int id : active_.host) before.push_back(blocks[id]);
    for (;;) {
      witness(space, view, active_.device(), moves, set_.around,
              log_.open(set_.watch, active_.size()), time);
      if (log_.close(space, set_.events)) break;
      for (int i = 0; i < active_.size(); ++i) blocks[active_.host[i]] = before[i];
      set_.blocks.to_device();
    }
    set_.blocks.to_host(space);
  }

  moves_.to_host(space);
  chosen_.host.clear();
  for (int i = 0; i < active_.size(); ++i) {
    const int id = active_.host[i];
    if (moves_.host[i] == Move::kLeftToFollow) chosen_.host.push_back(id);
    if (moves_.host[i] != Move::kFailed) continue;
    set_.lost_at = stores_.balls.host[id].centre;
    return id;
  }
  return followed_.step_apart(space, chosen_.host, time, dt);
}

// Finds each block's stir for the next step. It falls by one at most, so a block passes through
// the fringe, where its stance is taken once more.
void Crowd::settle() {
  constexpr double kFastSpeed = 0.05;  // m/s
  std::vector<int>& wake_levels = stores_.wake_levels.host;
  bool any_gone = false;
  for (const int id : active_.host) {
    Block& block = set_.blocks.host[id];
    if (block.is_fixed) {
      wake_levels[id] = block.calm == 0 ? kFast : 0;
      continue;
    }
    const int own = has_rested(block.calm)                              ? 0
                    : norm_squared(block.velocity) > square(kFastSpeed) ? kFast
                                                                        : kSlow;
    wake_levels[id] = max(max(own, stores_.heard.host[id]), wake_levels[id] - 1);
    if (wake_levels[id] <= kFringe && may_sleep_ && !block.exited)
      block.velocity = block.angular_momentum = {};
    if (!block.is_released)
      block.is_released = norm(block.position - block.start) > stores_.balls.host[id].size;
    is_news_[id] = 1;
    any_gone = any_gone || block.is_gone();
  }
  if (any_gone) list_own();
}

std::optional<int> Crowd::agree(std::optional<int> failed) {
  const auto is_restless = [&](int id) {
    const Block& block = set_.blocks.host[id];
    return !block.is_gone() && !has_rested(block.calm);
  };
  block_steps_ += std::ranges::count_if(
      active_.host, [&](int id) { return stores_.wake_levels.host[id] > kFringe; });
  std::array<double, 3> flags{failed ? 1.0 : 0.0, own_.empty() ? 0.0 : 1.0,
                              std::ranges::any_of(active_.host, is_restless) ? 1.0 : 0.0};
  ranks_.allreduce(flags, Reduction::kMax);
  any_present_ = flags[1] > 0;
  at_rest_ = flags[2] == 0;
  if (flags[0] == 0) return std::nullopt;

  struct Loss {
    int id;
    Vec3 place;
  };
  const Loss first =
      ranks_.allgather(std::vector<Loss>(failed ? 1 : 0, {failed.value_or(0), set_.lost_at}))[0];
  set_.lost_at = first.place;
  return first.id;
}

CrowdStats Crowd::ledger() {
  const Space space;
  gather();
  set_.blocks.to_device();
  chosen_.host = own_;
  return {steps_, static_cast<std::int64_t>(ranks_.sum(static_cast<double>(block_steps_))),
          ranks_.max(deepest_overlap(space, stores_.view(0), chosen_.to_device()))};
}

}  // namespace scree::crowd
