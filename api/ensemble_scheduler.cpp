#include "scree/api/ensemble_scheduler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace scree::api {
namespace {

// A team holds a round's records until its end. This is their bound, and a share of what the first
// rank must take in.
constexpr double kMostBytes = 16e6, kMostBytesInAll = 512e6;
// At a round's end a team waits for up to a lot, so a round is many lots long.
constexpr double kShortestRound = 1;  // s
constexpr double kBatchesPerRound = 30;

// Lots travel as their first run, the sizes of their tables, and then the text.
struct BatchHeader {
  std::int64_t first;
  std::array<std::size_t, io::kRunTables> sizes;
};

}  // namespace

EnsembleScheduler::EnsembleScheduler(const PreparedCase& prepared, const MpiCommunicator& ranks,
                                     const MpiCommunicator& team, hazard::Ledger& ledger,
                                     std::int64_t next, Hooks hooks)
    : input_(prepared.input),
      ranks_(ranks),
      team_(team),
      ledger_(ledger),
      hooks_(std::move(hooks)),
      context_{prepared.model.scene, prepared.world, *prepared.release_sampler,
               input_.output.trajectories,
               input_.output.traced_runs.value_or(input_.ensemble.runs)},
      counters_(ranks, kCounters),
      stop_(ranks, hooks_.wants_stop),
      first_(next),
      next_(next),
      batch_size_(context_.batch_size()) {}

void EnsembleScheduler::run_round(const std::function<bool()>& lead) {
  batches_.clear();
  done_until_ = next_;
  first_undone_ = input_.ensemble.runs;
  bool lead_is_done = true;
  try {
    if (lead && ranks_.rank() < team_.size()) lead_is_done = lead();
    if (lead_is_done) run_batches();
  } catch (const Error& error) {
    // The shown run has failed, or cannot write.
    failure_ = error;
    first_undone_ = -1;
    lead_is_done = false;
  }
  if (!lead_is_done) stop_.set();
  stop_.barrier();
  end_round(lead_is_done);
}

void EnsembleScheduler::run_batches() {
  const double most_bytes = min(kMostBytes, kMostBytesInAll * team_.size() / ranks_.size());
  const double patience = input_.checkpoint.wall_time > 0 ? input_.checkpoint.wall_time : kInfinity;
  const Stopwatch round;
  double bytes = 0;
  for (bool closes = false; const auto first = claim_batch(closes);) {
    hooks_.progress(*first);
    const Stopwatch running;
    Batch batch{*first, run_batch(*first)};
    if (batch.runs.empty()) return;
    done_until_ = *first + std::ssize(batch.runs);
    batch_seconds_ = max(batch_seconds_, running.seconds());
    if (team_.rank() > 0) continue;

    for (const RunRecord& run : batch.runs) {
      io::add_rows(batch.rows, run, context_.scene,
                   run.run < context_.traced_runs && input_.output.impacts);
      bytes += static_cast<double>(run.events.size() * sizeof(Event));
    }
    for (const std::string& rows : batch.rows) bytes += static_cast<double>(rows.size());
    batches_.push_back(std::move(batch));
    closes =
        bytes > most_bytes ||
        round.seconds() > min(max(kShortestRound, kBatchesPerRound * batch_seconds_), patience);
  }
}

std::optional<std::int64_t> EnsembleScheduler::claim_batch(bool closes_round) {
  std::int64_t ticket = input_.ensemble.runs;
  if (team_.rank() == 0) {
    const bool closed = counters_.add(kClosings, closes_round ? 1 : 0) > closings_ || closes_round;
    if (!closed && !is_stop_requested() && first_undone_ == input_.ensemble.runs)
      ticket = first_ + counters_.add(kNextRun, batch_size_);
  }
  ticket = static_cast<std::int64_t>(team_.min(static_cast<double>(ticket)));
  return ticket < input_.ensemble.runs ? std::optional(ticket) : std::nullopt;
}

