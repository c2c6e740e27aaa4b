// SIGTERM, SIGINT and SIGUSR1 ask a run to stop with a checkpoint.
#pragma once

#include <csignal>

namespace scree::app {

sigset_t stop_signals();

// From now on the signals only set a flag. A further SIGINT, a second or more after the first, ends
// the process at once.
void catch_stop_signals();
bool stop_signalled();
// From now on the signals end the process again.
void release_stop_signals();

}  // namespace scree::app
