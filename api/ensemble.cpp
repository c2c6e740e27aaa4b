// Shares the runs of a case out among teams of ranks, as they become free.
//
// The work goes in rounds. In a round, each team claims one range of runs after another from a
// shared counter. At its end, runs 0 to n - 1 are done, with no gaps. Their rows can
// therefore be written in order, and a checkpoint needs only their number.
#include <fmt/format.h>

#include <algorithm>

#include "scree/api/case_runner.hpp"
#include "scree/api/stop_flag.hpp"

namespace scree::api {
namespace {

// A team holds its records until the round ends, and the first rank then takes in all their rows.
// These bound the bytes of one team, and of all.
constexpr double kMostBytes = 16e6, kMostBytesInAll = 512e6;
// At a round's end a team waits for up to one range of runs, so a round is many ranges long.
constexpr double kShortestRound = 1;  // s
constexpr double kRangesPerRound = 30;

// Every method is collective over all ranks, unless it says otherwise.
class EnsembleScheduler {
 public:
  EnsembleScheduler(const Context& context, const PreparedCase& prepared,
                    const MpiCommunicator& team, hazard::Ledger& ledger, RecordedRun* recorded)
      : context_(context),
        case_(prepared),
        input_(prepared.input),
        ranks_(context.ranks),
        team_(team),
        ledger_(ledger),
        recorded_(recorded),
        shared_{prepared.loaded.scene, prepared.world, *prepared.release_sampler,
                input_.output.trajectories,
                input_.output.traced_runs.value_or(input_.ensemble.runs)},
        counters_(ranks_, kCounters),
        stop_(ranks_, [this] { return wants_stop(); }),
        first_(std::llround(ranks_.max(recorded ? static_cast<double>(recorded->next_run()) : 0))),
        next_(first_),
        runs_per_range_(shared_.runs_per_range()) {}

  Ending run() {
    for (Stopwatch since_saving;;) {
      // If the shown run is unfinished, it has saved itself, and nothing else counts.
      if (!run_round()) {
        if (failure_) throw Error(*failure_);
        return {};
      }
      const Stopwatch writing;
      write_rows();
      Ending end{.is_finished = next_ >= input_.ensemble.runs};
      const bool ends = end.is_finished || stop_.is_set() || failure_;
      const double interval = input_.checkpoint.wall_time;
      const bool is_due = ranks_.any(interval > 0 && since_saving.seconds() >= interval);
      if (ends || is_due) {
        end.is_saved =
            !end.is_finished || interval > 0 || ranks_.any(recorded_ && recorded_->is_restart());
        sum_up(end.is_saved);
        since_saving = {};
      }
      other_seconds_ += writing.seconds();
      if (!ends) continue;
      repeat_warnings();
      if (const auto& failure = failure_) on_first_team([&] { recorded_->fail(*failure); });
      return end;
    }
  }

 private:
  enum Counter { kNextRun, kClosings, kCounters };

  // Runs that a team has claimed together.
  struct RunRange {
    std::int64_t first = 0;
    std::vector<RunRecord> runs;
    io::TableRows rows;
  };

  // Not collective. It leaves time for the checkpoint, and for the last results, which take less.
  bool wants_stop() const {
    return context_.wants_stop(
        2 * max(saving_seconds_, recorded_ ? recorded_->checkpoint_seconds() : 0));
  }

  void on_first_team(const std::function<void()>& work) const {
    ranks_.fail_together([&] {
      if (recorded_) work();
    });
  }

  // The first team steps the shown run before it joins in. Returns whether that is finished.
  bool run_round() {
    ranges_.clear();
    done_until_ = next_;
    first_undone_ = input_.ensemble.runs;
    bool is_sound = true;
    try {
      if (recorded_ && !is_shown_) {
        const Stopwatch showing;
        is_sound = is_shown_ =
            recorded_->run_to_end([&](double /*seconds*/) { return team_.any(stop_.poll()); });
        other_seconds_ += showing.seconds();
      }
      if (is_sound) run_ranges();
    } catch (const Error& error) {
      // The shown run has failed, or cannot write.
      failure_ = error;
      first_undone_ = -1;
      is_sound = false;
    }
    if (!is_sound) stop_.set();
    stop_.barrier();
    end_round(is_sound);
    return ranks_.any(is_shown_);
  }

