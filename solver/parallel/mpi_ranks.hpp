// Ranks over MPI, with PETSc's star forests for shared sums.
#pragma once

#include <mpi.h>

#include "scree/solver/parallel/ranks.hpp"

namespace scree {

// Starts MPI and PETSc, and ends them. A program has one, and it outlives every MpiRanks.
class MpiSession {
 public:
  MpiSession();
  ~MpiSession();
  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;
};

class MpiRanks final : public Ranks {
 public:
  explicit MpiRanks(MPI_Comm communicator);

  MPI_Comm communicator() const { return communicator_; }

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  int size_on_node() const override { return size_on_node_; }
  void reduce(std::span<double> values, Reduction reduction) const override;
  std::string broadcast(std::string text, int from) const override;
  std::unique_ptr<SharedSum> share(std::span<const Root> items, int root_count,
                                   int width) const override;

 private:
  void exchange_bytes(std::span<const std::span<const std::byte>> outgoing,
                      const MakeRoom& make_room) const override;

  MPI_Comm communicator_;
  int rank_ = 0, size_ = 1, size_on_node_ = 1;
};

}  // namespace scree
