#include "scree/solver/parallel/shared_counters.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

#include "scree/solver/core/errors.hpp"

namespace scree {

class SharedCounters::Store {
 public:
  virtual ~Store() = default;
  virtual std::int64_t add(int counter, std::int64_t amount) = 0;
};

namespace {

// The others send their requests to a thread of the first rank, which answers while that rank
// computes. One-sided atomics would not do between nodes: Debian's Open MPI has none over TCP, and
// without help from the network card they wait until their target calls MPI.
class ServedStore final : public SharedCounters::Store {
 public:
  ServedStore(const MpiCommunicator& ranks, int count)
      : ranks_(ranks.communicator()), values_(count) {
    if (ranks_.rank() == 0 && ranks_.size() > 1) server_ = std::thread([this] { serve(); });
  }
  ~ServedStore() override {
    MPI_Barrier(ranks_.communicator());
    is_over_ = true;
    if (server_.joinable()) server_.join();
  }
  ServedStore(const ServedStore&) = delete;
  ServedStore& operator=(const ServedStore&) = delete;

  std::int64_t add(int counter, std::int64_t amount) override {
    if (ranks_.rank() == 0) return values_[counter].fetch_add(amount);
    MPI_Sendrecv_replace(&amount, 1, MPI_INT64_T, 0, counter, 0, counter, ranks_.communicator(),
                         MPI_STATUS_IGNORE);
    return amount;
  }

 private:
  // A request's tag is its counter. A blocking receive would spin, and take half of the core.
  void serve() {
    constexpr std::chrono::microseconds kPause(200);
    while (!is_over_) {
      int has_come = 0;
      MPI_Message request = MPI_MESSAGE_NULL;
      MPI_Status status;
      // The first probe may only fetch a message from the network.
      for (int probes = 0; probes < 2 && has_come == 0; ++probes)
        MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, ranks_.communicator(), &has_come, &request,
                    &status);
      if (has_come == 0) {
        std::this_thread::sleep_for(kPause);
        continue;
      }
      std::int64_t amount = 0;
      MPI_Mrecv(&amount, 1, MPI_INT64_T, &request, MPI_STATUS_IGNORE);
      const std::int64_t before = add(status.MPI_TAG, amount);
      MPI_Send(&before, 1, MPI_INT64_T, status.MPI_SOURCE, status.MPI_TAG, ranks_.communicator());
    }
  }

  MpiCommunicator ranks_;  // with a communicator of its own, on which every message is a request
  std::vector<std::atomic<std::int64_t>> values_;
  std::atomic<bool> is_over_ = false;
  std::thread server_;
};

// The counters are in an MPI window. On one node that is shared memory, which answers at once.
class WindowStore final : public SharedCounters::Store {
 public:
  WindowStore(const MpiCommunicator& ranks, int count) {
    const int held = ranks.rank() == 0 ? count : 0;
    std::int64_t* values = nullptr;
    const auto allocate =
        ranks.size_on_node() == ranks.size() ? MPI_Win_allocate_shared : MPI_Win_allocate;
    const MpiCommunicator trial(ranks.communicator());
    MPI_Comm_set_errhandler(trial.communicator(), MPI_ERRORS_RETURN);
    const int fault = allocate(held * MPI_Aint{sizeof *values}, sizeof *values, MPI_INFO_NULL,
                               trial.communicator(), static_cast<void*>(&values), &window_);
    if (ranks.any(fault != MPI_SUCCESS)) {
      throw bad_input(
          "the ranks cannot share out the runs, as this MPI has no one-sided communication "
          "between them. On several nodes, start MPI with MPI_THREAD_MULTIPLE.");
    }
    MPI_Win_lock_all(0, window_);
    std::fill_n(values, held, 0);
    MPI_Win_sync(window_);
    MPI_Barrier(ranks.communicator());
  }
  ~WindowStore() override {
    MPI_Win_unlock_all(window_);
    MPI_Win_free(&window_);
  }
  WindowStore(const WindowStore&) = delete;
  WindowStore& operator=(const WindowStore&) = delete;

  std::int64_t add(int counter, std::int64_t amount) override {
    std::int64_t before = 0;
    MPI_Fetch_and_op(&amount, &before, MPI_INT64_T, 0, counter, MPI_SUM, window_);
    MPI_Win_flush(0, window_);
    return before;
  }

 private:
  MPI_Win window_ = MPI_WIN_NULL;
};

// A program that has started MPI itself may not allow threads to call it.
bool can_serve(const MpiCommunicator& ranks) {
  int level = MPI_THREAD_SINGLE;
  MPI_Query_thread(&level);
  return !ranks.any(level < MPI_THREAD_MULTIPLE);
}

}  // namespace

SharedCounters::SharedCounters(const MpiCommunicator& ranks, int count) {
  if (ranks.size() == 1 || (ranks.size_on_node() < ranks.size() && can_serve(ranks))) {
    store_ = std::make_unique<ServedStore>(ranks, count);
  } else {
    store_ = std::make_unique<WindowStore>(ranks, count);
  }
}

SharedCounters::~SharedCounters() = default;

std::int64_t SharedCounters::add(int counter, std::int64_t amount) {
  return store_->add(counter, amount);
}

}  // namespace scree
