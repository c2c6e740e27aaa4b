#include "scree/api/sample_scheduler.hpp"

#include <unordered_set>

#include "scree/api/launch.hpp"
#include "scree/api/study_sample.hpp"

namespace scree::api {

SampleScheduler::SampleScheduler(const study::Plan& plan, const std::filesystem::path& journal,
                                 const MpiCommunicator& ranks, std::function<bool()> wants_stop)
    : plan_(plan),
      ranks_(ranks),
      team_(ranks.team(static_cast<int>(plan.study.ranks_per_sample))),
      journal_(journal, ranks),
      stop_(ranks, std::move(wants_stop)) {}

std::vector<study::Sample> SampleScheduler::sample(const study::Design& points) {
  run(lacking(points));
  if (stop_.is_set()) throw Stopped();
  journal_.share();
  std::vector<study::Sample> samples;
  for (const study::Point& point : points) {
    samples.push_back({point, std::vector<study::Finding>(plan_.experiments.size())});
    for (const study::Trial& trial : plan_.trials_at(point))
      samples.back().findings[trial.experiment] = *journal_.find(trial);
  }
  return samples;
}

// Each once, since Morris's paths and listed values repeat.
std::vector<study::Trial> SampleScheduler::lacking(const study::Design& points) {
  std::vector<study::Trial> trials;
  std::unordered_set<std::string> keys;
  for (const study::Point& point : points) {
    for (study::Trial& trial : plan_.trials_at(point)) {
      if (journal_.find(trial) != nullptr) {
        ++reused_;
      } else if (keys.insert(study::Journal::key_of(trial)).second) {
        trials.push_back(std::move(trial));
      }
    }
  }
  return trials;
}

void SampleScheduler::run(std::span<const study::Trial> trials) {
  SharedCounters tickets(ranks_, 1);
  const std::int64_t count = std::ssize(trials);
  std::optional<Progress> progress;
  if (ranks_.rank() == 0)
    progress.emplace(Progress::Runs{count, 0, "sample"}, output_is_terminal());
  const int teams_on_node = max(ranks_.size_on_node() / team_->size(), 1);
  std::optional<Error> failure;
  for (;;) {
    const bool draws = team_->rank() == 0 && !stop_.poll();
    const auto ticket = static_cast<std::int64_t>(
        team_->min(static_cast<double>(draws ? tickets.add(0, 1) : count)));
    if (ticket >= count) break;
    if (progress && ticket > 0) progress->update(static_cast<double>(ticket), ticket);
    const auto finding =
        run_trial(plan_, trials[ticket], *team_, teams_on_node, [this] { return stop_.poll(); });
    try {
      if (finding && team_->rank() == 0) journal_.add(trials[ticket], *finding);
    } catch (const Error& error) {
      failure = error;
      stop_.set();
    }
  }
  stop_.barrier();
  ranks_.fail_together([&] {
    if (failure) throw Error(*failure);
  });
}

}  // namespace scree::api
