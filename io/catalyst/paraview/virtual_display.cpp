#include "scree/io/catalyst/paraview/virtual_display.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace scree::io::insitu {
namespace {

constexpr int kStartMilliseconds = 60'000;

std::string path_of(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

// An Xauthority file with a secret for any display, which keeps the machine's other users out.
int make_authority() {
  const auto field = [](const std::string& bytes) {
    return std::string{'\0', static_cast<char>(bytes.size())} + bytes;
  };
  std::random_device random;
  std::string secret(16, '\0');
  for (char& byte : secret) byte = static_cast<char>(random());
  const std::string any_family = "\xff\xff";
  const std::string entry =
      any_family + field("") + field("") + field("MIT-MAGIC-COOKIE-1") + field(secret);

  const int file = memfd_create("scree-xauthority", MFD_CLOEXEC);
  if (write(file, entry.data(), entry.size()) == std::ssize(entry)) return file;
  close(file);
  throw std::runtime_error("no key could be made for Xvfb");
}

// In the child of a fork, where nothing may allocate.
[[noreturn]] void become_server(char* const* command, pid_t parent, int authority, int announce) {
  // Blocked, not ignored: Xvfb sets its own handlers, and a batch system signals every process.
  sigset_t stop_requests;
  sigemptyset(&stop_requests);
  for (const int request : {SIGINT, SIGTERM, SIGUSR1}) sigaddset(&stop_requests, request);
  sigprocmask(SIG_SETMASK, &stop_requests, nullptr);
  // An X server that finds this one ignored sends it to its parent.
  std::signal(SIGUSR1, SIG_DFL);
  setsid();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);

  const int nowhere = open("/dev/null", O_RDWR);
  if (nowhere < 0) _exit(EXIT_FAILURE);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
  for (const int inherited : {authority, announce}) fcntl(inherited, F_SETFD, 0);
  execvp(command[0], command);
  _exit(EXIT_FAILURE);
}

// Empty if the server ends or stays silent.
std::string announced_number(int pipe) {
  std::string number;
  pollfd waiting{.fd = pipe, .events = POLLIN};
  char next = 0;
  while (TEMP_FAILURE_RETRY(poll(&waiting, 1, kStartMilliseconds)) == 1 &&
         read(pipe, &next, 1) == 1) {
    if (next == '\n') return number;
    number += next;
  }
  return "";
}

}  // namespace

VirtualDisplay::VirtualDisplay() : authority_(make_authority()) {
  int ends[2] = {-1, -1};
  const bool piped = pipe2(ends, O_CLOEXEC) == 0;
  const auto [listen, announce] = ends;
  // It picks a free display itself, and listens only on an abstract socket, which leaves no file.
  // ParaView draws off the screen, so the screen's size does not limit a picture's.
  std::vector<std::string> words{"Xvfb",      "-displayfd",        std::to_string(announce),
                                 "-auth",     path_of(authority_), "-nolisten",
                                 "tcp",       "-nolisten",         "unix",
                                 "-noreset",  "-screen",           "0",
                                 "640x480x24"};
  std::vector<char*> command(words.size() + 1, nullptr);
  std::ranges::transform(words, command.begin(), [](std::string& word) { return word.data(); });

  const pid_t parent = getpid();
  if (piped) server_ = fork();
  if (server_ == 0) become_server(command.data(), parent, authority_, announce);
  close(announce);
  const std::string number = server_ > 0 ? announced_number(listen) : "";
  close(listen);
  if (number.empty()) {
    stop();
    throw std::runtime_error("Xvfb is not on the path or did not start");
  }
  setenv("DISPLAY", (":" + number).c_str(), 1);
  setenv("XAUTHORITY", path_of(authority_).c_str(), 1);
}

VirtualDisplay::~VirtualDisplay() { stop(); }

void VirtualDisplay::stop() const {
  if (server_ > 0) {
    kill(server_, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(server_, nullptr, 0));
  }
  close(authority_);
}

}  // namespace scree::io::insitu
