// A program around the ranks, for what a case cannot bring about. Its argument says what it does.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <thread>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/parallel/shared_counters.hpp"

namespace {

// The first rank makes no call until the second has drawn all its tickets.
void draw_tickets(const scree::MpiCommunicator& ranks) {
  constexpr int kTickets = 100;
  scree::SharedCounters counters(ranks, 2);
  std::int64_t sum = 0;
  while (ranks.rank() == 0 && !std::filesystem::exists("drawn"))
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  for (int n = 0; n < kTickets; ++n) sum += counters.add(1, 1);
  if (ranks.rank() == 1) std::ofstream("drawn").put('\n');
  const double all = ranks.sum(static_cast<double>(sum));
  if (ranks.rank() == 0)
    std::cout << ranks.size_on_node() << " on the node, " << all << ' ' << counters.read(0) << '\n';
}

void tell_handler() {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
  std::cout << (handler == MPI_ERRORS_ARE_FATAL ? "fatal" : "returns") << '\n' << std::flush;
  MPI_Errhandler_free(&handler);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): the test then fails.
int main(int argc, char** argv) {
  const std::string task = argc > 1 ? argv[1] : "";
  const bool starts_mpi = task.starts_with("own-");
  if (starts_mpi) MPI_Init(nullptr, nullptr);
  if (task == "own-handler") MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  try {
    const scree::MpiSession session(MPI_COMM_WORLD);
    const scree::MpiCommunicator ranks(MPI_COMM_WORLD);
    if (task.ends_with("tickets")) {
      draw_tickets(ranks);
    } else {
      if (ranks.rank() == 0) tell_handler();
      const auto team = ranks.team(ranks.size());
      // No rank has that number.
      if (ranks.rank() == 0) (task == "team" ? *team : ranks).broadcast("", ranks.size());
      ranks.sum(1);
      std::cout << "went on\n";
    }
  } catch (const scree::Error& error) {
    std::cout << error.what() << '\n';
  }
  if (starts_mpi) MPI_Finalize();
}
