#include "scree/solver/dem/spheres/walls.hpp"

#include <algorithm>

namespace scree::grains {
namespace {

template <class Visit>
SCREE_INLINE void each_candidate(const WallsView& walls, const Sphere& sphere, double skin,
                                 const Visit& visit) {
  const double reach = sphere.radius + skin, limit = square(reach);
  if (sphere.is_gone()) return;
  if (!walls.terrain.empty()) {
    walls.terrain.near(sphere.position, limit, [&](int facet, const Triangle& triangle) {
      if (fabs(triangle.height(sphere.position)) < reach &&
          norm_squared(sphere.position - nearest_on(triangle, sphere.position)) < limit)
        visit(facet);
    });
  }
  for (int body = 0; body < walls.body_count; ++body) {
    if (walls.bodies[body].is_within(reach, sphere.position)) visit(-1 - body);
  }
}

int count_candidates(const Space& space, const StoreView& store, const WallsView& walls,
                     int* starts) {
  parallel_for(
      space, "scree::grains::count_walls", store.own_count, KOKKOS_LAMBDA(int n) {
        int count = 0;
        each_candidate(walls, store.spheres[n], store.params.skin, [&](int) { ++count; });
        starts[n] = count;
      });
  return exclusive_scan(space, starts, store.own_count);
}

struct IsNear {
  StoreView store;
  Box closed;
  const int* starts;

  SCREE_INLINE bool operator()(int n) const {
    const Sphere& sphere = store.spheres[n];
    return !sphere.is_gone() && store.params.species_of(sphere).is_free() &&
           (starts[n + 1] > starts[n] ||
            !closed.grown(-sphere.radius - store.params.skin).contains(sphere.position));
  }
};

void make_manifolds(const Space& space, const StoreView& store, const WallsView& walls,
                    const HistoryView& histories, const int* near, const int* starts,
                    int* candidates) {
  parallel_for(
      space, "scree::grains::make_manifolds", walls.count, KOKKOS_LAMBDA(int item) {
        const int n = near[item];
        WallManifold& manifold = walls.manifolds[item];
        manifold.sphere = n, manifold.first = manifold.end = starts[n], manifold.held = 0;
        each_candidate(walls, store.spheres[n], store.params.skin, [&](int code) {
          if (manifold.end < starts[n + 1]) candidates[manifold.end++] = code;
        });
        histories.each_of(store.spheres[n].id, [&](const ContactHistory& saved) {
          if (manifold.held < WallManifold::kMost)
            manifold.holds[manifold.held++] = {saved.normal, saved.history, saved.second};
        });
      });
}

int write_history(const Space& space, const StoreView& store, const WallsView& walls,
                  ContactHistory* all) {
  return parallel_scan(
      space, "scree::grains::store_wall_history", walls.count,
      KOKKOS_LAMBDA(int n, int& before, bool is_final) {
        const WallManifold& manifold = walls.manifolds[n];
        for (int k = 0; is_final && k < manifold.held; ++k) {
          const WallContact& hold = manifold.holds[k];
          all[before + k] = {
              store.spheres[manifold.sphere].id, hold.body, 0, hold.history, {}, hold.normal};
        }
        before += manifold.held;
      });
}

// A free block needs the support of sleepers too.
struct IsActive {
  const Sphere* spheres;
  WallsView walls;

