// The keys of an earthquake.
#include "scree/io/case/keys.hpp"

namespace scree::io {

Keys keys_of(ShakingEntry& entry) {
  return {
      Key{"file", &entry.file, "",
          "A table `time, ax, ay, az`, in s and m/s² unless its headings name other units. It is "
          "linear between its rows"}
          .required(),
      Key{"scale", &entry.scale, "", "Multiplies its accelerations. A negative one reverses them"}};
}

}  // namespace scree::io
