#include "scree/solver/landscape/erosion/erosion.hpp"

#include <algorithm>

#include "scree/physics/noise.hpp"
#include "scree/solver/landscape/layers/stabilise.hpp"

namespace scree::erosion {
namespace {

constexpr const char *kValues = "erosion/values", *kIterations = "erosion/iterations",
                     *kBatch = "erosion/batch", *kBudget = "erosion/ledger";

struct SlotChange {
  std::int64_t slot, ticks;
};

// Sums the changes over all ranks. Only the slots that were touched are sent.
void add_up(const VolumeChanges& changes, const Communicator& ranks) {
  if (ranks.size() == 1) return;
  const int slots = static_cast<int>(changes.size());
  const auto own = uninitialised_array<SlotChange>(
      "scree::erosion::slot_changes",
      parallel_reduce(
          Space(), "scree::erosion::count_changes", slots,
          KOKKOS_LAMBDA(int slot, std::int64_t& count) { count += changes(slot) != 0 ? 1 : 0; }));
  parallel_scan(
      Space(), "scree::erosion::list_changes", slots,
      KOKKOS_LAMBDA(int slot, int& before, bool is_final) {
        if (changes(slot) == 0) return;
        if (is_final) own(before) = {slot, changes(slot)};
        ++before;
      });
  std::vector<std::vector<SlotChange>> outgoing(ranks.size(), copy_to_host(own));
  outgoing[ranks.rank()].clear();
  const Array<SlotChange> others =
      copy_to_device("scree::erosion::slot_changes", joined(ranks.alltoall(outgoing)));
  parallel_for(
      Space(), "scree::erosion::add_changes", static_cast<int>(others.size()),
      KOKKOS_LAMBDA(int n) { Kokkos::atomic_add(&changes(others(n).slot), others(n).ticks); });
}

SedimentBudget sum_of(const std::vector<SedimentBudget>& budgets) {
  SedimentBudget sum;
  for (const SedimentBudget& budget : budgets) sum += budget;
  return sum;
}

std::unique_ptr<Bed> make_bed(const LayerStacks& stacks, const Settings& settings) {
  if (settings.form == Form::kLayers) return layer_bed(stacks, settings.deposit);
  if (settings.form == Form::kHeightfield) return height_bed(stacks, settings.deposit);
  return voxel_bed(stacks, settings.deposit, settings.form, highest_ground(stacks, settings));
}

}  // namespace

std::int64_t greatest_in(const VolumeChanges& changes, int period) {
  std::int64_t greatest = 0;
  Kokkos::parallel_reduce(
      "scree::erosion::greatest",
      Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>(0, static_cast<int>(changes.size())),
      KOKKOS_LAMBDA(int slot, std::int64_t& most) {
        const std::int64_t size = max(changes(slot), -changes(slot));
        if (size > most && (period == 0 || slot % period + 1 < period)) most = size;
      },
      Kokkos::Max<std::int64_t>(greatest));
  return greatest;
}

double highest_ground(const LayerStacks& stacks, const Settings& settings) {
  const Box box = stacks.bounds();
  const double radius = std::ranges::max(settings.radii);
  // All that the particles bring could pile up as one cone, as high as it is wide.
  const double supply = settings.start.load * settings.law.capacity * volume_of_particle(radius) *
                        static_cast<double>(settings.particles) *
                        static_cast<double>(settings.iterations);
  return box.high.z + max(radius, 0.5 * std::cbrt(supply)) + 6 * stacks.grid().cell;
}

double bytes_needed(const LayerStacks& stacks, const Settings& settings) {
  // Bytes for the changes with their spare capacity, the values, and copies for output.
  constexpr double kForALayer = 80, kForAValue = 28;
  const ColumnGrid& grid = stacks.grid();
  const double budgets = 2.0 * sizeof(SedimentBudget) * static_cast<double>(settings.particles);
  if (settings.form == Form::kLayers)
    return budgets + kForALayer * (stacks.layer_count() + grid.size());
  if (settings.form == Form::kHeightfield) return budgets + kForAValue * grid.size();
  return budgets + kForAValue * voxel_count(grid, highest_ground(stacks, settings));
}

Erosion::Erosion(const LayerStacks& stacks, const landscape::Settings& land, Settings settings,
                 Vec3 gravity, std::uint64_t seed)
    : land_(land),
      settings_(std::move(settings)),
      seed_(seed),
      area_(settings_.start.area),
      velocities_(copy_to_device("scree::erosion::flow", settings_.flow.field.velocities)),
      bed_(make_bed(stacks, settings_)),
      batch_(make_batch(gravity)),
      batch_size_(settings_.particles) {}

ParticleBatch Erosion::make_batch(Vec3 gravity) const {
  const ColumnGrid& grid = bed_->stacks.grid();
  const Start& start = settings_.start;

  Box from = start.box;
  if (from.empty()) from = grid.on_map().bounds();
  if (!start.area.empty()) from = intersection(from, bounds_of(start.area));
  return {.hardness = land_.hardness,
          .deposit = settings_.deposit,
          .skin = max(grid.ticks_in(land_.skin), 1),
          .ceiling = grid.height(landscape::kMaxLevel),
          .law = settings_.law,
          .least_radius = std::ranges::min(settings_.radii),
          .most_radius = std::ranges::max(settings_.radii),
          .life = settings_.life.value_or(kInfinity),
          .gravity = gravity,
          .is_submerged = settings_.is_submerged,
          .flow = settings_.flow.field.view(settings_.flow.velocity, velocities_.data()),
          .gusts = settings_.flow.gusts,
          .shelter_gradient = tan(radians(settings_.flow.shelter)),
          .start = from,
          .starts_on_ground = start.box.empty(),
          .starts_with_flow = !start.velocity,
          .area = area_.view(Side::kDevice),
          .velocity = start.velocity.value_or(Vec3{}),
          .spread = start.spread,
          .load = start.load};
}

// The particles of a batch do not see each other's changes, so too many would heap a spire in every
// pit. The batch's size therefore adapts, as a time step would, and too large a batch is redone.
void Erosion::iterate(const Communicator& ranks) {
  const ColumnGrid& grid = bed_->stacks.grid();
  // The ground should move this many ticks at most. A distance field loses what leaves its band.
  const double wanted = grid.ticks_in(settings_.form == Form::kDistance
                                          ? 0.4 * grid.cell
                                          : max(0.5 * grid.cell, 0.2 * batch_.most_radius));
  for (std::int64_t done = 0; done < settings_.particles;) {
    const std::int64_t count = min(batch_size_, settings_.particles - done);
    run_batch(done, count, ranks);
    const auto move = static_cast<double>(bed_->greatest_move(batch_.changes));
    const double fitting = static_cast<double>(count) * wanted / max(move, 1.0);
    if (count == batch_size_ || move > wanted)
      batch_size_ = static_cast<std::int64_t>(
          clamp(fitting, 1.0, static_cast<double>(min(2 * batch_size_, settings_.particles))));
    if (move > 2 * wanted && count > 1) continue;
    budget_ += sum_of(ranks.allgather(std::vector{sum_of(copy_to_host(batch_.budgets))}));
    bed_->apply(batch_.changes);
    done += count, ++budget_.batches;
  }
  if (settings_.stabilises) bed_->stacks = stabilised(bed_->stacks, land_);
  ++iterations_;
}

void Erosion::run_batch(std::int64_t first, std::int64_t count, const Communicator& ranks) {
  batch_.land = bed_->stacks.view();
  batch_.seed = splitmix64(splitmix64(seed_) + iterations_);
  batch_.first = first + ranks.rank(), batch_.stride = ranks.size();
  batch_.count = static_cast<int>((count + ranks.size() - 1 - ranks.rank()) / ranks.size());
  if (static_cast<int>(batch_.budgets.size()) != batch_.count)
    batch_.budgets = uninitialised_array<SedimentBudget>("scree::erosion::budgets", batch_.count);
  batch_.changes = {};
  ensure_capacity(storage_, "scree::erosion::changes", bed_->slot_count());
  batch_.changes = Kokkos::subview(storage_, std::pair(std::size_t{0}, bed_->slot_count()));
  Kokkos::deep_copy(batch_.changes, 0);
  bed_->erode(batch_);
  add_up(batch_.changes, ranks);
}

void Erosion::save(Snapshot& snapshot) const {
  bed_->stacks.save(snapshot);
  snapshot.add(kIterations, 1, {static_cast<double>(iterations_)});
  snapshot.add(kBatch, 1, {static_cast<double>(batch_size_)});
  snapshot.add_one(kBudget, budget_);
  snapshot.add(kValues,
               {1, static_cast<std::int64_t>(bed_->values.size()), false, [values = bed_->values] {
                  const std::vector<int> whole = copy_to_host(values);
                  return std::vector<double>(whole.begin(), whole.end());
                }});
}

void Erosion::restore(const SavedState& saved) {
  if (saved.rows(kIterations) == 0) return;
  iterations_ = static_cast<std::int64_t>(saved.read_all(kIterations).at(0));
  batch_size_ = static_cast<std::int64_t>(saved.read_all(kBatch).at(0));
  saved.restore_one(kBudget, budget_);
  if (bed_->values.size() == 0) return;
  const std::vector<double> values = saved.read_all(kValues);
  Kokkos::deep_copy(bed_->values, copy_to_device("scree::erosion::values",
                                                 std::vector<int>(values.begin(), values.end())));
}

}  // namespace scree::erosion
