// The threads that share a survey's work, and the callbacks through which it reports.
//
// They are not Kokkos's threads, since the clouds live on the host, and a Serial build would leave
// all cores but one idle.
#pragma once

#include <functional>
#include <string>

#include "scree/solver/core/errors.hpp"

namespace scree::survey {

struct Workers {
  int threads = 1;
  Warn warn = [](const std::string&) {};
  std::function<void(const std::string&)> say = [](const std::string&) {};
  // This is called now and then, by the thread that started the task.
  std::function<void(const char* task, double share)> progress = [](const char*, double) {};

  // Calls work(first, end) for ranges of `stretch` items, in parallel and in any order.
  void share(const char* task, int count, int stretch,
             const std::function<void(int, int)>& work) const;

  // Calls work(i, scratch), where a scratch is its thread's own.
  template <class Scratch, class Work>
  void for_each(const char* task, int count, const Work& work) const {
    share(task, count, 512, [&](int first, int end) {
      Scratch scratch;
      for (int i = first; i < end; ++i) work(i, scratch);
    });
  }
};

}  // namespace scree::survey
