// An MPI error on the ranks' communicator aborts the job, so only PETSc's calls need checking.
#include "scree/solver/parallel/mpi_communicator.hpp"

#include <petscsf.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <limits>
#include <map>
#include <numeric>

#include "scree/solver/parallel/node_memory.hpp"
#include "scree/solver/parallel/petsc_memory.hpp"

namespace scree {
namespace {

void check(PetscErrorCode code) {
  if (code != 0) throw std::runtime_error("PETSc failed with code " + std::to_string(code));
}

// MPI's own fatal handler leaves its message to the launcher, which may have been told to be quiet.
// MPI sets the signature.
// NOLINTNEXTLINE(modernize-avoid-variadic-functions, readability-non-const-parameter)
void abort_on_error(MPI_Comm* communicator, int* code, ...) {
  char cause[MPI_MAX_ERROR_STRING] = {};
  int length = 0;
  MPI_Error_string(*code, cause, &length);
  std::cerr << std::string("scree: error: MPI has failed, so the job is stopped: ") + cause + '\n';
  MPI_Abort(*communicator, EXIT_FAILURE);
}

class PetscStarForest final : public StarForest {
 public:
  PetscStarForest(MPI_Comm communicator, std::span<const RemoteIndex> wanted, int offered,
                  Traffic& traffic)
      : wanted_(static_cast<PetscInt>(wanted.size())), traffic_(traffic) {
    // nvcc 12.9 fails on a vector of this unnamed struct.
    const auto roots = std::make_unique<PetscSFNode[]>(wanted.size());
    for (std::size_t n = 0; n < wanted.size(); ++n) roots[n] = {wanted[n].rank, wanted[n].index};
    check(PetscSFCreate(communicator, &forest_));
    check(PetscSFSetGraph(forest_, offered, wanted_, nullptr, PETSC_COPY_VALUES, roots.get(),
                          PETSC_COPY_VALUES));
    check(PetscSFSetUp(forest_));
    check(PetscSFGetRootRanks(forest_, &senders_, nullptr, nullptr, nullptr, nullptr));
    check(PetscOptionsGetBool(nullptr, nullptr, "-use_gpu_aware_mpi", &is_gpu_aware_, nullptr));
  }
  ~PetscStarForest() override {
    PetscSFDestroy(&forest_);
    for (auto& [width, type] : types_) MPI_Type_free(&type);
  }
  PetscStarForest(const PetscStarForest&) = delete;
  PetscStarForest& operator=(const PetscStarForest&) = delete;

  bool takes_device_memory() const override {
    return kPetscKnowsKernelMemory && is_gpu_aware_ == PETSC_TRUE;
  }
  void begin(const double* offered, double* fetched, int width) override {
    const auto [known, is_new] = types_.try_emplace(width);
    if (is_new) {
      MPI_Type_contiguous(width, MPI_DOUBLE, &known->second);
      MPI_Type_commit(&known->second);
    }
    item_ = known->second;
    offered_ = offered;
    fetched_ = fetched;
    const PetscMemType memory = takes_device_memory() ? kKernelMemory : PETSC_MEMTYPE_HOST;
    check(PetscSFBcastWithMemTypeBegin(forest_, item_, memory, offered_, memory, fetched_,
                                       MPI_REPLACE));
    traffic_.messages += senders_;
    traffic_.bytes += static_cast<double>(sizeof(double)) * wanted_ * width;
  }
  void end() override { check(PetscSFBcastEnd(forest_, item_, offered_, fetched_, MPI_REPLACE)); }

