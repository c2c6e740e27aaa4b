#include "scree/api/supervise.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "scree/api/console.hpp"
#include "scree/api/stop_signals.hpp"

namespace scree::api {
namespace {

std::string cannot_start(const std::string& program) {
  return fmt::format("cannot start {} ({}). Use -n 1, or run scree under your own mpirun.", program,
                     std::strerror(errno));
}

[[noreturn]] void exec_child(std::vector<std::string>& command, int input) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(input, STDIN_FILENO);
  std::vector<char*> words(command.size() + 1, nullptr);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  execvp(words[0], words.data());
  print_error(cannot_start(command[0]));
  _exit(static_cast<int>(Failure::kBadInput));
}

}  // namespace

int supervise(std::vector<std::string> command) {
  // The child keeps them blocked. Here they arrive only while this process waits for them.
  sigset_t blocked = stop_signals(), unblocked;
  sigaddset(&blocked, SIGCHLD);
  sigprocmask(SIG_BLOCK, &blocked, &unblocked);
  sigdelset(&unblocked, SIGCHLD);
  std::signal(SIGCHLD, [](int) {});

  int pipe[2] = {};
  const pid_t child = pipe2(pipe, O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) throw bad_input(cannot_start(command[0]));
  if (child == 0) {
    sigset_t only_stops = stop_signals();
    sigprocmask(SIG_SETMASK, &only_stops, nullptr);
    exec_child(command, pipe[0]);
  }

  int status = 0;
  for (bool relayed = false; waitpid(child, &status, WNOHANG) == 0; sigsuspend(&unblocked)) {
    if (stop_signalled() && !relayed) relayed = write(pipe[1], "\n", 1) == 1;
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace scree::api
