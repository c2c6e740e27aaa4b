#include "scree/postproc/study/gauge.hpp"

namespace scree::study {
namespace {

std::vector<Values> on_first(Values own, const Communicator& team) {
  std::vector<Values> outgoing(team.size());
  outgoing[0] = std::move(own);
  return team.alltoall(outgoing);
}

}  // namespace

Gauge::Gauge(std::span<const Measure> measures, const Scene& scene, const World& world)
    : measures_(measures), world_(world), ledger_(scene, world) {
  for (const Measure& measure : measures) {
    if (!measure.quantity.share) series_[measure.quantity.name] = {&measure.quantity};
  }
}

bool Gauge::needs_paths() const {
  return std::ranges::any_of(measures_, &Quantity::needs_paths, &Measure::quantity);
}

bool Gauge::needs_states() const {
  return std::ranges::any_of(measures_,
                             [](const Measure& each) { return each.quantity.of_state != nullptr; });
}

void Gauge::look(const Simulation& simulation, const Communicator& ranks, bool is_last) {
  for (auto& [name, series] : series_) {
    if (const auto& read = series.quantity->of_state)
      read({ledger_.scene(), world_, simulation, ranks, is_last}, series.values);
  }
}

void Gauge::add(const RunRecord& run) {
  ledger_.close(run);
  for (auto& [name, series] : series_) {
    if (const auto& read = series.quantity->of_run) read(ledger_.scene(), run, series.values);
  }
}

Finding Gauge::finding(const Communicator& team) {
  for (const Values& packed : on_first(team.rank() > 0 ? ledger_.packed() : Values(), team)) {
    if (!packed.empty()) ledger_.merge(packed);
  }
  for (auto& [name, series] : series_) {
    series.values = joined(on_first(std::move(series.values), team));
    std::erase_if(series.values, [](double value) { return !std::isfinite(value); });
    std::ranges::sort(series.values);
  }
  const RunTotals& totals = ledger_.sums().totals;
  Finding found{{}, totals.released(), totals.exited, totals.moving};
  for (const Measure& measure : measures_) {
    const Quantity& quantity = measure.quantity;
    const Estimate value = quantity.share
                               ? quantity.share(ledger_)
                               : estimate(measure.statistic, series_[quantity.name].values);
    found.values.push_back(measure.has_interval() ? value : Estimate{value.value});
  }
  return found;
}

}  // namespace scree::study
