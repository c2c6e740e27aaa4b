// A value that its copies share until one of them is changed.
#pragma once

#include <memory>

namespace scree {

template <class T>
class CopyOnWrite {
 public:
  const T& operator*() const {
    static const T kInitial{};
    return value_ ? *value_ : kInitial;
  }
  const T* operator->() const { return &**this; }

  // The reference is valid until this is copied.
  T& edit() {
    if (value_.use_count() != 1) value_ = std::make_shared<T>(**this);
    return *value_;
  }

 private:
  std::shared_ptr<T> value_;
};

}  // namespace scree
