// A crowd's contacts in one step.
#include "scree/solver/dem/crowd/contact_solver.hpp"
#include "scree/solver/dem/crowd/crowd.hpp"
#include "scree/solver/dem/crowd/narrow_phase.hpp"

namespace scree::crowd {

// The first sweeps change the velocities, and so which spots may close. They are then sought again.
void Crowd::solve(const Space& space, double dt) {
  // The first step has no forces to start from.
  constexpr int kFirstStep = 30, kShiftSweeps = 3;
  const View view = stores_.view(dt);
  const Array<int> active = active_.device();
  const int sweeps = steps_ == 0 ? kFirstStep * sweeps_ : sweeps_;
  integrate_velocities(space, view, local_.device(), set_.around.gravity);
  for (const bool is_second : {false, true}) {
    collide_pairs(space, view, active);
    if (steps_ == 0 && !is_second) make_bonds(space, view, active);
    collide_ground(space, view, active, set_.around, is_second);
    link(space, view);
    if (is_second || is_divided())
      integrate_velocities(space, view, local_.device(), set_.around.gravity);
    links_.prepare(space, view, set_.around);
    warm_start(space, view, links_);
    average(space);
    sweep_up_to(space, view, is_second ? sweeps - sweeps / 4 : sweeps / 4);
    if (is_second) break;
    links_.keep_forces(space, view);
    if (!is_divided()) continue;
    border_.follow_owners(stores_.movers_on_host(space));
    stores_.movers.to_device();
  }
  links_.keep_lasting_forces(space, view, set_.around, steps_ == 0);

  for (int n = 0; n < kShiftSweeps; ++n) {
    separate(space, view, links_);
    average(space);
  }
  note_ways(space, view, local_.device());
  apply_restitution(space, view, links_, set_.around.gravity);
  sweep_up_to(space, view, max(sweeps_ / 4, 2));
}

void Crowd::link(const Space& space, const View& view) {
  links_.collect(space, view, active_.device(), stores_.wake_levels.host);
  if (!is_divided()) return;
  border_.split_masses(links_.all(), stores_.movers_on_host(space));
  stores_.movers.to_device();
  for (const int id : active_.host) loads_[id] = 0;
  for (const ManifoldConstraint& link : links_.all()) loads_[link.first] += link.row_count;
}

void Crowd::sweep_up_to(const Space& space, const View& view, int count) {
  // Asking whether all is solved makes ranks, or a GPU, wait.
  constexpr int kAskEvery = 4;
  constexpr double kTolerance = 2e-5;  // m/s
  flag_.host = {-1};
  int* stirred = flag_.to_device().data();
  for (int number = 0; number < count; ++number) {
    sweep(space, view, links_, number, kTolerance, stirred);
    average(space);
    if (number % kAskEvery == 0 && !ranks_.any(flag_.to_host(space)[0] == number)) return;
  }
}

void Crowd::average(const Space& space) {
  if (!is_divided()) return;
  border_.average(stores_.movers_on_host(space),
                  std::span(stores_.changed.to_host(space)).subspan(1));
  stores_.changed.to_device();
  stores_.movers.to_device();
}

// Before the blocks move.
void Crowd::note_impacts(const Space& space, double time, double dt) {
  const std::vector<ManifoldConstraint>& links = links_.all();
  find_hits(space, stores_.view(dt), links_, set_.around.gravity, hits_.resize(links.size()));
  hits_.to_host(space);
  for (std::size_t l = 0; l < links.size(); ++l) {
    const Hit& hit = hits_.host[l];
    if (hit.approach <= set_.watch.slowest_impact) continue;
    for (const int id : {links[l].first, links[l].second}) {
      if (id == kGround) continue;
      const Block& block = set_.blocks.host[id];
      const Pose pose = block.pose();
      const bool is_first = id == links[l].first;
      set_.events.push_back({.kind = EventKind::kImpact,
                             .block = id,
                             .index = is_first ? links[l].second : links[l].first,
                             .is_released = block.is_released,
                             .moment = dem::moment_of(block, block.spin(), time),
                             .absorbed = hit.absorbed,
                             .approach = hit.approach,
                             .point = hit.point,
                             .spot = pose.to_body(hit.point),
                             .heading = (is_first ? -hit.closing : hit.closing) * pose.rotation});
    }
  }
}

}  // namespace scree::crowd