// Those that were done: all, unless one failed or was given up.
std::vector<RunRecord> EnsembleScheduler::run_batch(std::int64_t first) {
  const Warn warn = [this](const std::string& message) {
    if (team_.rank() == 0 && warnings_++ == 0) first_warning_ = message;
  };
  std::vector<RunRecord> runs;
  const std::int64_t count = min(batch_size_, input_.ensemble.runs - first);
  try {
    if (context_.is_lone()) {
      run_alone(context_, first, count, warn, runs);
    } else if (auto run = run_scene(
                   context_, first, team_, [&] { return team_.any(is_stop_requested()); }, warn)) {
      runs.push_back(std::move(*run));
    }
  } catch (const Error& error) {
    failure_ = error;
    counters_.add(kClosings, 1);
  }
  if (std::ssize(runs) < count) first_undone_ = first + std::ssize(runs);
  return runs;
}

void EnsembleScheduler::end_round(bool lead_is_done) {
  const auto whole = [](double value) { return static_cast<std::int64_t>(value); };
  const std::int64_t undone = whole(ranks_.min(static_cast<double>(first_undone_)));
  const std::int64_t until = whole(ranks_.max(static_cast<double>(done_until_)));
  if (!ranks_.any(!lead_is_done)) next_ = min(undone, until);
  closings_ = counters_.read(kClosings);
  try {
    ranks_.fail_together([&] {
      if (failure_ && first_undone_ == undone) throw Error(*failure_);
    });
    failure_.reset();
  } catch (const Error& error) {
    failure_ = error;
  }
  std::erase_if(batches_, [&](const Batch& batch) { return batch.first >= next_; });
  for (Batch& batch : batches_) {
    for (const RunRecord& run : std::exchange(batch.runs, {})) ledger_.close(run);
  }
}

void EnsembleScheduler::gather_rows(const std::function<void(const io::TableRows&)>& write) {
  std::vector<std::vector<char>> outgoing(ranks_.size());
  std::vector<char>& bytes = outgoing[0];
  for (const Batch& batch : std::exchange(batches_, {})) {
    BatchHeader header{batch.first};
    std::ranges::transform(batch.rows, header.sizes.begin(), &std::string::size);
    const auto* start = reinterpret_cast<const char*>(&header);
    bytes.insert(bytes.end(), start, start + sizeof header);
    for (const std::string& rows : batch.rows) bytes.insert(bytes.end(), rows.begin(), rows.end());
  }
  std::map<std::int64_t, io::TableRows> in_order;
  for (const std::vector<char>& incoming : ranks_.alltoall(outgoing)) {
    for (std::size_t at = 0; at < incoming.size();) {
      BatchHeader header{};
      std::memcpy(&header, &incoming[at], sizeof header);
      at += sizeof header;
      for (int table = 0; table < io::kRunTables; at += header.sizes[table++])
        in_order[header.first][table].assign(incoming.data() + at, header.sizes[table]);
    }
  }
  on_first_rank(ranks_, [&] {
    for (const auto& [first, rows] : in_order) write(rows);
  });
}

// In pairs, and a part at a time, so that no message is large.
void EnsembleScheduler::merge_ledgers() {
  constexpr std::size_t kCellsAtOnce = 100'000;
  for (int stride = 1; stride < ranks_.size(); stride *= 2) {
    const bool gives = ranks_.rank() % (2 * stride) == stride;
    do {
      std::vector<std::vector<double>> outgoing(ranks_.size());
      if (gives) outgoing[ranks_.rank() - stride] = ledger_.hand_over(kCellsAtOnce);
      for (const std::vector<double>& packed : ranks_.alltoall(outgoing)) {
        if (!packed.empty()) ledger_.merge(packed);
      }
    } while (ranks_.any(gives && !ledger_.cells().empty()));
  }
}

void EnsembleScheduler::repeat_warnings(const Warn& warn) const {
  const double count = ranks_.sum(static_cast<double>(warnings_));
  if (count == 0) return;
  const auto speaker = static_cast<int>(ranks_.min(warnings_ > 0 ? ranks_.rank() : ranks_.size()));
  warn(fmt::format("the further runs gave {} warnings, such as: {}", count,
                   ranks_.broadcast(first_warning_, speaker)));
}

}  // namespace scree::api
