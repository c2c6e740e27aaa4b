// Shares the runs of a case out among teams of ranks, as they become free.
//
// The work goes in rounds. In a round, each team takes the next few runs again and again. At its
// end the runs that are done are the first so many, so their rows can be written in order, and a
// checkpoint needs only their number.
#pragma once

#include "scree/api/prepared_case.hpp"
#include "scree/api/stop_flag.hpp"
#include "scree/io/write/tables.hpp"
#include "scree/postproc/hazard/ledger.hpp"

namespace scree::api {

// Every method is collective over all the ranks, unless it says otherwise.
class EnsembleScheduler {
 public:
  struct Hooks {
    std::function<bool()> wants_stop;                  // this rank
    std::function<void(std::int64_t begun)> progress;  // between runs
  };

  // The arguments outlive it. Runs before `next` are done.
  EnsembleScheduler(const PreparedCase& prepared, const MpiCommunicator& ranks,
                    const MpiCommunicator& team, hazard::Ledger& ledger, std::int64_t next,
                    Hooks hooks);

  // The first team does `lead` before it joins in. If that returns false, nothing counts.
  void run_round(const std::function<bool()>& lead);
  // Passes the round's rows to `write`, in order, on the first rank.
  void gather_rows(const std::function<void(const io::TableRows&)>& write);
  // Adds all ledgers to the first rank's.
  void merge_ledgers();
  // On the first rank: tells of what the runs have warned of.
  void repeat_warnings(const Warn& warn) const;

  std::int64_t next() const { return next_; }
  bool is_stopped() const { return stop_.is_set(); }
  // Of the first run that failed. All before it are done.
  const std::optional<Error>& failure() const { return failure_; }

  // Not collective. Has any rank asked to stop?
  bool is_stop_requested() { return stop_.poll(); }

 private:
  enum Counter { kNextRun, kClosings, kCounters };

  // Runs that a team took together.
  struct Batch {
    std::int64_t first = 0;
    std::vector<RunRecord> runs;
    io::TableRows rows;
  };

  void run_batches();
  std::optional<std::int64_t> claim_batch(bool closes_round);
  std::vector<RunRecord> run_batch(std::int64_t first);
  void end_round(bool lead_is_done);

  const io::Case& input_;
  const MpiCommunicator &ranks_, &team_;
  hazard::Ledger& ledger_;
  Hooks hooks_;
  EnsembleContext context_;
  SharedCounters counters_;
  StopFlag stop_;
  std::int64_t first_, next_, batch_size_;

  std::int64_t closings_ = 0;   // before this round
  std::vector<Batch> batches_;  // of this round, on a team's first rank
  std::int64_t done_until_ = 0, first_undone_ = 0;
  std::optional<Error> failure_;

  double batch_seconds_ = 0;  // the longest
  std::int64_t warnings_ = 0;
  std::string first_warning_;
};

}  // namespace scree::api
