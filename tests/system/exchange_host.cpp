// Checks the ghost search, the halo exchange and the migration on the ranks that it is started on.
// Every rank can work out what it must receive, because the items follow from their ids.
#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "scree/physics/noise.hpp"
#include "scree/solver/parallel/ghost_search.hpp"
#include "scree/solver/parallel/halo_exchange.hpp"
#include "scree/solver/parallel/migration.hpp"
#include "scree/solver/parallel/morton.hpp"
#include "scree/solver/parallel/mpi_communicator.hpp"
#include "scree/solver/parallel/partition.hpp"

namespace scree {
namespace {

const Communicator* ranks = nullptr;

// The ids of the boxes that meet any of the own ones, in space that repeats after 1 along x.
std::set<double> meeting(const std::vector<Box>& all, const std::vector<Box>& own) {
  std::set<double> ids;
  for (int id = 0; id < std::ssize(all); ++id) {
    for (const double shift : {-1, 0, 1}) {
      const Box image = all[id].shifted({shift, 0, 0});
      if (std::ranges::any_of(own, [&](const Box& box) { return box.meets(image); }))
        ids.insert(id);
    }
  }
  return ids;
}

TEST(Partition, IsEvenAndItsGhostsIncludeAllThatAreInReach) {
  constexpr int kCount = 3000;
  RandomStream random(1);
  std::vector<Box> all, own;
  std::vector<WeightedCell> weights;
  for (int id = 0; id < kCount; ++id) {
    const Vec3 centre = random.in({{}, uniform(1)});
    all.push_back(Box{centre, centre}.grown(id % 500 == 0 ? 0.1 : 0.02));
    if (id % ranks->size() == ranks->rank()) weights.push_back({cell_at(centre, 0.01), 1});
  }
  Partition partition(*ranks);
  partition.rebalance(weights);
  DualArray<double> ids;
  for (int id = 0; id < kCount; ++id) {
    if (partition.owner(cell_at(all[id].centre(), 0.01)) != ranks->rank()) continue;
    own.push_back(all[id]);
    ids.host.push_back(id);
  }
  EXPECT_NEAR(ids.size(), 1.0 * kCount / ranks->size(), 3);

  HaloExchange halo;
  const int ghosts =
      halo.connect_ghosts(*ranks, GhostSearch(*ranks).find(own, own, {1, 0, 0}), ids.size());
  ids.host.resize(ids.size() + ghosts, -1);
  halo.update(Space(), ids.to_device().data());
  const std::set<double> held(ids.to_host(Space()).begin(), ids.host.end());
  EXPECT_EQ(std::ssize(held), ids.size());
  EXPECT_TRUE(std::ranges::includes(held, meeting(all, own)));
  EXPECT_LT(ids.size(), 0.8 * kCount);
}

// Slabs of a bar have two faces each, however the cells are dealt out at first. The bar is longer
// than one histogram.
TEST(Partition, CutsABarIntoSlabs) {
  constexpr int kSlab = 100, kWidth = 4;
  std::vector<WeightedCell> weights;
  for (int n = ranks->rank(); n < kSlab * ranks->size() * kWidth; n += ranks->size())
    weights.push_back({{n % kWidth, n / kWidth - 150, 7}, 1});
  Partition partition(*ranks);
  partition.divide(weights);
  for (const auto& [cell, weight] : weights)
    EXPECT_EQ(partition.owner(cell), (cell.y + 150) / kSlab);
  const int first = kSlab * ranks->rank() - 150;
  EXPECT_TRUE(partition.subdomain().contains({0, first, 7}, {kWidth - 1, first + kSlab - 1, 7}));
  EXPECT_FALSE(partition.subdomain().contains({0, first - 1, 7}, {kWidth - 1, first + kSlab, 7}));
  EXPECT_FALSE(partition.rebalance(weights));
}

// Rank r brings r items.
TEST(Communicator, GathersInTheOrderOfTheRanksWithoutMessagesOfItsOwn) {
  std::vector<int> all;
  for (int rank = 0; rank < ranks->size(); ++rank) all.insert(all.end(), rank, rank);
  const double before = ranks->traffic().messages;
  EXPECT_EQ(ranks->allgather(std::vector(ranks->rank(), ranks->rank())), all);
  EXPECT_EQ(ranks->traffic().messages, before);
}

// A key's bits tell which ranks hold it, and each of those brings its own bit.
TEST(HaloExchange, GivesEveryHolderTheSumOfAllCopies) {
  std::vector<Claim> claims;
  const std::uint64_t own_bit = 1U << ranks->rank();
  for (std::uint64_t key = 0; key < 1U << ranks->size(); ++key) {
    if ((key & own_bit) != 0)
      claims.push_back(
          {key, static_cast<int>(key % ranks->size()), static_cast<int>(claims.size())});
  }
  HaloExchange halo;
  EXPECT_EQ(halo.connect(*ranks, claims), 0);
  DualArray<double> values;
  values.host.assign(claims.size(), static_cast<double>(own_bit));
  halo.sum(Space(), values.to_device().data());
  for (const Claim& claim : claims) EXPECT_EQ(values.to_host(Space())[claim.item], claim.key);
}

DualArray<int> send_values(const Migration& migration, int rank) {
  return migration.pack_and_send<int>(
      Space(), KOKKOS_LAMBDA(int record, int k) { return 10000 * rank + 100 * record + k; });
}

// Record n has n values, and goes to rank n modulo their number.
TEST(Migration, DeliversRecordsOfAnyLengthInOrder) {
  constexpr int kRecords = 10;
  std::vector<int> numbers(kRecords), destinations(kRecords), records, values, starts{0};
  std::iota(numbers.begin(), numbers.end(), 0);
  for (const int n : numbers) destinations[n] = n % ranks->size();
  for (int from = 0; from < ranks->size(); ++from) {
    for (int n = ranks->rank(); n < kRecords && from != ranks->rank(); n += ranks->size()) {
      records.push_back(n);
      for (int k = 0; k < n; ++k) values.push_back(10000 * from + 100 * n + k);
      starts.push_back(starts.back() + n);
    }
  }
  const Migration migration(*ranks, destinations, numbers);
  EXPECT_EQ(migration.send(numbers), records);
  EXPECT_EQ(send_values(migration, ranks->rank()).host, values);
  EXPECT_EQ(migration.inbox_starts().host, starts);
}

}  // namespace
}  // namespace scree

// NOLINTNEXTLINE(bugprone-exception-escape): the test then fails.
int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const scree::MpiSession session(MPI_COMM_WORLD);
  const Kokkos::ScopeGuard kokkos;
  const scree::MpiCommunicator world(MPI_COMM_WORLD);
  scree::ranks = &world;
  return RUN_ALL_TESTS();
}
