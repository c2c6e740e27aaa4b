#include "scree/tests/support/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

namespace scree::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLitterVariables[] = {"OMPI_MCA_orte_top_session_dir",
                                            "PRTE_MCA_prte_tmpdir_base",
                                            "OMPI_MCA_btl_vader_backing_directory"};

pid_t spawn(Arguments command, const fs::path& working_folder, const fs::path& logs) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, working_folder.c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  for (const auto& [stream, name] : {std::pair(STDOUT_FILENO, "out"), {STDERR_FILENO, "err"}}) {
    posix_spawn_file_actions_addopen(&actions, stream, (logs / name).c_str(), O_WRONLY | O_CREAT,
                                     0600);
  }
  std::vector<char*> words(command.size() + 1, nullptr);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int fault = posix_spawnp(&child, words[0], &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (fault != 0) throw std::system_error(fault, std::generic_category(), command[0]);
  return child;
}

}  // namespace

fs::path source_folder() { return SCREE_SOURCE_FOLDER; }
std::string program_path() { return SCREE_PROGRAM; }
std::string python_path() { return SCREE_PYTHON; }
std::string launcher_path() { return SCREE_MPIEXEC; }

Arguments launcher_command(const Arguments& variables) {
  Arguments words{"env",
                  "OMPI_ALLOW_RUN_AS_ROOT=1",
                  "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
                  "OMPI_MCA_rmaps_base_oversubscribe=1",
                  "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe",
                  "OMPI_MCA_hwloc_base_binding_policy=none",
                  "PRTE_MCA_hwloc_default_binding_policy=none"};
  words.insert(words.end(), variables.begin(), variables.end());
  words.push_back(launcher_path());
  return words;
}

Process::Process(const Arguments& command, const fs::path& working_folder)
    : id_(spawn(command, working_folder, logs_.path())) {}

Process::~Process() {
  if (has_ended()) return;
  signal_group(SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::signal(int number) const { kill(id_, number); }
void Process::signal_group(int number) const { kill(-id_, number); }

bool Process::has_ended() {
  if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) != 0) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return status_.has_value();
}

bool Process::wait_until(const std::function<bool()>& condition, double limit_seconds) {
  const auto deadline = std::chrono::steady_clock::now() +
                        std::chrono::duration<double>(SCREE_PATIENCE * limit_seconds);
  while (!has_ended()) {
    if (condition()) return true;
    if (std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error("a command took too long:\n" + read_text(logs_.path() / "out") +
                               read_text(logs_.path() / "err"));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return false;
}

Outcome Process::finish(double limit_seconds) {
  wait_until([] { return false; }, limit_seconds);
  return {*status_, read_text(logs_.path() / "out"), read_text(logs_.path() / "err")};
}

Outcome run_command(const Arguments& command, const fs::path& working_folder,
                    double limit_seconds) {
  return Process(command, working_folder).finish(limit_seconds);
}

MpiLitter::MpiLitter() {
  for (const char* variable : kLitterVariables) setenv(variable, folder_.path().c_str(), 1);
}

MpiLitter::~MpiLitter() {
  for (const char* variable : kLitterVariables) unsetenv(variable);
}

Outcome Trial::scree(Arguments arguments) const {
  arguments.insert(arguments.begin(), program_path());
  return run_command(arguments, folder_.path());
}

Process Trial::start(const Arguments& arguments, int ranks) const {
  Arguments all{program_path(), "run", "case.toml", "-o", "out", "-n", std::to_string(ranks)};
  all.insert(all.end(), arguments.begin(), arguments.end());
  return {all, folder_.path()};
}

Outcome Trial::run(const Arguments& arguments, int ranks) const {
  return start(arguments, ranks).finish();
}

Results Trial::complete(const Arguments& settings, int ranks) const {
  Arguments arguments{"--overwrite"};
  for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
  const Outcome outcome = run(arguments, ranks);
  if (outcome.status != 0) {
    throw std::runtime_error("exit status " + std::to_string(outcome.status) + ": " + outcome.err);
  }
  return results();
}

}  // namespace scree::test
