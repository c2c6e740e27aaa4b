// Where the blocks went: the ends of all, and the paths of some.
#pragma once

#include <map>

#include "scree/postproc/report/folder.hpp"

namespace scree::report {

struct BlockKey {
  std::int64_t run = 0, id = 0;

  auto operator<=>(const BlockKey&) const = default;
};

class KeyColumns {
 public:
  explicit KeyColumns(const io::CsvReader& rows)
      : run_(rows.column("run")), id_(rows.column("id")) {}

  BlockKey in(const io::CsvReader& rows) const {
    return {rows.number<std::int64_t>(run_), rows.number<std::int64_t>(id_)};
  }

 private:
  std::size_t run_, id_;
};

// A row of blocks.csv that the results count.
struct Fall {
  BlockKey key;
  std::string fate, kind = "rock";
  int entry = 0;
  double mass = 0, run_out = 0;
  Vec3 start, end;

  bool has_stopped() const { return fate == "stopped"; }
};

struct PathPoint {
  Vec3 position;
  double time, speed, spin, height;
};

struct Falls {
  std::vector<Fall> all;  // in the order of their keys
  // Those of the first runs, which are a fair sample, and that of the farthest.
  std::map<BlockKey, std::vector<PathPoint>> paths;
  // Of the traced blocks, the one with the longest run-out. It has a path, if any block has.
  BlockKey farthest;

  const Fall* find(BlockKey key) const;
  // Of so many paths at most, the farthest among them.
  std::vector<BlockKey> some_paths(std::size_t most) const;
  Box bounds() const;
};

Falls read_falls(const Folder& folder);

}  // namespace scree::report