  SCREE_INLINE bool operator()(int n) const {
    const WallManifold& manifold = walls.manifolds[n];
    const Sphere& sphere = spheres[manifold.sphere];
    for (int k = manifold.first; k < manifold.end && sphere.state == State::kAsleep; ++k) {
      if (walls.candidates[k] < 0 && !walls.bodies[-1 - walls.candidates[k]].is_fixed) return true;
    }
    return sphere.is_awake();
  }
};

void add_wall_forces(const Space& space, const StoreView& store, const WallsView& walls,
                     const int* active, int count, double dt, FixedWrench* body_loads,
                     int* crushed) {
  parallel_for(
      space, "scree::grains::wall_forces", count, KOKKOS_LAMBDA(int item) {
        const Parameters& params = store.params;
        WallManifold& kept = walls.manifolds[active[item]];
        const Sphere& sphere = store.spheres[kept.sphere];
        WallManifold manifold = kept;
        bool bears_a_block = false;
        walls.evaluate(
            params, sphere, dt, manifold, [&](const ContactForce& effect, const WallContact& hold) {
              if (is_too_deep(effect.overlap, sphere.radius))
                Kokkos::atomic_fetch_max(crushed, sphere.id + 1);
              const FixedVec3 force = params.force.count(effect.force);
              params.add(store.loads[kept.sphere], force, params.torque.count(effect.torque()));
              if (hold.body == kGround || walls.bodies[hold.body].is_fixed) return;
              const WallBody& body = walls.bodies[hold.body];
              const Vec3 arm = sphere.position - effect.arm * effect.normal - body.pose.position;
              params.add(body_loads[hold.body], -force,
                         -params.force.count(
                             (cross(arm, effect.force) + effect.rolling_resistance) / body.reach));
              bears_a_block = true;
            });
        // Whether any other sleeper is here depends on when the list was made.
        if (sphere.is_awake() || bears_a_block) kept = manifold;
      });
}

}  // namespace

void Walls::update_bodies(const dem::Blocks& blocks, double dt) {
  if (blocks.all().empty()) return;
  bodies_.host.clear();
  for (const dem::Block& block : blocks.all()) {
    const Hull& hull = blocks.hulls()[block.shape];
    const Pose pose{block.position + 0.5 * dt * block.velocity, block.pose().rotation};
    bodies_.host.push_back({blocks.hulls().on_device() + block.shape, pose, block.velocity,
                            block.spin(pose.rotation), block.friction,
                            block.is_gone() ? -1 : hull.outer_radius, block.is_fixed});
  }
  bodies_.to_device();
}

double Walls::travel() const {
  if (listed_bodies_.size() != bodies_.host.size()) return kInfinity;
  double most = 0;
  for (std::size_t n = 0; n < listed_bodies_.size(); ++n) {
    const Pose &now = bodies_.host[n].pose, &then = listed_bodies_[n].pose;
    const Mat3 turn = now.rotation - then.rotation;
    if (bodies_.host[n].reach > 0)
      most = max(most, norm(now.position - then.position) +
                           bodies_.host[n].reach * sqrt(0.5 * trace(turn * transpose(turn))));
  }
  return most;
}

void Walls::store_history(const Space& space, const StoreView& store, int ids) {
  ContactHistory* const room = histories_.blank(WallManifold::kMost * near_.count);
  histories_.keep(space, write_history(space, store, view(), room), ids);
}

void Walls::build(const Space& space, const StoreView& store) {
  listed_bodies_ = bodies_.host;
  ensure_capacity(starts_, "scree::grains::wall_starts", store.own_count + 1);
  ensure_capacity(candidates_, "scree::grains::candidates",
                  count_candidates(space, store, view(), starts_.data()));
  near_.choose(space, store.own_count, IsNear{store, around_.closed, starts_.data()});
  ensure_capacity(manifolds_, "scree::grains::manifolds", near_.count);
  make_manifolds(space, store, view(), histories_.view(), near_.items.data(), starts_.data(),
                 candidates_.data());
}

void Walls::skip_sleepers(const Space& space, const StoreView& store) {
  active_.choose(space, near_.count, IsActive{store.spheres, view()});
}

void Walls::add_forces(const Space& space, const StoreView& store, double dt, int* crushed) {
  add_wall_forces(space, store, view(), active_.items.data(), active_.count, dt,
                  body_loads_.zeroed(space, bodies_.host.size()).data(), crushed);
}

void Walls::load_blocks(const Space& space, const Parameters& params, const Communicator& ranks,
                        dem::Blocks& blocks) {
  if (std::ranges::all_of(bodies_.host, &WallBody::is_fixed)) return;
  std::vector<dem::Wrench> sums;
  sums.reserve(bodies_.host.size());
  for (const FixedWrench& load : body_loads_.to_host(space))
    sums.push_back({params.force.value(load.force), params.force.value(load.torque)});
  ranks.allreduce({reinterpret_cast<double*>(sums.data()), sums.size() * kColumnsOf<dem::Wrench>},
                  Reduction::kSum);
  for (std::size_t id = 0; id < sums.size(); ++id) {
    Vec3 force = sums[id].force, torque = bodies_.host[id].reach * sums[id].torque;
    if (params.is_planar) force.y = torque.x = torque.z = 0;
    blocks.all()[id].load.force += force;
    blocks.all()[id].load.torque += torque;
  }
}

WallsView Walls::view() const {
  return {around_.terrain,
          around_.closed,
          around_.walls_stick,
          around_.floor_sticks,
          bodies_.data(Side::kDevice),
          bodies_.size(),
          manifolds_.data(),
          candidates_.data(),
          near_.count};
}

}  // namespace scree::grains
