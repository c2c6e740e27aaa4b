// Takes an experiment's measures over the runs of one sample.
#pragma once

#include "scree/postproc/study/trial.hpp"

namespace scree::study {

class Gauge {
 public:
  // The arguments outlive it.
  Gauge(std::span<const Measure> measures, const Scene& scene, const World& world);

  bool needs_paths() const;
  // Whether it must look at the runs after each step.
  bool needs_states() const;
  // Collective over the ranks of a run.
  void look(const Simulation& simulation, const Communicator& ranks, bool is_last);
  // On one of them.
  void add(const RunRecord& run);
  // Collective over all that have added runs. Whole on the first rank only, and the same however
  // the runs were shared out.
  Finding finding(const Communicator& team);

 private:
  // Of a quantity, which several measures may share.
  struct Series {
    const Quantity* quantity;
    Values values;
  };

  std::span<const Measure> measures_;
  const World& world_;
  hazard::Ledger ledger_;
  std::map<std::string, Series> series_;
};

}  // namespace scree::study