  // Collective over the team, as are the next two.
  void run_ranges() {
    const double most_bytes = min(kMostBytes, kMostBytesInAll * team_.size() / ranks_.size());
    const double longest =
        input_.checkpoint.wall_time > 0 ? input_.checkpoint.wall_time : kInfinity;
    const Stopwatch round;
    double bytes = 0;
    for (bool closes = false; const auto first = claim_range(closes);) {
      if (!progress_) progress_.emplace(context_.prints(), "run", input_.ensemble.runs, *first);
      progress_->update(static_cast<double>(*first));
      const Stopwatch running;
      RunRange range{*first, run_range(*first)};
      if (range.runs.empty()) return;
      done_until_ = *first + std::ssize(range.runs);
      range_seconds_ = max(range_seconds_, running.seconds());
      if (team_.rank() > 0) continue;

      for (const RunRecord& run : range.runs) {
        io::add_rows(range.rows, run, shared_.scene,
                     run.run < shared_.traced_runs && input_.output.impacts);
        bytes += static_cast<double>(run.events.size() * sizeof(Event) +
                                     run.flow.cells.size() * sizeof(FlowCell));
      }
      for (const std::string& rows : range.rows) bytes += static_cast<double>(rows.size());
      ranges_.push_back(std::move(range));
      closes =
          bytes > most_bytes ||
          round.seconds() > min(max(kShortestRound, kRangesPerRound * range_seconds_), longest);
    }
  }

  // The first run of the next range, unless any team has closed the round.
  std::optional<std::int64_t> claim_range(bool closes_round) {
    std::int64_t run = input_.ensemble.runs;
    if (team_.rank() == 0) {
      const bool closed =
          counters_.add(kClosings, closes_round ? 1 : 0) > closings_ || closes_round;
      if (!closed && !stop_.poll() && first_undone_ == input_.ensemble.runs)
        run = first_ + counters_.add(kNextRun, runs_per_range_);
    }
    run = static_cast<std::int64_t>(team_.min(static_cast<double>(run)));
    return run < input_.ensemble.runs ? std::optional(run) : std::nullopt;
  }

  // Returns the runs that are done, which are all unless one has failed or been given up.
  std::vector<RunRecord> run_range(std::int64_t first) {
    const Warn warn = [this](const std::string& message) {
      if (team_.rank() == 0 && warnings_++ == 0) first_warning_ = message;
    };
    std::vector<RunRecord> runs;
    const std::int64_t count = min(runs_per_range_, input_.ensemble.runs - first);
    try {
      if (shared_.is_lone()) {
        run_alone(shared_, first, count, warn, runs);
      } else if (auto run = run_scene(
                     shared_, first, team_, [&] { return team_.any(stop_.poll()); }, warn)) {
        runs.push_back(std::move(*run));
      }
    } catch (const Error& error) {
      failure_ = error;
      counters_.add(kClosings, 1);
    }
    if (std::ssize(runs) < count) first_undone_ = first + std::ssize(runs);
    return runs;
  }

  // Agrees on the runs that are done and on the first failure, and drops any run after that.
  void end_round(bool is_sound) {
    const std::int64_t undone = std::llround(ranks_.min(static_cast<double>(first_undone_)));
    const std::int64_t until = std::llround(ranks_.max(static_cast<double>(done_until_)));
    if (!ranks_.any(!is_sound)) next_ = min(undone, until);
    closings_ = counters_.read(kClosings);
    try {
      ranks_.fail_together([&] {
        if (failure_ && first_undone_ == undone) throw Error(*failure_);
      });
      failure_.reset();
    } catch (const Error& error) {
      failure_ = error;
    }
    std::erase_if(ranges_, [&](const RunRange& range) { return range.first >= next_; });
    for (RunRange& range : ranges_) {
      for (const RunRecord& run : std::exchange(range.runs, {})) ledger_.close(run);
    }
  }

