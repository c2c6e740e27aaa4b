#include "scree/io/catalyst/catalyst.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "scree/io/catalyst/guards.hpp"
#include "scree/io/catalyst/meshes.hpp"
#include "scree/io/catalyst/plugin.hpp"
#include "scree/io/write/channels.hpp"
#include "scree/io/write/text_file.hpp"

namespace scree::io {
namespace {

namespace fs = std::filesystem;

void check_readable(const fs::path& script) {
  std::error_code ignored;
  const bool folder = fs::is_directory(script, ignored);
  if (!folder && std::ifstream(script)) return;
  const char* cause = std::strerror(folder ? EISDIR : errno);
  throw bad_input(
      fmt::format("{}: cannot read this script ({}). Correct catalyst.scripts, whose "
                  "paths start at the case file.",
                  script.string(), cause));
}

// The plug-in knows nothing of Scree's errors.
void as_bad_input(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    throw bad_input(error.what());
  }
}

// On one line, and without a full stop.
std::string as_clause(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  text.erase(text.find_last_not_of(". ") + 1);
  return text;
}

}  // namespace

void check_catalyst(const CatalystSettings& settings) {
  for (const fs::path& script : settings.scripts) check_readable(script);
  if (!settings.scripts.empty()) insitu::find_plugin();
}

Catalyst::Catalyst(const CatalystSettings& settings, const fs::path& results_folder,
                   const MpiCommunicator& ranks, Warn warn)
    : scripts_(settings.scripts),
      folder_(fs::absolute(results_folder) / "catalyst"),
      ranks_(ranks),
      warn_(std::move(warn)) {
  if (scripts_.empty()) return;
  const insitu::SignalGuard signals;
  ranks_.fail_together([&] {
    check_catalyst(settings);
    adaptor_ = insitu::load_plugin(insitu::find_plugin());
    for (const fs::path& script : scripts_) {
      as_bad_input([&] { adaptor_->add(fs::absolute(script).lexically_normal()); });
    }
  });
  ranks_.fail_together(
      [&] { as_bad_input([&] { adaptor_->start(ranks_.communicator(), channel_names()); }); });
}

Catalyst::~Catalyst() { finish(); }

void Catalyst::show(const Scene& scene, const Simulation& simulation, std::int64_t call) {
  run(first_call_ + call, simulation.time(), [&](const std::string& channel) {
    return insitu::channel_mesh(channel, scene, simulation, ranks_);
  });
}

void Catalyst::show_terrain(const FieldSet& terrain, std::int64_t call) {
  run(call, static_cast<double>(call),
      [&](const std::string& channel) { return insitu::channel_mesh(channel, terrain); });
}

void Catalyst::run(std::int64_t call, double time, const insitu::MeshSource& mesh) {
  if (!adaptor_) return;
  const insitu::SignalGuard signals;
  const insitu::WorkingFolderGuard working_folder;
  on_first_rank(ranks_, [&] {
    make_folder(folder_);
    if (!files_) files_.emplace(folder_);
  });
  ranks_.fail_together([&] {
    std::error_code fault;
    fs::current_path(folder_, fault);
    if (fault) throw write_failure(folder_, fault.message());
  });
  shown_ = true;
  next_call_ = call + 1;
  report(adaptor_->execute(call, time, mesh), fmt::format("at {:.6g} s", time));
  on_first_rank(ranks_, [&] { files_->look_now_and_then(); });
}

void Catalyst::finish() {
  if (!adaptor_) return;
  const insitu::SignalGuard signals;
  const insitu::WorkingFolderGuard working_folder;
  if (shown_) {
    std::error_code ignored;
    fs::current_path(folder_, ignored);
    report(adaptor_->finish(), "at the end");
    try {
      if (files_) files_->look();
    } catch (const Error& error) {
      warn_(error.what());
    }
  }
  adaptor_.reset();
}

// For each script, the message of the lowest rank that has one is reported.
void Catalyst::report(const std::vector<insitu::ScriptFailure>& failures, const std::string& when) {
  for (std::size_t i = 0; i < scripts_.size(); ++i) {
    const auto& [message, stopped] = failures[i];
    const int speaker =
        static_cast<int>(ranks_.min(message.empty() ? ranks_.size() : ranks_.rank()));
    if (speaker == ranks_.size()) continue;
    // A script that goes on is likely to go wrong again at every call.
    if (!stopped && !gone_wrong_.insert(i).second) continue;
    const bool everywhere = !ranks_.any(message.empty());
    failures_.push_back(fmt::format(
        "{}: {} {}{}: {}. {}", scripts_[i].string(), stopped ? "failed" : "went wrong", when,
        everywhere ? "" : fmt::format(" on rank {}", speaker),
        as_clause(ranks_.broadcast(message, speaker)),
        stopped ? "The run goes on without this script." : "The run and the script go on."));
    warn_(failures_.back());
  }
}

}  // namespace scree::io