 private:
  PetscSF forest_ = nullptr;
  PetscInt wanted_;
#if PETSC_VERSION_GE(3, 22, 0)
  PetscMPIInt senders_ = 0;
#else
  PetscInt senders_ = 0;
#endif
  Traffic& traffic_;
  PetscBool is_gpu_aware_ = PETSC_TRUE;
  std::map<int, MPI_Datatype> types_;  // by width
  // These belong to the exchange that is under way.
  MPI_Datatype item_ = MPI_DATATYPE_NULL;
  const double* offered_ = nullptr;
  double* fetched_ = nullptr;
};

// Returns how many bytes each rank will send to this one. PETSc finds that without a message
// between every two ranks.
std::map<int, std::uint64_t> announce(MPI_Comm communicator,
                                      std::span<const std::span<const std::byte>> outgoing) {
  std::vector<PetscMPIInt> receivers;
  std::vector<std::uint64_t> sizes;
  for (int rank = 0; rank < std::ssize(outgoing); ++rank) {
    if (outgoing[rank].empty()) continue;
    receivers.push_back(rank);
    sizes.push_back(outgoing[rank].size());
  }
  PetscMPIInt count = 0, *senders = nullptr;
  std::uint64_t* announced = nullptr;
  check(PetscCommBuildTwoSided(communicator, 1, MPI_UINT64_T,
                               static_cast<PetscMPIInt>(receivers.size()), receivers.data(),
                               sizes.data(), &count, &senders, static_cast<void*>(&announced)));
  std::map<int, std::uint64_t> incoming;
  for (int n = 0; n < count; ++n) incoming[senders[n]] = announced[n];
  check(PetscFree(senders));
  check(PetscFree(announced));
  return incoming;
}

int message_size(std::uint64_t bytes) {
  if (bytes > std::numeric_limits<int>::max()) throw std::length_error("a message exceeds 2 GiB");
  return static_cast<int>(bytes);
}

}  // namespace

MpiSession::MpiSession(MPI_Comm world) {
  int running = 0, provided = 0;
  MPI_Initialized(&running);
  started_mpi_ = running == 0;
  // Between nodes, a thread serves the SharedCounters.
  if (started_mpi_) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &provided);
  started_petsc_ = !PetscInitializeCalled;
  if (!started_petsc_) return;
  // Otherwise PETSc would wait for all the ranks of the job.
  PETSC_COMM_WORLD = world;
  // PETSc would answer an interrupt or a closed pipe with a page of advice from every rank.
  check(PetscOptionsSetValue(nullptr, "-no_signal_handler", nullptr));
  // PETSc makes the world ignore errors, whatever its owner has chosen.
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_get_errhandler(world, &handler);
  check(PetscInitializeNoArguments());
  MPI_Comm_set_errhandler(world, handler);
  MPI_Errhandler_free(&handler);
}

MpiSession::~MpiSession() {
  if (started_petsc_) PetscFinalize();
  if (started_mpi_) MPI_Finalize();
}

MpiCommunicator::MpiCommunicator(MPI_Comm communicator) {
  if (MPI_Comm_dup(communicator, &communicator_) != MPI_SUCCESS)
    throw std::runtime_error("MPI could not duplicate a communicator");
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_create_errhandler(abort_on_error, &handler);
  MPI_Comm_set_errhandler(communicator_, handler);
  MPI_Errhandler_free(&handler);
  MPI_Comm_rank(communicator_, &rank_);
  MPI_Comm_size(communicator_, &size_);
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(communicator_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_size(node, &size_on_node_);
  MPI_Comm_free(&node);
}

MpiCommunicator::~MpiCommunicator() { MPI_Comm_free(&communicator_); }

std::unique_ptr<MpiCommunicator> MpiCommunicator::team(int size) const {
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split(communicator_, rank_ / size, rank_, &part);
  auto team = std::make_unique<MpiCommunicator>(part);
  MPI_Comm_free(&part);
  return team;
}

const Communicator& MpiCommunicator::half() const {
  if (!half_) {
    half_ = team(size_of_first_half(size_));
    half_->traffic_ = traffic_;
  }
  return *half_;
}

std::shared_ptr<const std::byte> MpiCommunicator::share_on_node(std::size_t size,
                                                                const Fill& fill) const {
  if (max(size_on_node_) == 1) return Communicator::share_on_node(size, fill);
  MPI_Comm node = MPI_COMM_NULL;
  int rank_on_node = 0;
  MPI_Comm_split_type(communicator_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &rank_on_node);
  MemoryOffer offer;
  std::shared_ptr<std::byte> bytes = rank_on_node == 0 ? offer_memory(size, offer) : nullptr;
  MPI_Bcast(&offer, sizeof offer, MPI_BYTE, 0, node);
  MPI_Comm_free(&node);
  if (rank_on_node != 0) bytes = accept_memory(size, offer);
  if (any(!bytes)) return Communicator::share_on_node(size, fill);
  fail_together([&] {
    if (rank_on_node == 0) fill(bytes.get());
  });
  return bytes;
}

void MpiCommunicator::allreduce(std::span<double> values, Reduction reduction) const {
  if (size_ == 1) return;
  MPI_Op operation = MPI_SUM;
  if (reduction == Reduction::kMax) operation = MPI_MAX;
  if (reduction == Reduction::kMin) operation = MPI_MIN;
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, operation,
                communicator_);
  count_collective(values.size_bytes());
}

