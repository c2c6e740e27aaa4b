// Shares a study's trials out among teams of ranks, as they become free.
#pragma once

#include "scree/api/stop_flag.hpp"
#include "scree/postproc/study/journal.hpp"
#include "scree/postproc/study/plan.hpp"

namespace scree::api {

// Every method is collective.
class SampleScheduler {
 public:
  // Thrown on all the ranks. The journal has every trial that was done.
  struct Stopped {};

  // The plan and the ranks outlive it. `wants_stop` speaks for this rank.
  SampleScheduler(const study::Plan& plan, const std::filesystem::path& journal,
                  const MpiCommunicator& ranks, std::function<bool()> wants_stop);

  // Runs only what the journal lacks.
  std::vector<study::Sample> sample(const study::Design& points);
  std::int64_t reused() const { return reused_; }

 private:
  std::vector<study::Trial> lacking(const study::Design& points);
  void run(std::span<const study::Trial> trials);

  const study::Plan& plan_;
  const MpiCommunicator& ranks_;
  std::unique_ptr<MpiCommunicator> team_;
  study::Journal journal_;
  StopFlag stop_;
  std::int64_t reused_ = 0;  // trials
};

}  // namespace scree::api
