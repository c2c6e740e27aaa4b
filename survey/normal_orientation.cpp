// Pieces grow by merging, each with the neighbour of which it is surest. All votes along their
// border count, so one bad link cannot flip a region, as it can in the minimum spanning tree of
// Hoppe et al. (1992).
#include "scree/survey/normal_orientation.hpp"

#include <algorithm>
#include <numeric>

namespace scree::survey {
namespace {

// Union-find, in which each point also knows whether it must be flipped to agree with its parent.
class Pieces {
 public:
  struct Root {
    int index;
    bool is_turned;
  };

  explicit Pieces(std::size_t count) : parent_(count), is_turned_(count) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  Root root(int point) {
    bool is_turned = false;
    for (; parent_[point] != point; point = parent_[point]) {
      is_turned_[point] ^= is_turned_[parent_[point]];
      parent_[point] = parent_[parent_[point]];
      is_turned ^= is_turned_[point] != 0;
    }
    return {point, is_turned};
  }

  // The same vote, as one between the roots of the two pieces.
  OrientationVote lifted(const OrientationVote& vote) {
    const Root a = root(vote.a), b = root(vote.b);
    return {min(a.index, b.index), max(a.index, b.index),
            a.is_turned == b.is_turned ? vote.weight : -vote.weight};
  }

  void merge(const OrientationVote& vote) {
    const OrientationVote between = lifted(vote);
    if (between.a == between.b) return;
    parent_[between.b] = between.a;
    is_turned_[between.b] = between.weight < 0;
  }

 private:
  std::vector<int> parent_;
  std::vector<std::uint8_t> is_turned_;
};

// Leaves one vote for each pair of pieces.
void sum_votes(std::vector<OrientationVote>& votes, Pieces& pieces) {
  for (OrientationVote& vote : votes) vote = pieces.lifted(vote);
  std::erase_if(votes, [](const OrientationVote& vote) { return vote.a == vote.b; });
  const auto pair_of = [](const OrientationVote& vote) {
    return std::int64_t{vote.a} << 32 | vote.b;
  };
  std::ranges::sort(votes, {}, pair_of);
  std::size_t kept = 0;
  for (std::size_t k = 0; k < votes.size(); ++k) {
    if (kept > 0 && pair_of(votes[kept - 1]) == pair_of(votes[k])) {
      votes[kept - 1].weight += votes[k].weight;
    } else {
      votes[kept++] = votes[k];
    }
  }
  votes.resize(kept);
}

}  // namespace

// On a smooth curve, two normals are mirror images across the plane halfway between their points.
// That also holds round a sharp edge, and through a thin plate.
OrientationVote vote_of(int a, int b, Vec3 way, Vec3 normal_a, Vec3 normal_b) {
  way = unit(way);
  const double agreement = dot(normal_a, normal_b) - 2 * dot(normal_a, way) * dot(normal_b, way);
  // Noise puts the points of one sheet above each other too, so such pairs count for little.
  const double trust = 1 - 0.99 * max(square(dot(normal_a, way)), square(dot(normal_b, way)));
  return {a, b, static_cast<float>(square(trust) * agreement * square(agreement))};
}

std::vector<int> orient_normals(std::vector<OrientationVote> votes, std::span<Vec3> normals) {
  Pieces pieces(normals.size());
  while (!votes.empty()) {
    std::vector<OrientationVote> surest(normals.size());
    for (const OrientationVote& vote : votes) {
      for (const int end : {vote.a, vote.b}) {
        if (vote.a != vote.b && fabs(vote.weight) >= fabs(surest[end].weight)) surest[end] = vote;
      }
    }
    for (const OrientationVote& vote : surest) pieces.merge(vote);
    sum_votes(votes, pieces);
  }
  std::vector<int> piece(normals.size());
  for (int i = 0; i < std::ssize(normals); ++i) {
    const auto [root, is_turned] = pieces.root(i);
    piece[i] = root;
    if (is_turned) normals[i] = -normals[i];
  }
  return piece;
}

}  // namespace scree::survey
