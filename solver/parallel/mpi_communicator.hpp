// The Communicator on MPI and PETSc.
#pragma once

#include <mpi.h>

#include "scree/solver/parallel/communicator.hpp"

namespace scree {

// Starts MPI and PETSc unless they are running, and ends what it started. It must outlive every
// MpiCommunicator.
class MpiSession {
 public:
  // `world` holds all ranks, and keeps its error handler.
  explicit MpiSession(MPI_Comm world);
  ~MpiSession();
  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;

 private:
  bool started_mpi_ = false, started_petsc_ = false;
};

class MpiCommunicator final : public Communicator {
 public:
  // Collective, as is the destructor. The ranks talk on a duplicate, on which any error aborts the
  // job. The communicator keeps its own handler and its own messages.
  explicit MpiCommunicator(MPI_Comm communicator);
  ~MpiCommunicator() override;
  MpiCommunicator(const MpiCommunicator&) = delete;
  MpiCommunicator& operator=(const MpiCommunicator&) = delete;

  // Splits the ranks into consecutive teams of that size, and returns this rank's team.
  std::unique_ptr<MpiCommunicator> team(int size) const;

  MPI_Comm communicator() const { return communicator_; }

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  int size_on_node() const override { return size_on_node_; }
  const Communicator& half() const override;
  void allreduce(std::span<double> values, Reduction reduction) const override;
  std::string broadcast(std::string text, int from) const override;
  double exclusive_sum(double value) const override;
  std::unique_ptr<StarForest> make_star_forest(std::span<const RemoteIndex> wanted,
                                               int offered) const override;
  std::shared_ptr<const std::byte> share_on_node(std::size_t size, const Fill& fill) const override;
  std::unique_ptr<LinearSolver> linear_solver() const override;
  Traffic traffic() const override { return *traffic_; }

 private:
  void alltoall_bytes(std::span<const std::span<const std::byte>> outgoing,
                      const Allocate& allocate) const override;
  void allgather_items(const void* own, std::size_t count, std::size_t item_bytes,
                       void* all) const override;

  void count_collective(std::size_t bytes) const;

  MPI_Comm communicator_ = MPI_COMM_NULL;
  int rank_ = 0, size_ = 1, size_on_node_ = 1;
  std::shared_ptr<Traffic> traffic_ = std::make_shared<Traffic>();  // with that of its halves
  mutable std::unique_ptr<MpiCommunicator> half_;
};

}  // namespace scree
