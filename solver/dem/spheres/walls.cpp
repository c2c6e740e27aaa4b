#include "scree/solver/dem/spheres/walls.hpp"

#include <algorithm>

namespace scree::grains {
namespace {

template <class Visit>
SCREE_INLINE void each_candidate(const WallsView& walls, const Ball& ball, double skin,
                                 const Visit& visit) {
  const double reach = ball.radius + skin, limit = square(reach);
  if (ball.is_gone()) return;
  if (!walls.terrain.empty()) {
    walls.terrain.near(ball.position, limit, [&](int facet, const Triangle& triangle) {
      if (fabs(triangle.height(ball.position)) < reach &&
          norm_squared(ball.position - nearest_on(triangle, ball.position)) < limit)
        visit(facet);
    });
  }
  for (int tool = 0; tool < walls.tool_count; ++tool) {
    if (walls.tools[tool].is_within(reach, ball.position)) visit(-1 - tool);
  }
}

int count_candidates(const Space& space, const StoreView& store, const WallsView& walls,
                     int* starts) {
  for_each(
      space, "scree::grains::count_walls", store.own_count, KOKKOS_LAMBDA(int n) {
        int count = 0;
        each_candidate(walls, store.spheres[n], store.rules.skin, [&](int) { ++count; });
        starts[n] = count;
      });
  return accumulate(space, starts, store.own_count);
}

struct IsNear {
  StoreView store;
  Box closed;
  const int* starts;

  SCREE_INLINE bool operator()(int n) const {
    const Ball& ball = store.spheres[n];
    return !ball.is_gone() && store.rules.kind(ball).is_free() &&
           (starts[n + 1] > starts[n] ||
            !closed.grown(-ball.radius - store.rules.skin).contains(ball.position));
  }
};

void make_footings(const Space& space, const StoreView& store, const WallsView& walls,
                   const Recall& recall, const int* near, const int* starts, int* candidates) {
  for_each(
      space, "scree::grains::make_footings", walls.count, KOKKOS_LAMBDA(int item) {
        const int n = near[item];
        Footing& footing = walls.footings[item];
        footing.sphere = n, footing.first = footing.end = starts[n], footing.held = 0;
        each_candidate(walls, store.spheres[n], store.rules.skin, [&](int code) {
          if (footing.end < starts[n + 1]) candidates[footing.end++] = code;
        });
        recall.each_of(store.spheres[n].id, [&](const Memory& memory) {
          if (footing.held < Footing::kMost)
            footing.holds[footing.held++] = {memory.normal, memory.stretch, memory.second};
        });
      });
}

int write_memories(const Space& space, const StoreView& store, const WallsView& walls,
                   Memory* all) {
  return sum_before(
      space, "scree::grains::remember_walls", walls.count,
      KOKKOS_LAMBDA(int n, int& before, bool is_final) {
        const Footing& footing = walls.footings[n];
        for (int k = 0; is_final && k < footing.held; ++k) {
          const Foothold& hold = footing.holds[k];
          all[before + k] = {
              store.spheres[footing.sphere].id, hold.tool, 0, hold.stretch, {}, hold.normal};
        }
        before += footing.held;
      });
}

// A free block needs the support of sleepers too.
struct IsActive {
  const Ball* spheres;
  WallsView walls;

