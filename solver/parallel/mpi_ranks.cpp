// MPI's default error handler aborts the job, so only PETSc's calls need checking.
#include "scree/solver/parallel/mpi_ranks.hpp"

#include <petscsf.h>

#include <algorithm>
#include <cstdint>
#include <limits>

namespace scree {
namespace {

void check(PetscErrorCode code) {
  if (code != 0) throw std::runtime_error("PETSc failed with code " + std::to_string(code));
}

class StarForestSum final : public SharedSum {
 public:
  StarForestSum(MPI_Comm communicator, std::span<const Root> items, int root_count, int width)
      : sums_(static_cast<std::size_t>(root_count) * width) {
    std::vector<PetscSFNode> roots;
    roots.reserve(items.size());
    for (const Root& root : items) roots.push_back({root.rank, root.index});
    check(PetscSFCreate(communicator, &forest_));
    check(PetscSFSetGraph(forest_, root_count, static_cast<PetscInt>(roots.size()), nullptr,
                          PETSC_COPY_VALUES, roots.data(), PETSC_COPY_VALUES));
    check(PetscSFSetUp(forest_));
    MPI_Type_contiguous(width, MPI_DOUBLE, &item_);
    MPI_Type_commit(&item_);
  }
  ~StarForestSum() override {
    PetscSFDestroy(&forest_);
    MPI_Type_free(&item_);
  }
  StarForestSum(const StarForestSum&) = delete;
  StarForestSum& operator=(const StarForestSum&) = delete;

  void add_copies(std::span<double> items) override {
    std::ranges::fill(sums_, 0.0);
    check(PetscSFReduceBegin(forest_, item_, items.data(), sums_.data(), MPI_SUM));
    check(PetscSFReduceEnd(forest_, item_, items.data(), sums_.data(), MPI_SUM));
    check(PetscSFBcastBegin(forest_, item_, sums_.data(), items.data(), MPI_REPLACE));
    check(PetscSFBcastEnd(forest_, item_, sums_.data(), items.data(), MPI_REPLACE));
  }

 private:
  PetscSF forest_ = nullptr;
  MPI_Datatype item_ = MPI_DATATYPE_NULL;
  std::vector<double> sums_;
};

int message_size(std::uint64_t bytes) {
  if (bytes > std::numeric_limits<int>::max()) throw std::length_error("a message exceeds 2 GiB");
  return static_cast<int>(bytes);
}

}  // namespace

MpiSession::MpiSession() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  // PETSc would answer an interrupt or a closed pipe with a page of advice from every rank.
  check(PetscOptionsSetValue(nullptr, "-no_signal_handler", nullptr));
  check(PetscInitializeNoArguments());
}

MpiSession::~MpiSession() {
  PetscFinalize();
  MPI_Finalize();
}

MpiRanks::MpiRanks(MPI_Comm communicator) : communicator_(communicator) {
  MPI_Comm_rank(communicator_, &rank_);
  MPI_Comm_size(communicator_, &size_);
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(communicator_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_size(node, &size_on_node_);
  MPI_Comm_free(&node);
}

void MpiRanks::reduce(std::span<double> values, Reduction reduction) const {
  if (size_ == 1) return;
  MPI_Op operation = MPI_SUM;
  if (reduction == Reduction::kMax) operation = MPI_MAX;
  if (reduction == Reduction::kMin) operation = MPI_MIN;
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, operation,
                communicator_);
}

std::string MpiRanks::broadcast(std::string text, int from) const {
  std::uint64_t length = text.size();
  MPI_Bcast(&length, 1, MPI_UINT64_T, from, communicator_);
  text.resize(length);
  MPI_Bcast(text.data(), message_size(length), MPI_CHAR, from, communicator_);
  return text;
}

std::unique_ptr<SharedSum> MpiRanks::share(std::span<const Root> items, int root_count,
                                           int width) const {
  return std::make_unique<StarForestSum>(communicator_, items, root_count, width);
}

void MpiRanks::exchange_bytes(std::span<const std::span<const std::byte>> outgoing,
                              const MakeRoom& make_room) const {
  std::vector<std::uint64_t> sent(size_), received(size_);
  std::ranges::transform(outgoing, sent.begin(), [](auto bytes) { return bytes.size(); });
  MPI_Alltoall(sent.data(), 1, MPI_UINT64_T, received.data(), 1, MPI_UINT64_T, communicator_);

  std::vector<MPI_Request> requests;
  for (int other = 0; other < size_; ++other) {
    if (received[other] > 0) {
      MPI_Irecv(make_room(other, received[other]), message_size(received[other]), MPI_BYTE, other,
                0, communicator_, &requests.emplace_back());
    }
    if (sent[other] > 0) {
      MPI_Isend(outgoing[other].data(), message_size(sent[other]), MPI_BYTE, other, 0,
                communicator_, &requests.emplace_back());
    }
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

}  // namespace scree
