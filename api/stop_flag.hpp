// Spreads one rank's wish to stop among ranks that each work on something else.
#pragma once

#include "scree/api/console.hpp"
#include "scree/solver/parallel/shared_counters.hpp"

namespace scree::api {

class StopFlag {
 public:
  // Collective, as is the destructor. `wants_stop` speaks for this rank.
  StopFlag(const MpiCommunicator& ranks, std::function<bool()> wants_stop);

  // Has any rank asked to stop?
  bool poll();
  void set();
  // Collective. Waits for all the ranks, which then agree on `is_set`.
  void barrier();
  bool is_set() const { return is_set_; }

 private:
  enum Counter { kStops, kArrivals, kCounters };

  const MpiCommunicator& ranks_;
  std::function<bool()> wants_stop_;
  SharedCounters counters_;
  Stopwatch since_poll_;
  std::int64_t barriers_ = 0;
  bool is_set_ = false;
};

}  // namespace scree::api
