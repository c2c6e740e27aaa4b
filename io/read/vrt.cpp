#include "scree/io/read/vrt.hpp"

#include <cpl_minixml.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "scree/io/read/gdal.hpp"
#include "scree/io/read/text.hpp"

namespace scree::io::reading {
namespace {

namespace fs = std::filesystem;

void resolve_source(CPLXMLNode& node, const fs::path& folder, Vrt& vrt) {
  const std::string name = CPLGetXMLValue(&node, nullptr, "");
  const bool is_relative = CPLTestBool(CPLGetXMLValue(&node, "relativeToVRT", "0"));
  std::error_code ignored;
  const fs::path source = fs::absolute(is_relative ? folder / name : fs::path(name), ignored);
  if (name.starts_with("/vsi") || !is_regular_file(source, ignored)) {
    throw bad_input(
        fmt::format("the VRT names {}, which is no local file; put its tiles on this machine, and "
                    "build it again (gdalbuildvrt)",
                    in_quotes(name, 200)));
  }
  CPLSetXMLValue(&node, "", source.c_str());
  CPLSetXMLValue(&node, "#relativeToVRT", "0");
  if (std::ranges::count(vrt.sources, source) == 0) vrt.sources.push_back(source);
}

// Without a nodata value, GDAL gives 0 where no source lies.
void declare_nodata(CPLXMLNode& band) {
  const bool is_picture =
      CPLGetXMLNode(&band, "ColorTable") || EQUAL(CPLGetXMLValue(&band, "ColorInterp", ""), "Red");
  if (is_picture || CPLGetXMLNode(&band, "NoDataValue") || CPLGetXMLNode(&band, "subClass")) return;
  CPLSetXMLValue(&band, "#dataType", "Float64");
  CPLSetXMLValue(&band, "NoDataValue", "nan");
}

bool is_resampled(const CPLXMLNode& source) {
  const auto number = [&](const char* path) { return CPLAtof(CPLGetXMLValue(&source, path, "0")); };
  const auto differ = [](double a, double b) { return fabs(a - b) > 1e-3; };  // cells
  return differ(number("SrcRect.xSize"), number("DstRect.xSize")) ||
         differ(number("SrcRect.ySize"), number("DstRect.ySize")) ||
         differ(std::remainder(number("SrcRect.xOff") - number("DstRect.xOff"), 1), 0) ||
         differ(std::remainder(number("SrcRect.yOff") - number("DstRect.yOff"), 1), 0);
}

void resolve_sources(CPLXMLNode* node, const fs::path& folder, int depth, Vrt& vrt) {
  if (depth > kDeepestNesting) throw bad_input("the VRT is nested too deeply; build it again");
  for (; node != nullptr; node = node->psNext) {
    if (node->eType == CXT_Text || node->eType == CXT_Comment) continue;
    if (EQUAL(node->pszValue, "SourceFilename") || EQUAL(node->pszValue, "SourceDataset")) {
      resolve_source(*node, folder, vrt);
    } else {
      if (depth == 1 && EQUAL(node->pszValue, "VRTRasterBand")) declare_nodata(*node);
      vrt.resamples = vrt.resamples || (depth == 2 && is_resampled(*node));
      resolve_sources(node->psChild, folder, depth + 1, vrt);
    }
  }
}

}  // namespace

// By the same sign as GDAL.
bool is_vrt(const fs::path& file) {
  std::string start(1024, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start.find("<VRTDataset") != std::string::npos;
}

Vrt parse_vrt(const fs::path& file) {
  const GdalScope gdal;
  const CPLXMLTreeCloser tree(
      CPLParseXMLString(unmarked_text(load_bytes(file, kLargestSettings)).c_str()));
  CPLXMLNode* const root = tree ? CPLGetXMLNode(tree.get(), "=VRTDataset") : nullptr;
  if (root == nullptr) throw unreadable("the VRT is cut off or damaged; build it again");
  Vrt vrt;
  resolve_sources(root, fs::canonical(file).parent_path(), 0, vrt);
  char* const xml = CPLSerializeXMLTree(root);
  vrt.xml = xml;
  CPLFree(xml);
  return vrt;
}

std::vector<fs::path> files_behind(const fs::path& file) {
  std::vector<fs::path> found{file};
  try {
    for (std::size_t n = 0; n < found.size(); ++n) {
      if (!is_regular_file(found[n]) || !is_vrt(found[n])) continue;
      for (const fs::path& source : parse_vrt(found[n]).sources) {
        if (std::ranges::count(found, fs::canonical(source)) == 0)
          found.push_back(fs::canonical(source));
      }
    }
  } catch (const std::runtime_error&) {
    return {};  // The reader says what is wrong.
  }
  return {found.begin() + 1, found.end()};
}

}  // namespace scree::io::reading
