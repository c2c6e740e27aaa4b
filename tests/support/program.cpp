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

pid_t start(Arguments command, const fs::path& working_folder, const fs::path& logs) {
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
  const int fault = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (fault != 0) throw std::system_error(fault, std::generic_category(), command[0]);
  return child;
}

std::optional<int> wait_for(pid_t child, double seconds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (std::chrono::steady_clock::now() > deadline) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

// Gently at first, so that a launcher takes its ranks with it.
void stop(pid_t child) {
  for (const int signal : {SIGTERM, SIGKILL}) {
    kill(child, signal);
    if (wait_for(child, 10)) return;
  }
}

}  // namespace

fs::path source_folder() { return SCREE_SOURCE_FOLDER; }
std::string program_path() { return SCREE_PROGRAM; }
std::string launcher_path() { return SCREE_MPIEXEC; }

Outcome run_command(const Arguments& command, const fs::path& working_folder,
                    double limit_seconds) {
  const TempFolder logs;
  const pid_t child = start(command, working_folder, logs.path());
  const std::optional<int> status = wait_for(child, limit_seconds);
  if (!status) stop(child);
  const std::string out = read_text(logs.path() / "out"), err = read_text(logs.path() / "err");
  if (!status) throw std::runtime_error(command[0] + " did not end in time:\n" + out + err);
  return {*status, out, err};
}

Outcome Trial::scree(Arguments arguments) const {
  arguments.insert(arguments.begin(), program_path());
  return run_command(arguments, folder_.path());
}

Outcome Trial::run(const Arguments& arguments, int ranks) const {
  Arguments all{"run", "case.toml", "-o", "out", "-n", std::to_string(ranks)};
  all.insert(all.end(), arguments.begin(), arguments.end());
  return scree(all);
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
