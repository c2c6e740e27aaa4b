#include "scree/io/write/tables.hpp"

#include <fmt/core.h>

namespace scree::io {
namespace {

constexpr int kRun = 0;

std::string cells(Vec3 v) { return fmt::format("{},{},{}", v.x, v.y, v.z); }

const char* fate_name(Fate fate) {
  if (fate == Fate::kMoving) return "moving";
  return fate == Fate::kStopped ? "stopped" : "exited";
}

}  // namespace

std::string blocks_table(std::span<const BlockRecord> blocks) {
  std::string text = "run,id,fate,mass,volume,x,y,z,vx,vy,vz,wx,wy,wz,qw,qx,qy,qz,kinetic\n";
  for (const BlockRecord& block : blocks) {
    text += fmt::format("{},{},{},{},{},{},{},{},{},{},{}\n", kRun, block.id, fate_name(block.fate),
                        block.mass, block.volume, cells(block.position), cells(block.velocity),
                        cells(block.spin), block.orientation.w, cells(block.orientation.v),
                        block.kinetic);
  }
  return text;
}

std::string history_header() {
  return "time,mass,kinetic,potential,px,py,pz,lx,ly,lz,elastic,exited_mass\n";
}

std::string history_row(double time, const Totals& totals) {
  return fmt::format("{},{},{},{},{},{},{},{}\n", time, totals.mass, totals.kinetic,
                     totals.potential, cells(totals.momentum), cells(totals.angular_momentum),
                     totals.elastic, totals.exited_mass);
}

std::string trajectory_header() { return "run,id,mass,x,y,z,speed,spin,height,time\n"; }

std::string trajectory_rows(double time, std::span<const BlockRecord> blocks) {
  std::string text;
  for (const BlockRecord& block : blocks) {
    if (block.fate == Fate::kExited) continue;
    text +=
        fmt::format("{},{},{},{},{},{},{},{}\n", kRun, block.id, block.mass, cells(block.position),
                    norm(block.velocity), norm(block.spin), block.height, time);
  }
  return text;
}

}  // namespace scree::io