  // The first rank writes the round's rows, in the order of the runs.
  void write_rows() {
    struct Piece {
      std::int64_t first_run, table, size;
    };
    std::vector<std::vector<Piece>> pieces(ranks_.size());
    std::vector<std::vector<char>> texts(ranks_.size());
    for (const RunRange& range : std::exchange(ranges_, {})) {
      for (std::int64_t table = 0; const std::string& rows : range.rows) {
        pieces[0].push_back({range.first, table++, std::ssize(rows)});
        texts[0].insert(texts[0].end(), rows.begin(), rows.end());
      }
    }
    pieces = ranks_.alltoall(pieces);
    texts = ranks_.alltoall(texts);
    std::map<std::int64_t, io::TableRows> in_order;
    for (int rank = 0; rank < ranks_.size(); ++rank) {
      const char* text = texts[rank].data();
      for (const auto [first_run, table, size] : pieces[rank]) {
        in_order[first_run][table].assign(text, size);
        text += size;
      }
    }
    on_first_rank(ranks_, [&] {
      for (const auto& [first_run, rows] : in_order) recorded_->append(rows);
    });
  }

  // Brings the cost and the ledgers to the first team, which may then write a checkpoint.
  void sum_up(bool saves) {
    progress_.reset();
    const double peak = ranks_.sum(peak_memory()), most = ranks_.max(peak_memory());
    if (recorded_)
      recorded_->account({ranks_.size(), clock_.seconds() - other_seconds_, peak, most});
    merge_ledgers();
    if (!saves) return;
    const Stopwatch saving;
    on_first_team([&] { recorded_->write_checkpoint(); });
    saving_seconds_ = saving.seconds();
  }

  // A binomial-tree reduction. It sends a part at a time, so that no message is large.
  void merge_ledgers() {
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

  void repeat_warnings() const {
    const double count = ranks_.sum(static_cast<double>(warnings_));
    if (count == 0) return;
    const auto speaker =
        static_cast<int>(ranks_.min(warnings_ > 0 ? ranks_.rank() : ranks_.size()));
    context_.warn(case_.named(fmt::format("the further runs gave {} warnings, such as: {}", count,
                                          ranks_.broadcast(first_warning_, speaker))));
  }

  const Context& context_;
  const PreparedCase& case_;
  const io::Case& input_;
  const MpiCommunicator &ranks_, &team_;
  hazard::Ledger& ledger_;
  RecordedRun* recorded_;  // open on the first team, and null on the others
  EnsembleContext shared_;
  SharedCounters counters_;
  StopFlag stop_;
  std::int64_t first_, next_;  // the first run that was not done at the start, and that is not now
  std::int64_t runs_per_range_;
  bool is_shown_ = false;  // on the first team, once the shown run is finished

  std::int64_t closings_ = 0;     // before this round
  std::vector<RunRange> ranges_;  // of this round, on a team's first rank
  std::int64_t done_until_ = 0, first_undone_ = 0;
  std::optional<Error> failure_;  // of the first run that failed; all before it are done

  Stopwatch clock_;
  double other_seconds_ = 0;   // spent on the shown run and on writing
  double range_seconds_ = 0;   // of the longest range
  double saving_seconds_ = 0;  // of the last checkpoint
  std::optional<Progress> progress_;
  std::int64_t warnings_ = 0;
  std::string first_warning_;
};

}  // namespace

Ending CaseRunner::run_ensemble() {
  return EnsembleScheduler(context_, *case_, *team_, ledger_, recorded_.get()).run();
}

}  // namespace scree::api
