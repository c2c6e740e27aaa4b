// The text of the CSV files. Numbers have the fewest digits that read back exactly.
#pragma once

#include <array>
#include <string>

#include "scree/solver/driver/ensemble/runs.hpp"

namespace scree::io {

// The tables to which every run adds rows.
enum RunTable : int {
  kBlocks,
  kTrajectories,
  kImpacts,
  kCrossings,
  kFractures,
  kScars,
  kRunTables
};
using TableRows = std::array<std::string, kRunTables>;

struct TableHead {
  const char *name, *columns;
};
inline constexpr std::array<TableHead, kRunTables> kTableHeads{{
    {"blocks",
     "run,id,fate,mass,volume,x,y,z,vx,vy,vz,wx,wy,wz,qw,qx,qy,qz,kinetic,x0,y0,z0,run_out,"
     "reach_angle,shadow_angle,fence,kind,entry,parent,released,damage\n"},
    {"trajectories",
     "run,id,mass,x,y,z,speed,spin,height,time,vx,vy,vz,wx,wy,wz,fx,fy,fz,mx,my,mz\n"},
    {"impacts", "run,id,time,x,y,z,on,other,vx,vy,vz,spin,approach,kinetic,absorbed\n"},
    {"crossings",
     "run,id,time,x,y,z,line,outcome,station,vx,vy,vz,speed,across,spin,kinetic,absorbed,height,"
     "top_height,normal_height\n"},
    {"fractures", "run,id,time,x,y,z,kind,entry,parent,mass,volume,kinetic,pieces\n"},
    {"scars", "run,id,time,x,y,z,duration,depth,length,absorbed,kinetic_in,kinetic_out\n"},
}};
inline constexpr TableHead kHistoryHead{
    "history", "time,mass,kinetic,potential,px,py,pz,lx,ly,lz,elastic,exited_mass\n"};

// Adds the rows for a run's events and for its blocks.
void add_rows(TableRows& rows, const RunRecord& run, const Scene& scene, bool with_impacts);
// Hands over the rows for its blocks a few at a time, as there may be millions.
void each_batch_of_rows(std::int64_t run, std::span<const BlockRecord> blocks,
                        const std::function<void(const TableRows&)>& write);

std::string history_row(double time, const Totals& totals);
std::string probe_columns(std::span<const Probe> probes);
std::string probe_row(double time, std::span<const double> values);
// The rows for those blocks of run 0 that have not exited.
std::string trajectory_rows(double time, std::span<const BlockRecord> blocks,
                            TrajectorySampler& sampler);

// Puts the text in quotes if it needs them, and behind an apostrophe if a spreadsheet would run it.
std::string csv_cell(const std::string& text);

}  // namespace scree::io