  SCREE_INLINE bool operator()(int n) const {
    const Footing& footing = walls.footings[n];
    const Ball& ball = spheres[footing.sphere];
    for (int k = footing.first; k < footing.end && ball.state == State::kAsleep; ++k) {
      if (walls.candidates[k] < 0 && !walls.tools[-1 - walls.candidates[k]].is_fixed) return true;
    }
    return ball.is_awake();
  }
};

void push_footings(const Space& space, const StoreView& store, const WallsView& walls,
                   const int* active, int count, double step, Load* tool_loads, int* crushed) {
  for_each(
      space, "scree::grains::push_walls", count, KOKKOS_LAMBDA(int item) {
        const Rules& rules = store.rules;
        Footing& kept = walls.footings[active[item]];
        const Ball& ball = store.spheres[kept.sphere];
        Footing footing = kept;
        bool bears_a_block = false;
        walls.press(rules, ball, step, footing, [&](const Effect& effect, const Foothold& hold) {
          if (is_too_deep(effect.overlap, ball.radius))
            Kokkos::atomic_fetch_max(crushed, ball.id + 1);
          const Quanta force = rules.force.count(effect.force);
          rules.add(store.loads[kept.sphere], force, rules.torque.count(effect.torque()));
          if (hold.tool == kGround || walls.tools[hold.tool].is_fixed) return;
          const Tool& tool = walls.tools[hold.tool];
          const Vec3 arm = ball.position - effect.arm * effect.normal - tool.pose.position;
          rules.add(tool_loads[hold.tool], -force,
                    -rules.force.count((cross(arm, effect.force) + effect.brake) / tool.reach));
          bears_a_block = true;
        });
        // Whether any other sleeper is here depends on when the list was made.
        if (ball.is_awake() || bears_a_block) kept = footing;
      });
}

}  // namespace

void Walls::see(const rigid::Blocks& blocks, double step) {
  if (blocks.all().empty()) return;
  tools_.host.clear();
  for (const rigid::Block& block : blocks.all()) {
    const Hull& hull = blocks.hulls()[block.shape];
    const Pose pose{block.position + 0.5 * step * block.velocity, block.pose().rotation};
    tools_.host.push_back({blocks.hulls().on_device() + block.shape, pose, block.velocity,
                           block.spin(pose.rotation), block.friction,
                           block.is_gone() ? -1 : hull.outer_radius, block.is_fixed});
  }
  tools_.to_device();
}

double Walls::travel() const {
  if (listed_tools_.size() != tools_.host.size()) return kInfinity;
  double most = 0;
  for (std::size_t n = 0; n < listed_tools_.size(); ++n) {
    const Pose &now = tools_.host[n].pose, &then = listed_tools_[n].pose;
    const Mat3 turn = now.rotation - then.rotation;
    if (tools_.host[n].reach > 0)
      most = max(most, norm(now.position - then.position) +
                           tools_.host[n].reach * sqrt(0.5 * trace(turn * transpose(turn))));
  }
  return most;
}

void Walls::remember(const Space& space, const StoreView& store, int ids) {
  Memory* const room = memories_.blank(Footing::kMost * near_.count);
  memories_.keep(space, write_memories(space, store, view(), room), ids);
}

void Walls::list(const Space& space, const StoreView& store) {
  listed_tools_ = tools_.host;
  make_room(starts_, "scree::grains::wall_starts", store.own_count + 1);
  make_room(candidates_, "scree::grains::candidates",
            count_candidates(space, store, view(), starts_.data()));
  near_.choose(space, store.own_count, IsNear{store, around_.closed, starts_.data()});
  make_room(footings_, "scree::grains::footings", near_.count);
  make_footings(space, store, view(), memories_.view(), near_.items.data(), starts_.data(),
                candidates_.data());
}

void Walls::skip_sleepers(const Space& space, const StoreView& store) {
  active_.choose(space, near_.count, IsActive{store.spheres, view()});
}

void Walls::push(const Space& space, const StoreView& store, double step, int* crushed) {
  push_footings(space, store, view(), active_.items.data(), active_.count, step,
                tool_loads_.zeroed(space, tools_.host.size()).data(), crushed);
}

void Walls::load(const Space& space, const Rules& rules, const Ranks& ranks,
                 rigid::Blocks& blocks) {
  if (std::ranges::all_of(tools_.host, &Tool::is_fixed)) return;
  std::vector<rigid::Wrench> sums;
  sums.reserve(tools_.host.size());
  for (const Load& load : tool_loads_.to_host(space))
    sums.push_back({rules.force.value(load.force), rules.force.value(load.torque)});
  ranks.reduce({reinterpret_cast<double*>(sums.data()), sums.size() * kColumnsOf<rigid::Wrench>},
               Reduction::kSum);
  for (std::size_t id = 0; id < sums.size(); ++id) {
    Vec3 force = sums[id].force, torque = tools_.host[id].reach * sums[id].torque;
    if (rules.is_planar) force.y = torque.x = torque.z = 0;
    blocks.all()[id].load.force += force;
    blocks.all()[id].load.torque += torque;
  }
}

WallsView Walls::view() const {
  return {around_.terrain,
          around_.closed,
          around_.walls_stick,
          around_.floor_sticks,
          tools_.data(Side::kDevice),
          tools_.size(),
          footings_.data(),
          candidates_.data(),
          near_.count};
}

}  // namespace scree::grains