std::string MpiCommunicator::broadcast(std::string text, int from) const {
  std::uint64_t length = text.size();
  MPI_Bcast(&length, 1, MPI_UINT64_T, from, communicator_);
  text.resize(length);
  MPI_Bcast(text.data(), message_size(length), MPI_CHAR, from, communicator_);
  count_collective(length);
  return text;
}

double MpiCommunicator::exclusive_sum(double value) const {
  double sum = 0;
  MPI_Exscan(&value, &sum, 1, MPI_DOUBLE, MPI_SUM, communicator_);
  count_collective(sizeof sum);
  return rank_ == 0 ? 0 : sum;
}

std::unique_ptr<StarForest> MpiCommunicator::make_star_forest(std::span<const RemoteIndex> wanted,
                                                              int offered) const {
  if (size_ == 1) return nullptr;
  count_collective(0);
  return std::make_unique<PetscStarForest>(communicator_, wanted, offered, *traffic_);
}

void MpiCommunicator::alltoall_bytes(std::span<const std::span<const std::byte>> outgoing,
                                     const Allocate& allocate) const {
  std::vector<MPI_Request> requests;
  count_collective(0);
  for (const auto& [sender, bytes] : announce(communicator_, outgoing)) {
    MPI_Irecv(allocate(sender, bytes), message_size(bytes), MPI_BYTE, sender, 0, communicator_,
              &requests.emplace_back());
    if (sender == rank_) continue;
    ++traffic_->messages;
    traffic_->bytes += static_cast<double>(bytes);
  }
  for (int other = 0; other < size_; ++other) {
    if (outgoing[other].empty()) continue;
    MPI_Isend(outgoing[other].data(), message_size(outgoing[other].size()), MPI_BYTE, other, 0,
              communicator_, &requests.emplace_back());
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

void MpiCommunicator::allgather_items(const void* own, std::size_t count, std::size_t item_bytes,
                                      void* all) const {
  const int own_count = message_size(count);
  std::vector<int> counts(size_), starts(size_);
  MPI_Allgather(&own_count, 1, MPI_INT, counts.data(), 1, MPI_INT, communicator_);
  count_collective(sizeof(int) * size_);
  const int total = message_size(std::reduce(counts.begin(), counts.end(), std::uint64_t{0}));
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  MPI_Datatype item = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(message_size(item_bytes), MPI_BYTE, &item);
  MPI_Type_commit(&item);
  MPI_Allgatherv(own, own_count, item, all, counts.data(), starts.data(), item, communicator_);
  MPI_Type_free(&item);
  count_collective(item_bytes * total);
}

void MpiCommunicator::count_collective(std::size_t bytes) const {
  if (size_ == 1) return;
  ++traffic_->collectives;
  traffic_->collective_bytes += static_cast<double>(bytes);
}

}  // namespace scree
